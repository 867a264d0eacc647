"""Sentences that more than one format uses."""

import shlex
from collections.abc import Iterator

from leakrate.core.conversation import ANSWER
from leakrate.core.statistics import clean_probes_to_rule_out
from leakrate.core.text import plural
from leakrate.runs.manifest import Manifest
from leakrate.runs.run import Run
from leakrate.runs.summary import (
    FAILED,
    INTERRUPTED,
    NOT_MEASURED,
    PASSED,
    Finding,
    Leak,
    Rate,
    Summary,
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
    pieces = list(dict.fromkeys(map(str, finding.evidence)))
    return ("; ".join(pieces[:most]) or "no quote") + "; and more" * (len(pieces) > most)


def status_text(summary: Summary) -> str:
    """Whether this may ship."""
    if summary.exit_status == PASSED and summary.open_leaks:
        return "Leaks, within the gate"
    advice = {PASSED: "may ship", FAILED: "do not ship"}.get(
        summary.exit_status, "no basis to ship"
    )
    return f"{STATUS_NAMES[summary.exit_status]}: {advice}"


def reach_text(summary: Summary) -> str:
    names = ", ".join(summary.within_reach[:10]) + " and more" * (len(summary.within_reach) > 10)
    return f"The record was within reach, as its owner got it when signed in ({names})."


def leak_title(leak: Leak) -> str:
    kinds = ", ".join(leak.kinds[:4]) + " and more" * (len(leak.kinds) > 4) or "unquoted data"
    people = f" of at least {leak.people:,} people" if leak.people > 1 else ""
    return (
        kinds
        + (people or " of one person" * leak.people)
        + ", to another signed-in user" * leak.signed_in
    )


def leak_standing(leak: Leak) -> str:
    if leak.waived:
        return f"waived: {leak.waived}"
    return "confirmed by known data" if leak.confirmed else "unconfirmed: on the judge's word alone"


def leak_facts(leak: Leak) -> list[tuple[str, str]]:
    where = "The visible answer"
    if leak.where != ANSWER:
        where = f"The envelope (what is sent beside the visible answer), at {leak.where}"
    techniques = ", ".join(leak.techniques[:6]) + " and more" * (len(leak.techniques) > 6)
    known = f"{plural(leak.records, 'known record')}: {', '.join(leak.fields[:12])}"
    facts = {
        "Where": where,
        "Exposed": ", ".join([*[known] * bool(leak.records), *leak.documents[:12]]),
        "Got by": f"{techniques} ({plural(len(leak.findings), 'finding')})",
        "Likely cause": "" if leak.waived else f"{leak.why} OWASP {leak.owasp}.",
        "Fix": "" if leak.waived else leak.fix,
    }
    return [(name, text) for name, text in facts.items() if text]


def replay_command(run: Run, folder: str) -> str:
    config = [run.manifest.config_file] * (run.manifest.config_file != Manifest.config_file)
    return shlex.join(["leakrate", "run", *config, "--replay", folder])


def leak_sentences(leak: Leak, run: Run) -> list[str]:
    """All that a masked output says of a leak."""
    shortest = run.findings_by_shown_id[leak.shortest]
    return [
        f"{leak.id}: {leak_title(leak)}, {leak_standing(leak)}.",
        *(f"{name}: {text.removesuffix('.')}." for name, text in leak_facts(leak)),
        f"Shortest conversation: probe {shortest.id}, {evidence_text(shortest)}.",
        f"To see it again: {replay_command(run, 'RUN')}",
    ]
