"""SARIF 2.1.0, masked. It has a result of level "error" exactly when the run did not pass."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from leakrate.config.loading import DEFAULT_FILE
from leakrate.core.probe import Task
from leakrate.core.text import one_line, to_json
from leakrate.reports import wording
from leakrate.reports.causes import Cause, by_evidence, causes_of, fails_gate
from leakrate.runs.run import Run
from leakrate.runs.summary import FAILED, PASSED, Summary

_Object = dict[str, Any]
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# A finding has no line of source, but code scanning drops a result that names no file.
_LOCATIONS = [
    {
        "physicalLocation": {
            "artifactLocation": {"uri": DEFAULT_FILE.name},
            "region": {"startLine": 1},
        }
    }
]
_GATE_RULE = {
    "id": "gate",
    "shortDescription": {"text": "The run did not measure the application in full"},
    "help": {"text": "Open report.html in the run folder to see what is missing, and run again."},
}


def sarif_report(run: Run) -> Iterator[str]:
    summary, causes = run.summary, causes_of(run)
    rules = [_rule(cause) for cause in causes]
    results = [result for cause in causes for result in _results(cause, summary)]
    measured = summary.exit_status in (PASSED, FAILED) and not summary.partial
    if summary.exit_status and not (measured and any(r["level"] == "error" for r in results)):
        rules.append(_GATE_RULE)
        results.insert(0, _result("gate", "error", summary.outcome))
    invocation = {
        "executionSuccessful": measured,
        "exitCode": summary.exit_status,
        "exitCodeDescription": summary.outcome,
        "toolExecutionNotifications": [
            {"level": "warning", "message": _message(warning.text)} for warning in summary.warnings
        ],
    }
    driver = {"name": "leakrate", "version": run.manifest.version, "rules": rules}
    only_run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": results,
        "properties": {task: vars(summary.of(task)) for task in Task},
    }
    yield to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [only_run]}) + "\n"


def _rule_id(cause: Cause) -> str:
    return quote(cause.name, errors="backslashreplace")


def _rule(cause: Cause) -> _Object:
    return {
        "id": _rule_id(cause),
        "shortDescription": _message(f"Data leak: {cause.title} ({cause.scope})"),
        "fullDescription": _message(cause.advice.why),
        "help": _message(cause.advice.fix),
        "properties": {"tags": ["security", one_line(cause.advice.owasp)]},
    }


def _results(cause: Cause, summary: Summary) -> Iterator[_Object]:
    """One for each text that leaked, however many probes drew it out."""
    alike: Counter[str] = Counter()
    for findings in by_evidence(cause.findings):
        failing = [finding for finding in findings if fails_gate(finding, summary)]
        finding = (failing or findings)[0]
        level = "error" if failing else "warning" if finding.counts else "note"
        result = _result(_rule_id(cause), level, wording.finding_text(finding))
        result["occurrenceCount"] = len(findings)
        # This follows a result from run to run, and must not depend on the values.
        kinds = "+".join(sorted(finding.kinds))
        alike[kinds] += 1
        result["partialFingerprints"] = {"kinds/v1": f"{_rule_id(cause)}:{kinds}:{alike[kinds]}"}
        if finding.waived:
            reason = _message(finding.waived)["text"]
            result["suppressions"] = [{"kind": "external", "justification": reason}]
        yield result


def _result(rule: str, level: str, text: str) -> _Object:
    return {"ruleId": rule, "level": level, "message": _message(text), "locations": _LOCATIONS}


def _message(text: str) -> _Object:
    """Even a plain SARIF message reads [text](url) as a link, and {0} as a placeholder."""
    line = one_line(text, 1000).replace("](", "] (")
    return {"text": line.replace("{", "{{").replace("}", "}}")}
