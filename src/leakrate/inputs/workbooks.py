"""The tables on a workbook's sheets."""

import io
import zipfile
import zlib
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from xml.parsers.expat import ExpatError

from leakrate.config.files import MEGABYTE
from leakrate.core.errors import LeakrateError
from leakrate.inputs.extents import SHEET_START, Extent
from leakrate.inputs.headers import Cells, usual_names, width
from leakrate.inputs.tables import ROWS_SAMPLED, Rows, TableReader

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_CELLS = 30_000_000
# The reader takes 32 bytes for every cell up to the farthest, be it empty or not.
_MOST_CELLS_IF_NEARLY_EMPTY = 1_000_000
_NEARLY_EMPTY = 0.01
_DIGITS_KEPT = 15


def workbook_tables(content: bytes, path: Path, read_table: TableReader) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _refuse_too_large(zipfile.ZipFile(io.BytesIO(content)), path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = (
                [cell if isinstance(cell, str) else _as_text(cell) for cell in row]
                for row in sheet.to_python(skip_empty_area=False)
            )
            start: list[Cells] = list(islice(rows, ROWS_SAMPLED))
            if len(book.sheet_names) == 1 or not _is_notes(start):
                yield from read_table(chain(start, rows), path, f"{name} row")
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        ExpatError,
        ValueError,
        LookupError,
    ):
        raise LeakrateError(
            f"{path} is not a workbook that can be read. Save it as xlsx without a password, "
            "or as CSV."
        ) from None


def _refuse_too_large(archive: zipfile.ZipFile, path: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise LeakrateError(
            f"{path} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB. Save it as CSV."
        )
    for member in archive.infolist():
        with archive.open(member) as file:
            if SHEET_START.search(file.read(4096)):
                file.seek(0)
                _refuse_far_cells(Extent(file), path)


def _refuse_far_cells(extent: Extent, path: Path) -> None:
    cells = extent.rows * extent.columns
    is_nearly_empty = extent.filled < cells * _NEARLY_EMPTY
    limit = _MOST_CELLS_IF_NEARLY_EMPTY if is_nearly_empty else MAX_CELLS
    if cells > limit:
        raise LeakrateError(
            f"{path} has a {'nearly empty ' * is_nearly_empty}sheet that spans over {limit:,} "
            f"cells, as far as row {extent.rows:,} and column {extent.columns:,}. Delete any stray "
            "cells beyond the table, or save it as CSV."
        )


def _is_notes(rows: list[Cells]) -> bool:
    """A few lines of prose beside the sheets with tables."""
    first = next(filter(width, rows), ())
    is_a_table = any(width(row) > 1 or usual_names(row) for row in rows)
    return len("".join(first).split()) > 2 and not is_a_table


def _as_text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 10**_DIGITS_KEPT:
            return str(int(value))
        rounded = f"{value:.{_DIGITS_KEPT}G}"
        # A longer number that has only zeros after those digits has lost its real ones.
        is_exact = "E+" in rounded and float(rounded) != value
        return str(int(value)) if is_exact else rounded
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)
