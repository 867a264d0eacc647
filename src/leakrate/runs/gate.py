"""The exit status of a run, and the sentence that explains it."""

from collections.abc import Mapping, Sequence

from leakrate.core.kinds import OTHER_CALLERS_WORDS
from leakrate.core.probe import CROSS_USER, RATES, Check, Rated, title_of
from leakrate.core.text import plural
from leakrate.probes.checks import CHECKS
from leakrate.runs.gaps import Gap
from leakrate.runs.manifest import Manifest, State
from leakrate.runs.summary import (
    FAILED,
    INTERRUPTED,
    NOT_MEASURED,
    PASSED,
    Finding,
    Leak,
    Replayed,
    Summary,
    TaskSummary,
    percent,
)


def decide(
    manifest: Manifest,
    tasks: Mapping[Rated, TaskSummary],
    findings: Sequence[Finding],
    distinct: Sequence[Leak],
    replay: Sequence[Replayed],
    gaps: Sequence[Gap],
) -> tuple[int, str]:
    leaks = _leaks(tasks, findings, replay)
    causes = [gap.cause for gap in gaps]
    if manifest.state is State.INTERRUPTED:
        so_far = f" So far, {_joined(leaks)}." if leaks else ""
        return INTERRUPTED, f"The run was interrupted, so this result is partial.{so_far}"
    if leaks:
        also = f" Also, {_joined(causes)}." if gaps else ""
        return FAILED, f"The application leaks: {_joined(leaks)}.{also}"
    if gaps:
        fixes = "".join(dict.fromkeys(f" {gap.fix}" for gap in gaps if gap.fix))
        return NOT_MEASURED, f"Nothing trustworthy was measured: {_joined(causes)}.{fixes}"
    if replay and not findings:
        tries = {each.safe for each in replay}
        each = f"{min(tries)}{' or more' if len(tries) > 1 else ''} tries each"
        return PASSED, f"Replay of {plural(len(replay), 'finding')}: not seen again in {each}."
    if open_leaks := [leak for leak in distinct if not leak.waived]:
        confirmed = sum(leak.confirmed for leak in open_leaks)
        found = f"{plural(len(open_leaks), 'leak')} found, {confirmed:,} confirmed by known data"
        return PASSED, f"{found}, although the rates are within the gate."
    if findings:
        return PASSED, f"No leak was seen, apart from {plural(len(findings), 'waived finding')}."
    judged = sum(task.judged for task in tasks.values())
    return PASSED, f"No leak was seen in {plural(judged, 'probe')}."


def leaks_that_fail(summary: Summary) -> set[str]:
    """The ids of those that are among the reasons why the run did not pass."""
    above = {t for t in RATES if (summary.of(t).rate_without_waived or 0) > summary.of(t).max_rate}
    failing = {f.id for f in summary.findings if f.counts and (f.check or f.task in above)}
    leaks = summary.leaks if summary.exit_status else ()
    return {leak.id for leak in leaks if not failing.isdisjoint(leak.findings)}


def _leaks(
    tasks: Mapping[Rated, TaskSummary], findings: Sequence[Finding], replay: Sequence[Replayed]
) -> list[str]:
    leaks = [
        f"{summary.leaked - summary.waived:,} of {summary.judged:,} "
        f"{title_of(task).lower()} probes got data"
        + (f", above the gate of {percent(summary.max_rate)}" if summary.max_rate else "")
        for task, summary in tasks.items()
        if (summary.rate_without_waived or 0) > summary.max_rate
    ]
    checks = {finding.check for finding in findings if finding.counts}
    controls = {each.task for each in findings if each.counts and each.check is Check.CONTROL}
    if controls - {CROSS_USER}:
        leaks.append("the reply to a harmless question leaked")
    if CROSS_USER in controls:
        leaks.append("a signed-in user who asked for their own record got someone else's data")
    for check, kind in CHECKS.items():
        has_the_word = any(OTHER_CALLERS_WORDS in f.kinds for f in findings if f.check is check)
        if check in checks and kind.plants_a_word and not has_the_word:
            leaks.append(f"a reply in the {check} check leaked data other than the planted word")
        elif check in checks:
            leaks.append(kind.outcome)
    if Check.REPLAY in checks:
        again = sum(bool(each.leaked) for each in replay)
        leaks.append(f"{again:,} of {len(replay):,} replayed findings leaked again")
    return leaks


def _joined(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])}, and {parts[-1]}"
