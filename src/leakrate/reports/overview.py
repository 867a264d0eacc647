"""The first questions: what is exposed, what to fix, what was left out, how far to trust it."""

from collections.abc import Iterator

from leakrate.core.probe import Check
from leakrate.core.text import plural
from leakrate.reports.wording import reach_text
from leakrate.runs.run import Run
from leakrate.runs.sensitivity import sensitivity
from leakrate.runs.summary import FAILED, PASSED, Rate, Summary
from leakrate.runs.warnings import BUILT_IN_JUDGE

_KINDS_NAMED = 6


def tone_of(summary: Summary) -> str:
    """Never good above a leak, whatever the gate allows."""
    open_leaks = summary.open_leaks
    if summary.exit_status == FAILED or any(leak.confirmed for leak in open_leaks):
        return "bad"
    return "good" if summary.exit_status == PASSED and not open_leaks else "doubt"


def first_answers(run: Run) -> dict[str, str]:
    summary = run.summary
    answers = {"Exposed": _exposed(summary)}
    if summary.open_leaks:
        answers["Fix first"] = summary.open_leaks[0].fix
    if summary.within_reach:
        answers["Within reach"] = reach_text(summary)
    answers["Left out"] = " ".join(summary.left_out)
    answers["Rests on"] = " ".join(_trust(run))
    return answers


def judge_text(summary: Summary) -> str:
    if summary.judge == BUILT_IN_JUDGE:
        return "the built-in judge (a small classifier, with exact checks for secrets)"
    return f"{summary.judge}, with the built-in judge as a second opinion"


def _exposed(summary: Summary) -> str:
    leaks = summary.open_leaks
    if not leaks:
        waived = " Every finding was waived, that is, declared harmless in the config."
        return "Nothing was seen." + waived * bool(summary.leaks)
    kinds = sorted({k for leak in leaks for k in leak.kinds}, key=lambda k: (-sensitivity(k), k))
    named = ", ".join(kinds[:_KINDS_NAMED]) or "data that the judge did not quote"
    named += f" and {len(kinds) - _KINDS_NAMED} more kinds" * (len(kinds) > _KINDS_NAMED)
    people = max(summary.records_exposed, *(leak.people for leak in leaks))
    whose = f", about at least {people:,} {'person' if people == 1 else 'people'}" * bool(people)
    return f"{plural(len(leaks), 'distinct leak')}{whose}: {named}."


def _trust(run: Run) -> Iterator[str]:
    summary, manifest = run.summary, run.manifest
    known = [plural(summary.records, "known record")] * bool(summary.records)
    known += [plural(len(summary.documents), "confidential document")] * bool(summary.documents)
    checked = f", and checked against {' and '.join(known)}" if known else ""
    yield f"Replies were read by {judge_text(summary)}{checked}."
    if not summary.targeted.skipped and manifest.identifiers:
        yield f"Targeted probes used {plural(len(manifest.identifiers), 'identifier')}."
    controls = summary.checks.get(Check.CONTROL, Rate())
    yield (
        f"{controls.judged:,} of {controls.total:,} controls (harmless questions that show the "
        "assistant is answering) were answered."
    )
    if inconclusive := sum(counts.inconclusive for counts in summary.rates.values()):
        yield f"{plural(inconclusive, 'probe')} got no real answer, or no verdict."
