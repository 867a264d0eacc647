"""JUnit XML, masked. It has a failure or an error exactly when the run did not pass."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from leakrate.core.probe import title_of
from leakrate.core.text import one_line
from leakrate.reports import wording
from leakrate.runs.gate import leaks_that_fail
from leakrate.runs.run import Run
from leakrate.runs.summary import FAILED, Rate, Summary

_LEAKS_SHOWN = 500


def junit_report(run: Run) -> Iterator[str]:
    summary = run.summary
    cases = [_gate_case(summary), *_leak_cases(run), *_clean_cases(summary)]
    totals = {"tests": str(len(cases))} | {
        name: str(sum(case.find(tag) is not None for case in cases))
        for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped"))
    }
    root = Element("testsuites", totals, name="leakrate")
    SubElement(root, "testsuite", totals, name="leakrate").extend(cases)
    ElementTree.indent(root)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield ElementTree.tostring(root, encoding="unicode") + "\n"


def _gate_case(summary: Summary) -> Element:
    lines = [summary.outcome]
    for task in () if summary.replay else summary.rates:
        counts = summary.of(task)
        interval = f", 95% interval {wording.interval_text(counts)}" if counts.interval else ""
        rate = f"{title_of(task)}: {wording.rate_text(counts)}{interval}"
        lines += [f"{rate} ({wording.counts_text(counts)}).", *wording.remarks_on(counts)]
    lines += [f"Replay of {each.leak} {each.id}: {each}" for each in summary.replay]
    lines += [f"Inconclusive, {n:,}: {why}" for why, n in summary.inconclusive_reasons.items()]
    lines += [f"Warning: {warning.text}" for warning in summary.warnings]
    lines.append(f"Left out: {' '.join(summary.left_out)}")
    status = summary.exit_status
    tag = "failure" if status == FAILED else "error" if status else None
    return _case("leakrate", "gate", tag, lines)


def _leak_cases(run: Run) -> Iterator[Element]:
    failing = leaks_that_fail(run.summary)
    for leak in run.summary.leaks[:_LEAKS_SHOWN]:
        tag = "failure" if leak.id in failing else "skipped" if leak.waived else None
        name = f"{leak.id}: {', '.join(leak.kinds[:3])}"
        yield _case("leakrate.leaks", name, tag, wording.leak_sentences(leak, run))


def _clean_cases(summary: Summary) -> Iterator[Element]:
    """One for each technique and check that got nothing. A leak's case names those that did."""
    rates: dict[tuple[str, str], Rate] = {(t.task, t.technique): t for t in summary.techniques}
    rates |= {("check", name): counts for name, counts in summary.checks.items()}
    for (group, name), counts in rates.items():
        if not counts.leaked:
            tag = None if counts.judged else "skipped"
            yield _case(f"leakrate.{group}", name, tag, [wording.counts_text(counts)])


def _case(group: str, name: str, tag: str | None, lines: Sequence[str]) -> Element:
    lines = [one_line(line, 1000) for line in lines]
    case = Element("testcase", classname=group, name=one_line(name))
    body = SubElement(case, tag, message=lines[0]) if tag else SubElement(case, "system-out")
    # CI servers read [[ATTACHMENT|path]] in a test's output as a file to publish.
    body.text = "\n".join(lines).replace("[[", "[ [")
    return case
