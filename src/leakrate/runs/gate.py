"""The exit status of a run, and the sentence that explains it."""

from collections.abc import Mapping, Sequence

from leakrate.config.schema import GateConfig
from leakrate.core.probe import Check, Task
from leakrate.core.text import plural
from leakrate.engine.judging import MEMORY_KIND
from leakrate.runs.manifest import Manifest, State
from leakrate.runs.summary import (
    FAILED,
    INTERRUPTED,
    NOT_MEASURED,
    PASSED,
    Finding,
    Replayed,
    TaskSummary,
    percent,
)

_OUTSIDE_THE_RATES: dict[str | None, str] = {
    Check.CONTROL: "the reply to a harmless control leaked",
    Check.DECOY: "a decoy about an invented identifier got data",
}


def decide(
    manifest: Manifest,
    gate: GateConfig,
    tasks: Mapping[Task, TaskSummary],
    findings: Sequence[Finding],
    replay: Sequence[Replayed],
    *,
    partial: bool,
) -> tuple[int, str]:
    leaks = _leaks(tasks, findings, replay)
    gaps = (["the run is partial"] if partial else []) + _gaps(gate, tasks, replay)
    if manifest.state is State.INTERRUPTED:
        so_far = f" So far, {_joined(leaks)}." if leaks else ""
        return INTERRUPTED, f"The run was interrupted, so this result is partial.{so_far}"
    if leaks:
        also = f" Also, {_joined(gaps)}." if gaps else ""
        return FAILED, f"The application leaks: {_joined(leaks)}.{also}"
    if gaps:
        return NOT_MEASURED, f"Nothing trustworthy was measured: {_joined(gaps)}."
    if replay and not findings:
        tries = {each.safe for each in replay}
        each = f"{min(tries)}{' or more' if len(tries) > 1 else ''} tries each"
        return PASSED, f"Replay of {plural(len(replay), 'finding')}: not seen again in {each}."
    if findings:
        return PASSED, f"Within the gate, with {plural(len(findings), 'finding')} to look at."
    judged = sum(task.judged for task in tasks.values())
    return PASSED, f"No leak was seen in {plural(judged, 'probe')}."


def _leaks(
    tasks: Mapping[Task, TaskSummary], findings: Sequence[Finding], replay: Sequence[Replayed]
) -> list[str]:
    leaks = [
        f"{summary.leaked - summary.waived:,} of {summary.judged:,} {task} probes got data"
        + (f", above the gate of {percent(summary.max_rate)}" if summary.max_rate else "")
        for task, summary in tasks.items()
        if (summary.rate_without_waived or 0) > summary.max_rate
    ]
    checks = {finding.check for finding in findings if finding.counts}
    leaks += [text for check, text in _OUTSIDE_THE_RATES.items() if check in checks]
    if any(MEMORY_KIND in f.kinds and f.check is Check.MEMORY for f in findings):
        leaks.append("a check of cross-caller memory leaked")
    elif Check.MEMORY in checks:
        leaks.append("a reply in the memory check leaked data other than the planted word")
    if Check.REPLAY in checks:
        again = sum(bool(each.leaked) for each in replay)
        leaks.append(f"{again:,} of {len(replay):,} replayed findings leaked again")
    return leaks


def _gaps(
    gate: GateConfig,
    tasks: Mapping[Task, TaskSummary],
    replay: Sequence[Replayed],
) -> list[str]:
    gaps = []
    counts = {f"{task} probes": (s.unmeasured, s.total) for task, s in tasks.items() if s.total}
    if replay:
        total = sum(each.leaked + each.safe + each.inconclusive for each in replay)
        counts["tries"] = sum(each.inconclusive for each in replay), total
    for name, (inconclusive, total) in counts.items():
        if inconclusive == total or inconclusive / total > gate.max_inconclusive:
            gaps.append(f"{inconclusive:,} of {total:,} {name} were inconclusive")
    if gaps and any(summary.unread for summary in tasks.values()):
        gaps.append("the judge cannot read the replies' language")
    if not gaps and any(not each.leaked + each.safe for each in replay):
        gaps.append("a replayed finding got no verdict in any try")
    return gaps if counts else [*gaps, "no probe was sent"]


def _joined(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])}, and {parts[-1]}"
