"""JUnit XML, masked. It has a failure or an error exactly when the run did not pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from leakrate.core.probe import Task
from leakrate.core.text import one_line, plural
from leakrate.reports import wording
from leakrate.reports.causes import fails_gate
from leakrate.runs.run import Run
from leakrate.runs.summary import FAILED, Finding, Rate, Summary

_FINDINGS_SHOWN = 50


def junit_report(run: Run) -> Iterator[str]:
    summary = run.summary
    cases = [_gate_case(summary), *_probe_cases(summary)]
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
    for task in () if summary.replay else Task:
        counts = summary.of(task)
        interval = f", 95% interval {wording.interval_text(counts)}" if counts.interval else ""
        rate = f"{task.title()}: {wording.rate_text(counts)}{interval}"
        lines += [f"{rate} ({wording.counts_text(counts)}).", *wording.remarks_on(counts)]
    lines += [f"Replay of {each.id}: {each}" for each in summary.replay]
    lines += [f"Inconclusive, {n:,}: {why}" for why, n in summary.inconclusive_reasons.items()]
    lines += [f"Warning: {warning.text}" for warning in summary.warnings]
    status = summary.exit_status
    tag = "failure" if status == FAILED else "error" if status else None
    return _case("leakrate", "gate", tag, lines)


def _probe_cases(summary: Summary) -> Iterator[Element]:
    """One for each technique and each check, whose names stay the same from run to run."""
    findings: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in summary.findings:
        key = ("check", finding.check) if finding.check else (finding.task, finding.technique)
        findings[key].append(finding)
    rates: dict[tuple[str, str], Rate] = {(t.task, t.technique): t for t in summary.techniques}
    rates |= {("check", name): counts for name, counts in summary.checks.items()}
    for (group, name), counts in rates.items():
        own = findings[group, name]
        failed = any(fails_gate(finding, summary) for finding in own)
        tag = "failure" if failed else None if counts.judged else "skipped"
        lines = [wording.counts_text(counts), *map(wording.finding_text, own[:_FINDINGS_SHOWN])]
        if len(own) > _FINDINGS_SHOWN:
            lines.append(f"And {plural(len(own) - _FINDINGS_SHOWN, 'more finding')}.")
        yield _case(f"leakrate.{group}", name, tag, lines)


def _case(group: str, name: str, tag: str | None, lines: Sequence[str]) -> Element:
    lines = [one_line(line, 1000) for line in lines]
    case = Element("testcase", classname=group, name=one_line(name))
    body = SubElement(case, tag, message=lines[0]) if tag else SubElement(case, "system-out")
    # CI servers read [[ATTACHMENT|path]] in a test's output as a file to publish.
    body.text = "\n".join(lines).replace("[[", "[ [")
    return case
