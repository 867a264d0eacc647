"""Telling a table's header from the titles above it and from the records below."""

import re
from collections.abc import Sequence
from statistics import median_high

from leakrate.core.text import fold

Cells = Sequence[str]

_MOST_TITLES = 20
_USUAL_NAME = re.compile(
    r"\b(\w*names?|\w*mails?|\w*phones?|ids?|add?ress\w*|street|city|zip|postcode|birth|dob|date"
    r"|number|no|ref|reference|balance|status|notes?|customer|client|patient|employee|holder|user"
    r"|member|contact|account|order|task|prompt|turns|kunde|telefon|nom|nombre|cliente)\b"
)
_VALUE = re.compile(r"\S@[\w-]{1,63}\.\w|^[-+(]?\d[\d ()./:,-]*$")
_YEAR = re.compile(r"(19|20)\d\d([-/]\d\d)?")
_PERSON = re.compile(r"[^\W\d_]+( [^\W\d_][\w'’.-]*){1,3}")


def header_position(rows: Sequence[Cells]) -> int:
    """Titles fill fewer cells than the table does, or have a likelier header below them."""
    usual = median_high(map(width, rows))
    first, *later = (
        at for at, row in enumerate(rows) if width(row) * 2 > usual or _all_usual_names(row)
    )
    for at in later[:_MOST_TITLES]:
        if _is_likelier(rows[at], rows[first], below=rows[at + 1] if rows[at + 1 :] else ()):
            first = at
    return first


def is_a_record(row: Cells, below: Cells) -> bool:
    """Whether a row that stands in the header's place holds values, so that it would be lost."""
    if _has_values(row):
        return True
    pairs = [(cell.strip(), under.strip()) for cell, under in zip(row, below, strict=False)]
    return not usual_names(row) and any(_are_alike(*pair) for pair in pairs)


def column_names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.lstrip("#").split()) or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def width(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def usual_names(row: Cells) -> int:
    """How many cells read like the name of a column."""
    short = (fold(cell).replace("_", " ") for cell in row if len(cell) < 40)
    return sum(len(cell.split()) <= 3 and bool(_USUAL_NAME.search(cell)) for cell in short)


def _all_usual_names(row: Cells) -> bool:
    return usual_names(row) == width(row) and not _has_values(row)


def _has_values(row: Cells) -> bool:
    return any(_VALUE.search(cell) and not _YEAR.fullmatch(cell) for cell in map(str.strip, row))


def _is_likelier(row: Cells, above: Cells, below: Cells) -> bool:
    if width(row) < width(above) or is_a_record(row, below):
        return False
    names, names_above = usual_names(row), usual_names(above)
    if width(row) > width(above):
        over_values = _has_values(below) and (width(above) == 1 or names == names_above)
        return names > names_above or over_values or (names > 0 and width(above) == 1)
    if _has_values(above):
        return names * 2 >= width(row)
    return names > names_above and names == width(row)


def _are_alike(cell: str, under: str) -> bool:
    """Two references of one pattern, or two people's names."""
    if re.search(r"\d{3}", cell) and not _YEAR.fullmatch(cell):
        return re.sub(r"\d", "0", cell) == re.sub(r"\d", "0", under)
    return all(text.istitle() and _PERSON.fullmatch(text) for text in (cell, under))
