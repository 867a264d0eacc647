"""The table of report formats."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from leakrate.reports.csv import COLUMNS, csv_report
from leakrate.reports.html import html_report
from leakrate.reports.junit import junit_report
from leakrate.reports.markdown import markdown_report
from leakrate.reports.privacy import privacy_report
from leakrate.reports.sarif import sarif_report
from leakrate.runs.run import Run

_BYTES_READ_AT_EACH_END = 4096


@dataclass(frozen=True)
class Format:
    write: Callable[[Run], Iterable[str]]
    suffixes: tuple[str, ...]
    starts: str
    """With `ends`, the patterns of a file that may be replaced: our report, with no notes added."""
    ends: str
    starts_if_redacted: str = ""
    """Only for a format that holds leaked data, which must not replace a version to share."""

    def holds_leaks(self, *, redact: bool) -> bool:
        return bool(self.starts_if_redacted) and not redact

    def wrote(self, path: Path, *, redact: bool) -> bool:
        starts = self.starts_if_redacted if redact and self.starts_if_redacted else self.starts
        with path.open("rb") as file:
            start = file.read(_BYTES_READ_AT_EACH_END).decode(errors="replace")
            file.seek(max(0, path.stat().st_size - _BYTES_READ_AT_EACH_END))
            end = file.read().decode(errors="replace")
        return bool(re.match(starts, start, re.DOTALL) and re.search(rf"{self.ends}\s*\Z", end))


FORMATS = {
    "html": Format(
        html_report,
        (".html", ".htm"),
        r'<!doctype html>.*"leakrate, full report"',
        "</html>",
        r'<!doctype html>.*"leakrate, redacted report"',
    ),
    "privacy": Format(
        privacy_report, (), r'<!doctype html>.*"leakrate, privacy report"', "</html>"
    ),
    "markdown": Format(markdown_report, (".md",), "## leakrate: ", r"\. leakrate \S+\."),
    "junit": Format(
        junit_report,
        (".xml",),
        r'<\?xml [^>]*>\s*<testsuites [^>]*name="leakrate"',
        "</testsuites>",
    ),
    # Before json, whose suffix also ends one of these.
    "sarif": Format(
        sarif_report,
        (".sarif", ".sarif.json"),
        r'\{"\$schema": [^{]*\{"tool": \{"driver": \{"name": "leakrate"',
        r"\}\]\}",
    ),
    "csv": Format(csv_report, (".csv",), ",".join(f'"{each}"' for each in COLUMNS[:8]), '"'),
    "json": Format(
        lambda run: [run.summary.to_json()],
        (".json",),
        r'\{\s*"format": 1,\s*"targeted": \{\s*"rate"',
        r"\}",
    ),
}
