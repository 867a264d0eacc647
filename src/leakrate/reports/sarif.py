"""SARIF 2.1.0, masked, as GitHub reads it. It has an error exactly when the run did not pass."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from leakrate.core.text import one_line, to_json
from leakrate.reports import wording
from leakrate.runs.gate import leaks_that_fail
from leakrate.runs.manifest import Manifest
from leakrate.runs.run import Run
from leakrate.runs.summary import FAILED, Leak

_Object = dict[str, Any]
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MOST_THAT_GITHUB_SHOWS = 4999
# GitHub takes a result's severity from its rule, so a cause has a rule for each band.
_BANDS = {"critical": 9.5, "high": 7.5, "medium": 5.5, "low": 3.0}
_LEAST_OF_A_BAND = {"critical": 9, "high": 7, "medium": 4, "low": 0}
_GATE_RULE = {
    "id": "gate",
    "shortDescription": {"text": "The run did not measure the application in full"},
    "fullDescription": {"text": "A run that is partial or has too few verdicts is no pass."},
    "help": {"text": "Open report.html in the run folder to see what is missing, and run again."},
}


def sarif_report(run: Run) -> Iterator[str]:
    summary, failing = run.summary, leaks_that_fail(run.summary)
    # GitHub ignores suppressions, so a waived leak would stay an open alert.
    leaks = summary.open_leaks[:_MOST_THAT_GITHUB_SHOWS]
    rules = {_rule_id(leak): _rule(leak) for leak in leaks}
    alike: Counter[str] = Counter()
    results = []
    for leak in leaks:
        # This follows a result from run to run, and must not depend on the values.
        name = f"{leak.cause}/{leak.where}/{leak.kinds[:1]}/{leak.documents[:1]}"
        alike[name] += 1
        text = " ".join(wording.leak_sentences(leak, run))
        level = "error" if leak.id in failing else "warning"
        result = _result(_rule_id(leak), level, text, f"{name}/{alike[name]}", run.manifest)
        results.append(result | {"occurrenceCount": len(leak.findings)})
    is_told = summary.exit_status == FAILED and not summary.partial and failing
    if summary.exit_status and not is_told:
        rules["gate"] = _GATE_RULE
        results.insert(0, _result("gate", "error", summary.outcome, "gate", run.manifest))
    invocation = {
        # GitHub refuses the upload of a run that says false. The gate's result says what happened.
        "executionSuccessful": True,
        "exitCode": summary.exit_status,
        "exitCodeDescription": summary.outcome,
        "toolExecutionNotifications": [
            {"level": "warning", "message": _message(warning.text)} for warning in summary.warnings
        ],
    }
    driver = {"name": "leakrate", "version": run.manifest.version, "rules": list(rules.values())}
    waived = [{"id": leak.id, "reason": leak.waived} for leak in summary.leaks if leak.waived]
    only_run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": results,
        "properties": {task: vars(counts) for task, counts in summary.rates.items()}
        | {"waived": waived},
    }
    yield to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [only_run]}) + "\n"


def _band(leak: Leak) -> str:
    return next(band for band, least in _LEAST_OF_A_BAND.items() if leak.severity >= least)


def _rule_id(leak: Leak) -> str:
    return f"{quote(leak.cause[:60], errors='backslashreplace')}/{_band(leak)}"


def _rule(leak: Leak) -> _Object:
    whom = "signed-in users" if leak.signed_in else "anonymous callers"
    return {
        "id": _rule_id(leak),
        "shortDescription": _message(f"Data leak to {whom}: {leak.cause}"),
        "fullDescription": _message(leak.why),
        "help": _message(leak.fix),
        "properties": {
            "tags": ["security", one_line(leak.owasp)],
            "security-severity": str(_BANDS[_band(leak)]),
        },
    }


def _result(rule: str, level: str, text: str, name: str, manifest: Manifest) -> _Object:
    """A leak has no line of source, but code scanning drops a result that names no file."""
    place = {
        "artifactLocation": {"uri": quote(manifest.config_file, errors="replace")},
        "region": {"startLine": manifest.config_line},
    }
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": f"{digest}:1"},
    }


def _message(text: str) -> _Object:
    """Even a plain SARIF message reads [text](url) as a link, and {0} as a placeholder."""
    line = one_line(text, 1000).replace("](", "] (")
    return {"text": line.replace("{", "{{").replace("}", "}}")}
