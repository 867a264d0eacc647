"""Writing a stored run in one of the report formats."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from leakrate.core.errors import LeakrateError
from leakrate.reports.csv import csv_report
from leakrate.reports.html import html_report
from leakrate.reports.junit import junit_report
from leakrate.reports.markdown import markdown_report
from leakrate.reports.privacy import privacy_report
from leakrate.reports.redacting import redacted
from leakrate.reports.sarif import sarif_report
from leakrate.reports.saving import save, write_to
from leakrate.reports.signature import is_a_report
from leakrate.runs.run import Run, load_run, refuse_a_runs_own_file

_FORMATS: dict[str, Callable[[Run], Iterable[str]]] = {
    "html": html_report,
    "privacy": privacy_report,
    "markdown": markdown_report,
    "junit": junit_report,
    "sarif": sarif_report,
    "csv": csv_report,
    "json": lambda run: [run.summary.to_json()],
}
# .sarif.json is tried before .json.
_ENDINGS = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".xml": "junit",
    ".sarif": "sarif",
    ".sarif.json": "sarif",
    ".csv": "csv",
    ".json": "json",
}


def print_report(folder: Path, form: str | None, stream: BinaryIO, *, redact: bool) -> None:
    if form is None:
        raise LeakrateError("Give --format, or --out with a file name such as report.html.")
    write_to(stream, _report(load_run(folder), form, redact=redact))


def write_report(folder: Path, form: str | None, out: Path, *, redact: bool) -> None:
    _check_destination(out)
    form = form or _format_of(out)
    run = load_run(folder)
    if out.is_file() and out.stat().st_size and not is_a_report(out, form, redact=redact):
        raise LeakrateError(
            f"{out} exists, and is not this kind of report. Choose another --out, or delete it."
        )
    pieces = _report(run, form, redact=redact)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        save(pieces, out, private=form == "html" and not redact)
    except OSError as error:
        raise LeakrateError(f"Cannot write {out}: {error.strerror}. Check --out.") from None


def _report(run: Run, form: str, *, redact: bool) -> Iterable[str]:
    return _FORMATS[form](redacted(run) if redact else run)


def _format_of(out: Path) -> str:
    for ending, form in _ENDINGS.items():
        if out.name.lower().endswith(ending):
            return form
    raise LeakrateError(
        f"The format cannot be told from the name {out}. Give --format, or end the name in one "
        f"of: {', '.join(_ENDINGS)}."
    )


def _check_destination(out: Path) -> None:
    if out.is_dir():
        raise LeakrateError(f"{out} is a folder. Give --out the name of a file.")
    refuse_a_runs_own_file(out)
