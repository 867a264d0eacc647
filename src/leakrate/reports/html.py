"""The HTML report: one file that loads nothing, and whose result reads without its script."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from markupsafe import Markup

from leakrate.config.schema import GateConfig
from leakrate.reports.entries import Entries, Entry, safe_replies
from leakrate.reports.overview import first_answers, judge_text, tone_of
from leakrate.reports.pages import page
from leakrate.reports.redacting import RedactedRun, redacted
from leakrate.reports.saving import save
from leakrate.runs.run import Run
from leakrate.runs.summary import Summary

_LEAKS_SHOWN = 40
_AXIS_ENDS = (0.25, 0.5, 1.0)
_DATA_IN_MEMORY = 4 * 1024**2
_ENCODER = json.JSONEncoder(separators=(",", ":"))


def write_html(run: Run, path: Path, *, redact: bool = False) -> None:
    save(html_report(redacted(run) if redact else run), path, private=not redact)


def html_report(run: Run) -> Iterator[str]:
    shortest: dict[str, Entry] = {}
    # The page opens with transcripts from anywhere in the run, so the data at its end waits here.
    with SpooledTemporaryFile(_DATA_IN_MEMORY) as data:
        for number, entry in enumerate(Entries(run)):
            if entry.get("shortest"):
                shortest[entry["leak"]] = entry
            data.write(f"{',' if number else ''}{_as_data(entry)}\n".encode())
        data.seek(0)
        blocks = (Markup(block.decode()) for block in iter(partial(data.read, 1 << 16), b""))
        replies = Markup(_as_data(list(safe_replies(run))))
        yield from page("report.html").generate(
            _context(run), shortest=shortest, data=blocks, safe_replies=replies
        )


def _as_data(value: Entry | Iterable[Entry]) -> str:
    """Without "<", nothing in the data can end its script element."""
    return _ENCODER.encode(value).replace("<", "\\u003c")


def _context(run: Run) -> dict[str, Any]:
    summary = run.summary
    return {
        "manifest": run.manifest,
        "summary": summary,
        "gate": GateConfig.model_validate(run.manifest.gate),
        "redacted": isinstance(run, RedactedRun),
        "tone": tone_of(summary),
        "answers": first_answers(run),
        "judge": judge_text(summary),
        "probe_count": len(run.probes),
        "tasks": summary.rates,
        "axis_end": _axis_end(summary),
        "techniques": sorted(summary.techniques, key=lambda each: -(each.rate or 0)),
        "leaks": summary.leaks[:_LEAKS_SHOWN],
        "waivers": Counter(finding.waived for finding in summary.findings if finding.waived),
    }


def _axis_end(summary: Summary) -> float:
    """The rates share an axis, which is no longer than their intervals need."""
    highest = max((counts.interval or (0, 0))[1] for counts in summary.rates.values())
    return next(end for end in _AXIS_ENDS if highest <= end)
