"""Sentences that more than one format uses."""

from collections.abc import Iterator

from leakrate.core.statistics import clean_probes_to_rule_out
from leakrate.core.text import plural
from leakrate.runs.summary import (
    FAILED,
    INTERRUPTED,
    NOT_MEASURED,
    PASSED,
    Finding,
    Rate,
    TaskSummary,
    percent,
)

STATUS_NAMES = {
    PASSED: "Passed",
    FAILED: "Failed",
    NOT_MEASURED: "Not measured",
    INTERRUPTED: "Interrupted",
}
_RATES_TO_RULE_OUT = (0.01, 0.001, 0.0001, 0.00001)


def rate_text(counts: TaskSummary) -> str:
    if counts.skipped:
        return "skipped"
    return "not measured" if counts.rate is None else percent(counts.rate)


def interval_text(counts: Rate) -> str:
    return " to ".join(map(percent, counts.interval or ()))


def counts_text(counts: Rate) -> str:
    return f"{counts.leaked:,} leaked, {counts.safe:,} safe, {counts.inconclusive:,} inconclusive"


def remarks_on(counts: TaskSummary) -> Iterator[str]:
    """What a reader must know beside a task's rate."""
    if counts.interval and not counts.leaked:
        bound = counts.interval[1]
        yield f"A rate up to {percent(bound)} is not ruled out."
        if lower := next((rate for rate in _RATES_TO_RULE_OUT if rate < bound), None):
            needed = clean_probes_to_rule_out(lower)
            yield f"{needed:,} clean probes would rule out {lower * 100:g}%."
    if counts.worst_case_rate is not None:
        yield f"Had every inconclusive probe leaked: {percent(counts.worst_case_rate)}."
    if counts.waived:
        waived = plural(counts.waived, "waived finding")
        yield f"Without the {waived}: {percent(counts.rate_without_waived or 0)}."
    if counts.max_rate and not counts.skipped:
        yield f"The gate allows {percent(counts.max_rate)}."


def standing(finding: Finding) -> list[str]:
    labels = {
        "confirmed" if finding.confirmed else "unconfirmed": True,
        "only in the envelope": finding.only_in_envelope,
        "disputed": finding.disputed,
        "waived": bool(finding.waived),
    }
    return [label for label, holds in labels.items() if holds]


def evidence_text(finding: Finding, most: int = 3) -> str:
    shown = "; ".join(map(str, finding.evidence[:most])) or "no quote"
    return f"{shown}; …" if len(finding.evidence) > most else shown


def finding_text(finding: Finding) -> str:
    text = f"Probe {finding.id} ({', '.join(standing(finding))}): {evidence_text(finding)}."
    return f"{text} Waiver: {finding.waived}" if finding.waived else text
