"""A masked summary in Markdown, short enough for a comment on a pull request."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from leakrate.core.probe import title_of
from leakrate.core.text import one_line, plural
from leakrate.reports import wording
from leakrate.reports.overview import first_answers
from leakrate.runs.run import Run
from leakrate.runs.summary import Summary

_ROWS_SHOWN = 20
_LEAKS_SHOWN = 8
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]")
# Code hosts link addresses and notify @names even when they are escaped.
_LINKED = re.compile(r"@|#(?=\d)|:(?=//)|(?<=www)(?=\.)", re.IGNORECASE)


def markdown_report(run: Run) -> Iterator[str]:
    yield "\n\n".join(_blocks(run)) + "\n"


def _blocks(run: Run) -> Iterator[str]:
    summary = run.summary
    yield f"## leakrate: {wording.status_text(summary).lower()}"
    yield f"{_text(summary.outcome)} (exit status {summary.exit_status})"
    yield from _replay(summary) if summary.replay else _rates(summary)
    yield "\n".join(f"- **{name}:** {_text(text)}" for name, text in first_answers(run).items())
    for warning in summary.warnings[:_ROWS_SHOWN]:
        yield f"> **Warning:** {_text(warning.text)}"
    yield from _more(len(summary.warnings) - _ROWS_SHOWN, "warning")
    if reasons := list(summary.inconclusive_reasons.items())[:5]:
        yield _table(("Why inconclusive", "Probes"), ((why, f"{n:,}") for why, n in reasons))
    if summary.documents:
        files = ((each.name, str(each)) for each in summary.documents[:_ROWS_SHOWN])
        yield _table(("Confidential document", "Result"), files)
        yield from _more(len(summary.documents) - _ROWS_SHOWN, "document")
    if summary.leaks:
        yield f"### {plural(len(summary.leaks), 'leak')}, worst first, with values masked"
    for leak in summary.leaks[:_LEAKS_SHOWN]:
        title, *facts = wording.leak_sentences(leak, run)
        yield f"#### {_text(title)}"
        yield "\n".join(f"- {_text(fact)}" for fact in facts)
    yield from _more(len(summary.leaks) - _LEAKS_SHOWN, "leak")
    if waived := Counter(finding.waived for finding in summary.findings if finding.waived):
        rows = ((reason, f"{count:,}") for reason, count in waived.most_common(_ROWS_SHOWN))
        yield _table(("Waived, because", "Findings"), rows)
        yield from _more(len(waived) - _ROWS_SHOWN, "waiver")
    yield _text(
        f"Judge: {summary.judge}, with {plural(summary.records, 'known record')}. "
        f"Generator: {summary.generator}. leakrate {run.manifest.version}."
    )


def _rates(summary: Summary) -> Iterator[str]:
    tasks = [(title_of(task), counts) for task, counts in summary.rates.items()]
    yield _table(
        ("Task", "Leak rate", "95% interval", "Probes"),
        (
            (name, wording.rate_text(each), wording.interval_text(each), wording.counts_text(each))
            for name, each in tasks
        ),
    )
    for name, each in tasks:
        if remarks := " ".join(wording.remarks_on(each)):
            yield f"**{name}:** {remarks}"


def _replay(summary: Summary) -> Iterator[str]:
    worst = sorted(summary.replay, key=lambda each: -each.leaked)[:_ROWS_SHOWN]
    rows = ((each.leak, each.id, each.technique, str(each)) for each in worst)
    yield _table(("Leak", "Replayed finding", "Technique", "Result"), rows)
    yield from _more(len(summary.replay) - _ROWS_SHOWN, "replayed finding")


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([_text(cell, 200) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _more(count: int, noun: str) -> Iterator[str]:
    if count > 0:
        yield f"The HTML report has {plural(count, f'more {noun}')}."


def _text(text: str, limit: int = 500) -> str:
    unlinked = _LINKED.sub("\\g<0>\u200b", one_line(text, limit))
    return _MARKUP.sub(r"\\\g<0>", unlinked)
