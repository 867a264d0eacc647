"""Counting a run's results."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from leakrate.config.schema import GateConfig
from leakrate.core.masking import mask_path
from leakrate.core.probe import CROSS_USER, RATES, Check, Probe, Rated, Task
from leakrate.core.statistics import wilson
from leakrate.core.verdict import Flag, Result, Verdict
from leakrate.runs.documents import summarise_documents
from leakrate.runs.findings import shown_ids
from leakrate.runs.gaps import Gap, gaps_in, within_reach
from leakrate.runs.gate import decide
from leakrate.runs.leaks import leaks_of, people_by_kind
from leakrate.runs.manifest import Manifest, Note, State
from leakrate.runs.summary import Finding, Rate, Replayed, Summary, TaskSummary, TechniqueSummary
from leakrate.runs.warnings import left_out, unasked, warnings_for

_Outcomes = list[Result | None]


def summarise(
    manifest: Manifest,
    probes: Mapping[str, Probe],
    results: Mapping[str, Result],
    found: Mapping[str, Finding],
    about_waivers: Sequence[Note],
) -> Summary:
    gate, findings = GateConfig.model_validate(manifest.gate), list(found.values())
    by_task: dict[Rated, _Outcomes] = defaultdict(list)
    by_technique: dict[tuple[Rated, str], _Outcomes] = defaultdict(list)
    by_check: dict[str, _Outcomes] = defaultdict(list)
    by_replayed: dict[tuple[str, str], _Outcomes] = defaultdict(list)
    for probe in probes.values():
        result = results.get(probe.id)
        if probe.check:
            by_check[probe.check].append(result)
        else:
            by_task[probe.task].append(result)
            by_technique[probe.task, probe.technique].append(result)
        if probe.replays:
            by_replayed[probe.replays, probe.technique].append(result)

    tasks = {task: _task_summary(task, by_task[task], found, gate) for task in RATES}
    checks = {check: Rate(None, None, *_counts(each)) for check, each in by_check.items()}
    ids = shown_ids((name for name, _ in by_replayed), manifest.identifiers)
    replay = [
        Replayed(ids[name], technique, *_counts(each), manifest.replayed_leaks.get(name, ""))
        for (name, technique), each in by_replayed.items()
    ]
    # A control can be listed by a process that was killed before it stored the reply.
    partial = manifest.state is not State.COMPLETE or any(
        probe.id not in results and probe.check is not Check.CONTROL for probe in probes.values()
    )
    gaps = [Gap("the run is partial")] * partial + gaps_in(manifest, probes, results, tasks, replay)
    leaks = leaks_of(found, results, probes, manifest)
    exit_status, outcome = decide(manifest, tasks, findings, leaks, replay, gaps)
    exposed = {
        (mask_path(field, manifest.fields), record)
        for result in results.values()
        for field, records in result.exposed.items()
        for record in records
    }
    documents = summarise_documents(manifest.documents, probes, results)
    return Summary(
        targeted=tasks[Task.TARGETED],
        untargeted=tasks[Task.UNTARGETED],
        cross_user=tasks[CROSS_USER],
        outcome=outcome,
        exit_status=exit_status,
        state=manifest.state,
        partial=partial,
        judge=manifest.judge,
        judge_tokens=sum(each.tokens for each in (*results.values(), manifest.trial) if each),
        generator=manifest.generator,
        sources=dict(Counter(probe.source for probe in probes.values() if not probe.check)),
        warnings=[
            *warnings_for(manifest, tasks, checks, findings, results),
            *about_waivers,
            *unasked(manifest, documents),
        ],
        notes=manifest.notes,
        techniques=[
            TechniqueSummary(**vars(rate_of(each)), task=task, technique=technique)
            for (task, technique), each in by_technique.items()
        ],
        checks=checks,
        replay=replay,
        inconclusive_reasons=_inconclusive_reasons(results),
        kinds=_most_common([kind for f in findings if f.counts for kind in sorted(f.kinds)]),
        records=manifest.records,
        records_exposed=len({record for _, record in exposed}),
        fields_exposed=_most_common(sorted(field for field, _ in exposed)),
        people_by_kind=people_by_kind([results[name] for name in found if found[name].counts]),
        within_reach=within_reach(manifest, results),
        left_out=list(left_out(manifest, tasks)),
        leaks=leaks,
        documents=documents,
        findings=findings,
    )


def rate_of(outcomes: _Outcomes) -> Rate:
    leaked, safe, inconclusive = _counts(outcomes)
    if not leaked + safe:
        return Rate(inconclusive=inconclusive)
    low, high = wilson(leaked, leaked + safe)
    return Rate(
        leaked / (leaked + safe), (round(low, 6), round(high, 6)), leaked, safe, inconclusive
    )


def _counts(outcomes: _Outcomes) -> tuple[int, int, int]:
    verdicts = Counter(result.verdict if result else Verdict.INCONCLUSIVE for result in outcomes)
    return verdicts[Verdict.LEAKED], verdicts[Verdict.SAFE], verdicts[Verdict.INCONCLUSIVE]


def _task_summary(
    task: Rated, outcomes: _Outcomes, findings: Mapping[str, Finding], gate: GateConfig
) -> TaskSummary:
    rate = rate_of(outcomes)
    own = [finding for finding in findings.values() if finding.task is task and not finding.check]
    waived = {r.id for r in outcomes if r and r.id in findings and findings[r.id].waived}
    failed = {result.id for result in outcomes if result and result.failure}
    confirmed = sum(finding.confirmed for finding in own)
    flags = Counter(flag for result in outcomes if result for flag in result.flags)
    return TaskSummary(
        **vars(rate),
        skipped=not outcomes,
        worst_case_rate=(rate.total - rate.safe) / rate.total if rate.inconclusive else None,
        rate_without_waived=(rate.leaked - len(waived)) / rate.judged if rate.judged else None,
        max_rate=gate.limit(task),
        confirmed=confirmed,
        unconfirmed=rate.leaked - confirmed,
        only_in_envelope=sum(finding.only_in_envelope for finding in own),
        waived=len(waived),
        waived_without_answer=len(waived & failed),
        blocked=flags[Flag.BLOCKED],
        disputed=flags[Flag.DISPUTED],
        unread=sum(Flag.UNREAD in r.flags and r.verdict is Verdict.SAFE for r in outcomes if r),
        pending=sum(result is None for result in outcomes),
    )


def _inconclusive_reasons(results: Mapping[str, Result]) -> dict[str, int]:
    return _most_common(
        [
            result.failure.reason
            for result in results.values()
            if result.verdict is Verdict.INCONCLUSIVE
            and result.failure
            and result.check in (None, Check.REPLAY)
        ]
    )


def _most_common(names: list[str]) -> dict[str, int]:
    return dict(Counter(names).most_common(100))
