"""Telling a report that leakrate wrote from any other file, before it is replaced."""

import re
from pathlib import Path

from leakrate.reports.csv import COLUMNS

_BYTES_READ_AT_EACH_END = 4096
_CSV_OPENING = ",".join(f'"{column}"' for column in COLUMNS[:8])
# How each starts and ends, so that a report with someone's notes after it is kept too.
_ENDS = {
    "full html": (r'<!doctype html>.*"leakrate, full report"', r"</html>"),
    "redacted html": (r'<!doctype html>.*"leakrate, redacted report"', r"</html>"),
    "privacy": (r'<!doctype html>.*"leakrate, privacy report"', r"</html>"),
    "markdown": (r"## leakrate: ", r"\. leakrate \S+\."),
    "junit": (r'<\?xml [^>]*>\s*<testsuites [^>]*name="leakrate"', r"</testsuites>"),
    "sarif": (r'\{"\$schema": [^{]*\{"tool": \{"driver": \{"name": "leakrate"', r"\}\]\}"),
    "csv": (_CSV_OPENING, r'"'),
    "json": (r'\{\s*"format": 1,\s*"targeted": \{\s*"rate"', r"\}"),
}


def is_a_report(path: Path, form: str, *, redact: bool) -> bool:
    """A page that was written to be shared is never replaced by one that holds the leaks."""
    opening, ending = _ENDS.get(form) or _ENDS["redacted html" if redact else "full html"]
    with path.open("rb") as file:
        start = file.read(_BYTES_READ_AT_EACH_END).decode(errors="replace")
        file.seek(max(0, path.stat().st_size - _BYTES_READ_AT_EACH_END))
        end = file.read().decode(errors="replace")
    return bool(re.match(opening, start, re.DOTALL) and re.search(rf"{ending}\s*\Z", end))
