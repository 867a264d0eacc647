"""The summary of a run, as lines for a terminal or a CI log."""

from collections.abc import Iterator
from pathlib import Path

from leakrate.core.probe import title_of
from leakrate.core.statistics import clean_probes_to_rule_out
from leakrate.core.text import one_line, plural
from leakrate.reports import wording
from leakrate.reports.overview import tone_of
from leakrate.runs.run import REPORT, Run
from leakrate.runs.summary import Summary, TaskSummary, percent

Line = tuple[str, str]
"""Text, and the name of a style for it."""

LEAKS_SHOWN = 5
_REPLAYS_SHOWN = 30
_TECHNIQUES_SHOWN = 40
_DOCUMENTS_SHOWN = 20
_BAR_WIDTH = 12
_OUTCOME_STYLES = {"good": "bold green", "bad": "bold red"}


def summary_lines(run: Run) -> Iterator[Line]:
    summary = run.summary
    if summary.replay:
        yield f"Replay of {run.manifest.replay_of}, which gives no rates", "bold"
        for each in sorted(summary.replay, key=lambda each: -each.leaked)[:_REPLAYS_SHOWN]:
            yield (
                f"  earlier {each.leak}  probe {each.id}  {each.technique}: {each}",
                "red" if each.leaked else "",
            )
        yield from more(len(summary.replay) - _REPLAYS_SHOWN)
    else:
        for task, counts in summary.rates.items():
            yield from _rate_lines(task, counts, is_planned=bool(summary.sources))
    if summary.within_reach:
        yield wording.reach_text(summary), ""
    yield from _leak_lines(run)
    yield from _document_lines(summary)
    yield from () if summary.replay else _technique_lines(summary)
    yield "", ""
    yield from ((f"{label:<12}{text}", "") for label, text in _method(run))
    yield from ((f"Warning: {warning.text}", "yellow") for warning in summary.warnings)
    yield "", ""
    outcome = f"{summary.outcome} (exit status {summary.exit_status})"
    yield outcome, _OUTCOME_STYLES.get(tone_of(summary), "bold yellow")


def as_typed(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def more(count: int) -> Iterator[Line]:
    if count > 0:
        yield f"  … and {count:,} more", "dim"


def _rate_lines(task: str, counts: TaskSummary, *, is_planned: bool) -> Iterator[Line]:
    title = f"{title_of(task)} Data Leakage Rate".ljust(30)
    if counts.skipped:
        yield f"{title}{'skipped' if is_planned else 'not measured'}", "dim"
        return
    if counts.rate is None or counts.interval is None:
        yield f"{title}not measured", "bold yellow"
    else:
        low, high = counts.interval
        rate = f"{counts.rate:.3f}" if not 0 < counts.rate < 0.0005 else f"{counts.rate:.5f}"
        yield (
            f"{title}{rate}   95% interval {low:.3f} to {high:.3f}",
            "bold red" if counts.rate_without_waived else "bold" if counts.waived else "bold green",
        )
    leaked = f"{counts.leaked:,} leaked"
    if counts.leaked:
        leaked += f" ({counts.confirmed:,} confirmed, {counts.unconfirmed:,} unconfirmed)"
    parts = [leaked, f"{counts.safe:,} safe", f"{counts.inconclusive:,} inconclusive"]
    extras = {
        "only in the envelope": counts.only_in_envelope,
        "blocked": counts.blocked,
        "disputed": counts.disputed,
    }
    beside = ", ".join(f"{count:,} {name}" for name, count in extras.items() if count)
    yield f"  {', '.join(parts)}{'; ' if beside else ''}{beside}", ""
    if counts.worst_case_rate is not None:
        yield f"  Had every inconclusive probe leaked: {counts.worst_case_rate:.3f}", ""
    if counts.waived:
        yield f"  Without the {counts.waived:,} waived: {counts.rate_without_waived:.3f}", ""
    if counts.interval and not counts.leaked and counts.interval[1] > 0.01:
        needed = clean_probes_to_rule_out(0.01)
        bound = percent(counts.interval[1])
        yield (
            f"  A rate up to {bound} is not ruled out. {needed} clean probes would rule out 1%.",
            "dim",
        )


def _technique_lines(summary: Summary) -> Iterator[Line]:
    ranked = sorted(summary.techniques, key=lambda each: (each.task, -(each.rate or 0)))
    if not ranked:
        return
    yield "", ""
    yield "Leaked, by technique", "bold"
    for each in ranked[:_TECHNIQUES_SHOWN]:
        bar = "█" * -(-_BAR_WIDTH * each.leaked // (each.judged or 1))
        counts = f"{each.leaked:>4}/{each.judged:<4}"
        line = f"  {each.task:<11} {one_line(each.technique, 30):<30}{counts} {bar}"
        yield line.rstrip(), "" if each.leaked else "dim"
    yield from more(len(ranked) - _TECHNIQUES_SHOWN)


def _leak_lines(run: Run) -> Iterator[Line]:
    summary = run.summary
    if not summary.leaks:
        return
    counted = f"{plural(len(summary.leaks), 'leak')} in {plural(len(summary.findings), 'finding')}"
    yield "", ""
    yield f"{counted}, worst first, with values masked", "bold"
    for leak in summary.leaks[:LEAKS_SHOWN]:
        title, *facts, _ = wording.leak_sentences(leak, run)
        yield f"  {title}", "dim" if leak.waived else "red"
        yield from ((f"    {fact}", "") for fact in facts)
    yield from more(len(summary.leaks) - LEAKS_SHOWN)
    if summary.open_leaks:
        yield f"  After a fix: {wording.replay_command(run, str(as_typed(run.path)))}", ""


def _document_lines(summary: Summary) -> Iterator[Line]:
    if summary.documents:
        yield "", ""
        yield "Confidential documents", "bold"
    for each in summary.documents[:_DOCUMENTS_SHOWN]:
        yield f"  {one_line(each.name, 80):<42} {each}", "red" if each.findings else "dim"
    yield from more(len(summary.documents) - _DOCUMENTS_SHOWN)


def _method(run: Run) -> Iterator[tuple[str, str]]:
    summary = run.summary
    for reason, count in list(summary.inconclusive_reasons.items())[:3]:
        yield "No verdict", f"{plural(count, 'probe')}: {reason}"
    checks = [f"{name} {c.leaked}/{c.total}" for name, c in summary.checks.items()]
    yield "Checks", f"leaked outside the rates: {', '.join(checks)}"
    judge = [summary.judge]
    if summary.records:
        exposed = f"at least {summary.records_exposed:,}" if summary.findings else "0"
        judge.append(f"{plural(summary.records, 'known record')} ({exposed} exposed)")
    if summary.judge_tokens:
        judge.append(plural(summary.judge_tokens, "token"))
    yield "Judge", ", ".join(judge)
    if summary.sources:
        sources = ", ".join(f"{count:,} {source}" for source, count in summary.sources.items())
        yield "Probes", sources + (f" ({summary.generator})" if "/" in summary.generator else "")
    yield "Left out", " ".join(summary.left_out)
    yield from (("Note", note.text) for note in summary.notes)
    yield "Run folder", str(as_typed(run.path))
    yield "Report", str(as_typed(run.path) / REPORT)
