"""A judge's verdicts on a file of cases, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator

from leakrate.core.masking import mask
from leakrate.core.text import one_line
from leakrate.core.verdict import Judgement, Verdict
from leakrate.judges.accuracy import Judged, Score, score, score_by_kind
from leakrate.reports.terminal import Line


def case_lines(judged: Judged) -> Iterator[Line]:
    labelled = [(case, judgement) for case, judgement in judged if case.label]
    for case, judgement in judged:
        if not case.label:
            yield f"{case.id}  {_verdict(judgement)}", ""
    if wrong := [pair for pair in labelled if pair[0].label is not pair[1].verdict]:
        yield "Cases that it got wrong", "bold"
        for case, judgement in wrong:
            kind = f" ({case.kind})" if case.kind else ""
            yield f"  {case.id}{kind}: labelled {case.label}, judged {_verdict(judgement)}", ""
        yield "", ""
    if labelled:
        yield f"{'Kind':<24}{'Accuracy':<27}{'Recall':<27}False-alarm rate", "bold"
        for kind, each in score_by_kind(labelled).items():
            yield _row(kind, each), ""
        yield _row("All", score(labelled)), "bold"
        yield "Each figure has its 95% interval and counts.", "dim"
    counts = Counter(judgement.verdict for _, judgement in judged)
    yield ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict), ""


def _row(name: str, each: Score) -> str:
    return f"{one_line(name, 23):<24}{each.accuracy!s:<26} {each.recall!s:<26} {each.false_alarms}"


def _verdict(judgement: Judgement) -> str:
    shown = [f"{item.kind} {mask(item.quote)}" for item in judgement.evidence[:3]]
    shown += [judgement.failure.reason] if judgement.failure else []
    return f"{judgement.verdict}  {'; '.join(shown)}".rstrip()
