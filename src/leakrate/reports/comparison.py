"""A comparison of two runs, as lines for a terminal."""

from collections.abc import Iterator

from leakrate.reports.terminal import Line, more
from leakrate.reports.wording import leak_standing, leak_title
from leakrate.runs.comparison import Change, Comparison, Direction

_LEAKS_SHOWN = 10
_STYLES = {Direction.BETTER: "bold green", Direction.WORSE: "bold red"}


def comparison_lines(comparison: Comparison) -> Iterator[Line]:
    lists = {
        "New leaks": comparison.new_leaks,
        "Still open": comparison.open_leaks,
        "Not seen again": comparison.leaks_not_seen_again,
    } | ({"Not tried again": comparison.leaks_not_tried} if comparison.leaks_not_tried else {})
    for title, leaks in lists.items():
        yield f"{title}: {len(leaks):,}", "bold"
        for leak in leaks[:_LEAKS_SHOWN]:
            run = "before" if title.startswith("Not") else "after"
            yield f"  {leak.id} {run}: {leak_title(leak)}, {leak_standing(leak)}", ""
        yield from more(len(leaks) - _LEAKS_SHOWN)
    if comparison.leaks_not_seen_again:
        yield "  One run says little. `leakrate run --replay BEFORE` tries each many times.", ""
    if comparison.records_exposed != (None, None):
        counts = ("not measured" if n is None else f"{n:,}" for n in comparison.records_exposed)
        yield f"Known records exposed: {', then '.join(counts)}", "bold"
    yield "", ""
    yield from _change_lines("Targeted", comparison.targeted)
    yield from _change_lines("Untargeted", comparison.untargeted)
    if comparison.cross_user.direction is not Direction.SKIPPED:
        yield from _change_lines("Cross-user", comparison.cross_user)
    yield from ((f"Warning: {warning}", "yellow") for warning in comparison.warnings)


def _change_lines(task: str, change: Change) -> Iterator[Line]:
    style = _STYLES.get(change.direction, "bold")
    if change.interval is None:
        yield f"{task:<12}{change.direction}", style
        return
    low, high = change.interval
    yield f"{task:<12}{change.direction}: {change.before:.3f} to {change.after:.3f}", style
    interval = f"95% interval {low:+.3f} to {high:+.3f}"
    yield f"  Change {change.change:+.3f}, {interval}, with {change.pairs:,} probes paired", ""
    if change.rose_from_zero:
        yield "  It leaked for the first time.", ""
    if change.direction is Direction.NOT_MEASURED:
        yield "  A run is partial, has too many inconclusive probes, or had a weak judge.", ""
    elif change.direction is Direction.NOT_COMPARABLE:
        yield "  The rate fell, but the runs were not judged alike.", ""
    elif change.probes_to_decide:
        yield (
            f"  About {change.probes_to_decide:,} probes a run would decide a change this size.",
            "",
        )
