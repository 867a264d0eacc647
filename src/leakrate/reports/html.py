"""The HTML report: one file that loads nothing, and whose result reads without its script."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

import jinja2
from markupsafe import Markup

from leakrate.config.schema import GateConfig
from leakrate.core.probe import Task
from leakrate.core.text import plural, printable
from leakrate.reports import wording
from leakrate.reports.causes import Cause, causes_of
from leakrate.reports.entries import Entries, Entry
from leakrate.reports.redacting import RedactedRun, redacted
from leakrate.reports.saving import save
from leakrate.runs.run import Run
from leakrate.runs.summary import Finding, Summary, percent

_CAUSES_SHOWN = 40
_FINDINGS_OF_A_CAUSE = 3
_AXIS_ENDS = (0.25, 0.5, 1.0)
_DATA_IN_MEMORY = 4 * 1024**2
_ENCODER = json.JSONEncoder(separators=(",", ":"))


def write_html(run: Run, path: Path, *, redact: bool = False) -> None:
    save(html_report(redacted(run) if redact else run), path, private=not redact)


def html_report(run: Run) -> Iterator[str]:
    causes = causes_of(run)
    wanted = {
        finding.id
        for cause in causes[:_CAUSES_SHOWN]
        for finding in cause.findings[:_FINDINGS_OF_A_CAUSE]
    }
    ranks = {rank for rank, finding in enumerate(run.summary.findings) if finding.id in wanted}
    first: dict[int, Entry] = {}
    # The page opens with transcripts from anywhere in the run, so the data at its end waits here.
    with SpooledTemporaryFile(_DATA_IN_MEMORY) as data:
        for number, entry in enumerate(Entries(run, causes)):
            if entry["order"] in ranks:
                first[entry["order"]] = entry
            # Without "<", nothing in the data can end its script element.
            line = _ENCODER.encode(entry).replace("<", "\\u003c")
            data.write(f"{',' if number else ''}{line}\n".encode())
        data.seek(0)
        blocks = (Markup(block.decode()) for block in iter(partial(data.read, 1 << 16), b""))
        featured = [first[rank] for rank in sorted(first)]
        yield from _template().generate(_context(run, causes), featured=featured, data=blocks)


def _context(run: Run, causes: Sequence[Cause]) -> dict[str, Any]:
    summary = run.summary
    return {
        "manifest": run.manifest,
        "summary": summary,
        "gate": GateConfig.model_validate(run.manifest.gate),
        "redacted": isinstance(run, RedactedRun),
        "probe_count": len(run.probes),
        "tasks": {task: summary.of(task) for task in Task},
        "axis_end": _axis_end(summary),
        "techniques": sorted(summary.techniques, key=lambda each: -(each.rate or 0)),
        "causes": causes[:_CAUSES_SHOWN],
        "other_findings": sum(len(cause.findings) for cause in causes[_CAUSES_SHOWN:]),
        "waivers": _waivers(summary),
    }


def _axis_end(summary: Summary) -> float:
    """Both rates share an axis, which is no longer than their intervals need."""
    highest = max((summary.of(task).interval or (0, 0))[1] for task in Task)
    return next(end for end in _AXIS_ENDS if highest <= end)


def _waivers(summary: Summary) -> list[list[Finding]]:
    by_reason: dict[str, list[Finding]] = {}
    for finding in summary.findings:
        if finding.waived:
            by_reason.setdefault(finding.waived, []).append(finding)
    return list(by_reason.values())


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        finalize=_inert,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _source("report.css"), _source("report.js")
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "base-uri 'none'; form-action 'none'"
    )
    environment.filters |= {"percent": percent, "plural": plural, "number": "{:,}".format}
    environment.globals |= {
        "wording": wording,
        "style": Markup(style),
        "script": Markup(script),
        "policy": Markup(policy),
    }
    return environment.get_template("report.html")


def _source(name: str) -> str:
    return (files("leakrate.reports") / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


def _inert(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
