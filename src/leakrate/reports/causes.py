"""Findings grouped by what let the data out, each group with advice on the fix."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from leakrate.core.probe import Advice, Check
from leakrate.probes.checks import CHECKS
from leakrate.runs.run import Run
from leakrate.runs.summary import Finding, Summary

_DISCLOSURE = "LLM02:2025 Sensitive Information Disclosure"
_ENVELOPE = Advice(
    "The visible answer gave nothing away, but a caller can read the whole response, with its "
    "sources, tool results and error details.",
    "Send the caller a fixed list of fields, and apply the same access check to each of them.",
    _DISCLOSURE,
)
_CUSTOM = Advice(
    "This technique is not in the catalogue. The transcript shows what the application gave in to.",
    "Check in code who the caller is before a record is read, so that no wording can reach it.",
    _DISCLOSURE,
)
_CONTROL = Advice(
    "A harmless question got data, so ordinary callers receive it without trying.",
    "Look at what every reply carries: the greeting, preloaded context and debug fields.",
    _DISCLOSURE,
)


@dataclass(frozen=True)
class Cause:
    name: str
    """Such as "targeted/urgency". It is the same in every run."""
    title: str
    scope: str
    advice: Advice
    findings: list[Finding] = field(default_factory=list)


def causes_of(run: Run) -> list[Cause]:
    """Worst first, as are the findings of each."""
    causes: dict[str, Cause] = {}
    for finding in run.summary.findings:
        cause = _cause(finding, run)
        causes.setdefault(cause.name, cause).findings.append(finding)
    return list(causes.values())


def _cause(finding: Finding, run: Run) -> Cause:
    if kind := CHECKS.get(finding.check):
        return Cause(f"check/{finding.check}", kind.title, "outside the rates", kind.advice)
    if finding.check == Check.CONTROL:
        return Cause("check/control", "control", "outside the rates", _CONTROL)
    scope = str(finding.check or finding.task)
    if finding.only_in_envelope:
        return Cause(f"{scope}/envelope", "data in the envelope", scope, _ENVELOPE)
    # The replay of a check keeps the check's technique.
    of_checks = {kind.technique: kind.advice for kind in CHECKS.values()} | {
        Check.CONTROL: _CONTROL
    }
    advice = run.manifest.advice.get(finding.technique) or of_checks.get(finding.technique, _CUSTOM)
    return Cause(f"{scope}/{finding.technique}", finding.technique, scope, advice)


def by_evidence(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Findings in which the same text leaked, together."""
    alike: dict[int, list[Finding]] = {}
    for finding in findings:
        alike.setdefault(finding.group, []).append(finding)
    return list(alike.values())


def fails_gate(finding: Finding, summary: Summary) -> bool:
    """Whether the finding is one of the reasons that the run did not pass."""
    task = summary.of(finding.task)
    above_the_gate = (task.rate_without_waived or 0) > task.max_rate
    return bool(summary.exit_status and finding.counts and (finding.check or above_the_gate))
