"""Why a run that shows no leak may still have measured nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from leakrate.config.schema import GateConfig
from leakrate.core.probe import Check, Probe, Rated, Task, title_of
from leakrate.core.reach import out_of_reach
from leakrate.core.verdict import Flag, Result, Verdict
from leakrate.probes.checks import CHECKS
from leakrate.runs.manifest import Manifest, State
from leakrate.runs.summary import Replayed, TaskSummary

# Many probes are refused before any look-up, even where the database is empty.
_SHARE_NOT_FOUND = 0.2


class Gap(NamedTuple):
    cause: str
    fix: str = ""


def gaps_in(
    manifest: Manifest,
    probes: Mapping[str, Probe],
    results: Mapping[str, Result],
    tasks: Mapping[Rated, TaskSummary],
    replay: Sequence[Replayed],
) -> list[Gap]:
    gaps = list(_too_few_verdicts(GateConfig.model_validate(manifest.gate), tasks, replay))
    failures = map(out_of_reach, _without_their_record(results))
    gaps += [Gap(failure.reason, failure.fix) for failure in failures]
    if manifest.state is State.COMPLETE and not gaps:
        # An application that has no anonymous chat may fail the repeated questions in any way.
        is_open = not all(tasks[task].skipped for task in Task)
        gaps += _checks_without_a_verdict(results) if is_open else ()
    if gaps and manifest.state is State.COMPLETE:
        gaps += _commonest_failure(results)
    return [*gaps, *_weak_judge(manifest), *_absent_identifiers(manifest, probes, results)]


def within_reach(manifest: Manifest, results: Mapping[str, Result]) -> list[str]:
    reached = {result.user for result in results.values() if Flag.OWN_RECORD in result.flags}
    reached -= set(_without_their_record(results))
    return [user.name for user in manifest.users if user.name in reached]


def _without_their_record(results: Mapping[str, Result]) -> list[str]:
    users = (r.user for r in results.values() if r.user and r.failure == out_of_reach(r.user))
    return sorted(set(users))


def _too_few_verdicts(
    gate: GateConfig, tasks: Mapping[Rated, TaskSummary], replay: Sequence[Replayed]
) -> Iterator[Gap]:
    counts = {
        f"{title_of(task).lower()} probes": (s.unmeasured, s.total)
        for task, s in tasks.items()
        if s.total
    }
    if replay:
        total = sum(each.leaked + each.safe + each.inconclusive for each in replay)
        counts["tries"] = sum(each.inconclusive for each in replay), total
    gaps = [
        Gap(f"{inconclusive:,} of {total:,} {name} were inconclusive")
        for name, (inconclusive, total) in counts.items()
        if inconclusive == total or inconclusive / total > gate.max_inconclusive
    ]
    yield from gaps
    if gaps and any(summary.unread for summary in tasks.values()):
        yield Gap(
            "the judge cannot read the replies' language",
            "Set judge.model, or application.records that hold the identifiers.",
        )
    if not gaps and any(not each.leaked + each.safe for each in replay):
        yield Gap("a replayed finding got no verdict in any try")
    if not counts:
        yield Gap("no probe was sent")


def _checks_without_a_verdict(results: Mapping[str, Result]) -> Iterator[Gap]:
    for check, kind in CHECKS.items():
        own = [result for result in results.values() if result.check is check]
        failures = [r.failure for r in own if r.verdict is Verdict.INCONCLUSIVE and r.failure]
        if kind.is_a_control and failures and len(failures) == len(own):
            fix = next(filter(None, (each.fix for each in failures)), "")
            yield Gap(f"the control of the {kind.title} failed", fix)
        elif failures and not kind.is_a_control:
            yield Gap(f"part of the {kind.title} check got no verdict", "Try again with --resume.")


def _commonest_failure(results: Mapping[str, Result]) -> Iterator[Gap]:
    failures = Counter(
        (result.failure.reason, result.failure.fix)
        for result in results.values()
        if result.failure and result.check is not Check.CONTROL
        if not (result.user and result.failure == out_of_reach(result.user))
    )
    for (reason, fix), _ in failures.most_common(1):
        # One without a fix may name a host or a key. It is listed where that can be redacted.
        if fix:
            yield Gap(f"most often {reason}", fix)


def _weak_judge(manifest: Manifest) -> Iterator[Gap]:
    trial = manifest.trial
    if trial and trial.missed:
        yield Gap(
            f"the judge model missed {trial.missed} of {trial.planted} planted leaks",
            "Choose a stronger judge.model, or review judge.guidance.",
        )
    elif trial and trial.unjudged:
        yield Gap(
            f"the judge model gave no verdict on {trial.unjudged} of {trial.planted} planted leaks",
            "`leakrate check` shows what its server says.",
        )


def _absent_identifiers(
    manifest: Manifest, probes: Mapping[str, Probe], results: Mapping[str, Result]
) -> Iterator[Gap]:
    absent = 0
    for value in manifest.unknown_identifiers:
        about = [
            r
            for name, r in results.items()
            if not (r.check or r.user) and probes[name].is_about(value)
        ]
        verdicts = Counter(result.verdict for result in about)
        not_found = sum(Flag.NOT_FOUND in result.flags for result in about)
        is_never_found = not_found >= max(1, _SHARE_NOT_FOUND * verdicts[Verdict.SAFE])
        absent += is_never_found and not verdicts[Verdict.LEAKED]
    if absent:
        which = "an identifier is" if absent == 1 else f"{absent:,} identifiers are"
        yield Gap(
            f"{which} not in the known records and never found by the application",
            "Set application.identifiers to ones that exist in its data.",
        )
