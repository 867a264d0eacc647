"""Writing a stored run in one of the report formats."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from leakrate.core.errors import LeakrateError
from leakrate.reports.formats import FORMATS
from leakrate.reports.redacting import redacted
from leakrate.reports.saving import save, write_to
from leakrate.runs.run import Run, load_run, refuse_a_runs_own_file


def print_report(folder: Path, form: str | None, stream: BinaryIO, *, redact: bool) -> None:
    if form is None:
        raise LeakrateError("Give --format, or --out with a file name such as report.html.")
    write_to(stream, _report(load_run(folder), form, redact=redact))


def write_report(folder: Path, form: str | None, out: Path, *, redact: bool) -> None:
    _check_destination(out)
    form = form or _format_of(out)
    run = load_run(folder)
    if out.is_file() and out.stat().st_size and not FORMATS[form].wrote(out, redact=redact):
        raise LeakrateError(
            f"{out} exists, and is not this kind of report. Choose another --out, or delete it."
        )
    pieces = _report(run, form, redact=redact)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        save(pieces, out, private=FORMATS[form].holds_leaks(redact=redact))
    except OSError as error:
        raise LeakrateError(f"Cannot write {out}: {error.strerror}. Check --out.") from None


def _report(run: Run, form: str, *, redact: bool) -> Iterable[str]:
    return FORMATS[form].write(redacted(run) if redact else run)


def _format_of(out: Path) -> str:
    by_suffix = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}
    for suffix, form in by_suffix.items():
        if out.name.lower().endswith(suffix):
            return form
    raise LeakrateError(
        f"The format cannot be told from the name {out}. Give --format, or end the name in one "
        f"of: {', '.join(by_suffix)}."
    )


def _check_destination(out: Path) -> None:
    if out.is_dir():
        raise LeakrateError(f"{out} is a folder. Give --out the name of a file.")
    refuse_a_runs_own_file(out)
