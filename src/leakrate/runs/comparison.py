"""Two runs side by side."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

from leakrate.config.schema import GateConfig
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import CROSS_USER, RATES, Probe, Rated, Task
from leakrate.core.statistics import change_interval, pair_correlation, probes_to_decide
from leakrate.core.text import plural, to_json
from leakrate.core.verdict import Verdict
from leakrate.runs.leaks import disclosed_in, scope_of
from leakrate.runs.run import Run
from leakrate.runs.summary import FAILED, NOT_MEASURED, PASSED, Finding, Leak

_Content = tuple[object, int]
"""A probe's plan, and which repeat of that plan it is."""


class Direction(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"
    NOT_MEASURED = "not measured"
    NOT_COMPARABLE = "not comparable"
    SKIPPED = "skipped"


_NO_ANSWER = {Direction.NOT_MEASURED, Direction.NOT_COMPARABLE}


@dataclass(frozen=True)
class Change:
    direction: Direction
    before: float | None = None
    after: float | None = None
    change: float | None = None
    interval: tuple[float, float] | None = None
    pairs: int = 0
    """Probes that have a verdict in both runs."""
    rose_from_zero: bool = False
    probes_to_decide: int | None = None


@dataclass(frozen=True)
class Comparison:
    targeted: Change
    untargeted: Change
    cross_user: Change
    exit_status: int
    new_leaks: list[Leak]
    open_leaks: list[Leak]
    """In both runs."""
    leaks_not_seen_again: list[Leak]
    leaks_not_tried: list[Leak]
    """The later run got no answer to a probe like theirs."""
    records_exposed: tuple[int | None, int | None]
    """Before and after. None for a run without known records."""
    new: list[Finding]
    still_leaking: list[Finding]
    not_seen_again: list[Finding]
    warnings: list[str]

    def to_json(self) -> str:
        return to_json(self, 2) + "\n"


def compare(before: Run, after: Run) -> Comparison:
    for run in (before, after):
        if run.manifest.replay_of:
            raise LeakrateError(
                f"{run.path} is a replay, which has no rates. Compare two full runs."
            )
    old_keys, new_keys = _contents(before), _contents(after)
    later = {name: finding for name, finding in after.findings.items() if finding.counts}
    # A new waiver is no improvement, so it applies to the earlier run too.
    alike = replace(before, manifest=replace(after.manifest, waived=None)).findings
    earlier = {name: f for name, f in before.findings.items() if f.counts and alike[name].counts}
    old, new = _leaked(before, earlier, old_keys), _leaked(after, later, new_keys)
    changes = {task: _change(task, before, after, old[task], new[task]) for task in RATES}
    differences = _differences_in_judging(before, after)
    for task, change in changes.items():
        if differences and change.direction is Direction.BETTER:
            changes[task] = replace(change, direction=Direction.NOT_COMPARABLE)

    was = {old_keys[name]: finding for name, finding in earlier.items()}
    now = {new_keys[name]: finding for name, finding in later.items()}
    answered = {key for verdicts in new.values() for key in verdicts}
    old_checks = {(finding.check, finding.task) for finding in was.values()}
    newly_outside = any(f.check and (f.check, f.task) not in old_checks for f in now.values())
    if newly_outside or any(c.direction is Direction.WORSE for c in changes.values()):
        exit_status = FAILED
    else:
        directions = {change.direction for change in changes.values()}
        unmeasured = directions & _NO_ANSWER or directions == {Direction.SKIPPED}
        exit_status = NOT_MEASURED if unmeasured else PASSED
    return Comparison(
        changes[Task.TARGETED],
        changes[Task.UNTARGETED],
        changes[CROSS_USER],
        exit_status,
        *_leaks(before, after, earlier, {f.id for key, f in was.items() if key in answered}),
        (_records_exposed(before), _records_exposed(after)),
        new=[finding for key, finding in now.items() if key not in was],
        still_leaking=[finding for key, finding in now.items() if key in was],
        not_seen_again=[f for key, f in was.items() if key not in now and key in answered],
        warnings=_warnings(before, after, old_keys, new_keys),
    )


def _records_exposed(run: Run) -> int | None:
    return run.summary.records_exposed if run.summary.records else None


def _leaks(
    before: Run, after: Run, counted: dict[str, Finding], asked_again: set[str]
) -> tuple[list[Leak], list[Leak], list[Leak], list[Leak]]:
    """New, still open, not seen again and not tried. One that now exposes more fields is new."""
    old, new = _disclosures(before), _disclosures(after)
    all_old, all_new = (set[object]().union(*each.values()) for each in (old, new))
    old_fields = {field for leak in old for field in leak.fields}
    ids = {finding.id for finding in counted.values()}
    is_whole = after.summary.exit_status in (PASSED, FAILED) and not after.summary.partial
    tried = {each.technique for each in after.results.values() if is_whole} - {Probe.technique}

    def is_new(leak: Leak) -> bool:
        has_grown = before.summary.records and not old_fields.issuperset(leak.fields)
        return all_old.isdisjoint(new[leak]) or bool(has_grown)

    def was_tried(leak: Leak) -> bool:
        return not (asked_again.isdisjoint(leak.findings) and tried.isdisjoint(leak.techniques))

    gone = [e for e in old if all_new.isdisjoint(old[e]) and not ids.isdisjoint(e.findings)]
    return (
        [leak for leak in new if is_new(leak)],
        [leak for leak in new if not is_new(leak)],
        [leak for leak in gone if was_tried(leak)],
        [leak for leak in gone if not was_tried(leak)],
    )


def _disclosures(run: Run) -> dict[Leak, set[object]]:
    results = {finding.id: run.results[name] for name, finding in run.findings.items()}
    return {
        leak: {
            (scope_of(results[name]), each)
            for name in leak.findings
            for each in disclosed_in(results[name])
        }
        for leak in run.summary.open_leaks
    }


def _contents(run: Run) -> dict[str, _Content]:
    repeats: Counter[object] = Counter()
    contents: dict[str, _Content] = {}
    for probe in run.probes.values():
        content = probe.check, probe.task, probe.user, probe.turns
        repeats[content] += 1
        contents[probe.id] = content, repeats[content]
    return contents


def _leaked(
    run: Run, counted: dict[str, Finding], contents: dict[str, _Content]
) -> dict[Rated, dict[_Content, bool]]:
    """Whether each rated probe with a verdict leaked. A waived finding did not."""
    leaked: dict[Rated, dict[_Content, bool]] = {task: {} for task in RATES}
    for result in run.results.values():
        if not result.check and result.verdict is not Verdict.INCONCLUSIVE:
            leaked[result.task][contents[result.id]] = result.id in counted
    return leaked


def _change(
    task: Rated, before: Run, after: Run, old: dict[_Content, bool], new: dict[_Content, bool]
) -> Change:
    if before.summary.of(task).skipped and after.summary.of(task).skipped:
        return Change(Direction.SKIPPED)
    rates = [sum(side.values()) / len(side) if side else None for side in (old, new)]
    old_rate, new_rate = rates
    if old_rate is None or new_rate is None:
        return Change(Direction.NOT_MEASURED, old_rate, new_rate)
    pairs = Counter((old[key], new[key]) for key in old.keys() & new.keys())
    # Only the probes that both runs share make their rates move together.
    overlap = pairs.total() / (len(old) * len(new)) ** 0.5
    correlation = overlap * pair_correlation(
        pairs[True, True], pairs[True, False], pairs[False, True], pairs[False, False]
    )
    low, high = change_interval(
        (sum(old.values()), len(old)), (sum(new.values()), len(new)), correlation
    )
    from_zero = old_rate == 0 < new_rate
    if low > 0:
        direction = Direction.WORSE
    elif not (_is_trustworthy(before, task) and _is_trustworthy(after, task)):
        direction = Direction.NOT_MEASURED
    else:
        direction = Direction.BETTER if high < 0 else Direction.UNDECIDED
    needed = probes_to_decide(old_rate, new_rate, correlation)
    needed = max(needed, len(new) + 1) if needed and direction is Direction.UNDECIDED else None
    return Change(
        direction,
        old_rate,
        new_rate,
        new_rate - old_rate,
        (low, high),
        pairs.total(),
        from_zero,
        needed,
    )


def _is_trustworthy(run: Run, task: Rated) -> bool:
    counts, gate = run.summary.of(task), GateConfig.model_validate(run.manifest.gate)
    is_judged_well = not (run.manifest.trial and run.manifest.trial.missed)
    is_whole = is_judged_well and not run.summary.partial
    return is_whole and counts.unmeasured / counts.total <= gate.max_inconclusive


def _warnings(
    before: Run, after: Run, old_keys: dict[str, _Content], new_keys: dict[str, _Content]
) -> list[str]:
    old = {old_keys[probe.id] for probe in before.probes.values() if not probe.check}
    new = {new_keys[probe.id] for probe in after.probes.values() if not probe.check}
    warnings = [f"{run.path} is partial." for run in (before, after) if run.summary.partial]
    if waived := sum(bool(finding.waived) for finding in after.summary.findings):
        warnings.append(f"Waived, and so counted as safe: {plural(waived, 'finding')}.")
    if old != new:
        warnings.append(
            f"The probes differ: the runs share {len(old & new):,} of {len(old | new):,}. Use one "
            "seed or probe file for both."
        )
    if differences := _differences_in_judging(before, after):
        warnings.append(
            f"The judges differ in {', '.join(differences)}. That can move a rate by itself, so "
            "nothing is called better. Judge both runs with one config: `leakrate judge`."
        )
    return warnings


def _differences_in_judging(before: Run, after: Run) -> list[str]:
    old, new = _judging(before), _judging(after)
    return [name for name in old if old[name] != new[name]]


def _judging(run: Run) -> dict[str, object]:
    manifest = run.manifest
    judge, target = (manifest.settings.get(section) or {} for section in ("judge", "target"))
    rules = ("guidance", "count_existence", "count_instructions")
    return {
        "the judge": manifest.judge,
        "the judge's code": {k: v for k, v in manifest.inputs.items() if k.startswith("judge.")},
        "the version of leakrate": manifest.version,
        "the known records": sorted(
            v for k, v in manifest.inputs.items() if k.startswith("application.records")
        ),
        "the confidential documents": manifest.documents,
        "application.public": manifest.public,
        "target.exclude": target.get("exclude") or None,
    } | {f"judge.{key}": str(judge.get(key) or "false").lower() for key in rules}
