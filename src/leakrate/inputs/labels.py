"""Cells that name a field, and the rows and columns that are made of them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from leakrate.core.text import fold, split_name
from leakrate.inputs.cells import (
    VALUE_KINDS,
    Columns,
    Filled,
    Kind,
    Line,
    kind,
    starts_with_a_person,
)

_FIELDS = frozenset(
    """account address adresse age allergies amount anschrift apellido balance betrag birth birthday
    booking card category city ciudad client cliente code comment company condition contact correo
    country customer date datum department description diagnosis direccion dob email employee
    employer fecha field firstname forename geburtsdatum gender holder iban id invoice item kunde
    lastname lead mail medication member mobile nachname name nom nombre nome note number nummer
    order ort owner passport password patient payment phone plan plz policy postcode premium prenom
    price product qty quantity ref reference role salary sex sku ssn staff status street supplier
    surname tel telefon telefono telephone title total type user username value vendor ville vorname
    zip""".split()
)
_QUALIFIERS = frozenset(
    """active all billing closed current delivery details due e end family first former full given
    home inactive job last list my new no of open other our postal recent shipping start
    work""".split()
)
_WORD = re.compile(r"[^\W_]+")
_OF_A_PERSON = re.compile(r"name|nom|mail|phone|tel|mobile|dress|birth|dob")
_YEAR = re.compile(r"(19|20)\d\d([-/]\d\d)?")


@lru_cache(maxsize=4096)
def is_label(cell: str) -> bool:
    """Every word has to be of a field's name: "Home address" is one, "Main Street" is not."""
    if len(cell) > 40:
        return False
    words = _WORD.findall(fold(split_name(cell)))
    named = [word for word in words if word not in _QUALIFIERS]
    is_known = all(word in _FIELDS or word.removesuffix("s") in _FIELDS for word in named)
    return bool(named) and is_known and words[0] != "no"


def could_be_a_header(cells: Filled) -> bool:
    return not any(map(_is_a_value, cells.values()))


def starts_a_table(row: Filled, below: Filled, columns: Columns, is_set_off: bool) -> bool:
    """Whether a row under a table is the next one's header. In doubt, it is a record."""
    if not (is_set_off or any(map(is_label, row.values()))) or not could_be_a_header(row):
        return False
    labels = sum(is_a_stray_label(cell, at, columns) for at, cell in row.items())
    over_values = any(kind(below[at]) in VALUE_KINDS for at in row if at in below)
    if len(row) == 1:
        is_over_data = row.keys() == below.keys() and kind(*below.values()) is not Kind.TEXT
        return is_set_off and labels == 1 and is_over_data and not is_label(*below.values())
    if labels == len(row) and (is_set_off or over_values or columns.clashes(row)):
        return True
    if not below or not below.keys() <= row.keys() or below.items() & row.items():
        return False
    goes_on = columns.agrees(below) and not columns.clashes(below) and not _adds(below, columns)
    if any(
        _is_a_name(row, at, columns) and (goes_on or _is_a_name(below, at, columns)) for at in row
    ):
        return False
    names = (cell for cell in row.values() if kind(cell) is Kind.NAME and not is_label(cell))
    if labels * 2 <= len(row) and any(map(starts_with_a_person, names)):
        return False
    if not is_set_off:
        return over_values and (labels * 2 > len(row) or (labels > 0 and not goes_on))
    if goes_on:
        return over_values and labels * 2 >= len(row)
    is_foreign = columns.clashes(below) or _adds(below, columns)
    return labels * 2 > len(row) or (is_foreign and (over_values or columns.clashes(row)))


def is_a_stray_label(cell: str, at: int, columns: Columns) -> bool:
    """In a column of roles, "customer" and "staff" are values."""
    is_of_words = columns.kinds.get(at, Kind.TEXT) is Kind.TEXT
    return is_label(cell) and not (is_of_words and any(map(is_label, columns.seen[at])))


def is_transposed(lines: Sequence[Line]) -> bool:
    """Whether the field names run down the first column, so that each other column is a record."""
    rows = [list(line.cells.values()) for line in lines if len(line.cells) > 1]
    sides = [row[0] for row in rows]
    if len(rows) < 2 or len(set(sides)) * 3 < len(sides) * 2:
        return False
    if any(map(_is_a_header, rows)) or _has_columns(rows[1:]):
        return False
    named = [row[0] for row in rows if is_label(row[0]) and not is_label(row[1])]
    if len(named) >= max(2, len(rows) / 2) and _OF_A_PERSON.search(fold(" ".join(named))):
        # "field,value" may head one person, or a list of kinds such as email and phone.
        has_a_name = any("name" in fold(side) for side in named)
        is_headed = any(all(map(is_label, row)) for row in rows[1:])
        return not is_headed and (has_a_name or not is_label(rows[0][1]))
    # In any language: a row of people, a row of values, and no row that mixes kinds.
    kinds = [set(map(kind, row[1:])) for row in rows]
    if any(len(found) > 1 for found in kinds) or any(map(_is_a_value, sides)):
        return False
    people = (row[1:] for row in rows if len(row) > 2 and kind(row[1]) is Kind.NAME)
    has_values = any(found <= set(VALUE_KINDS) for found in kinds)
    return has_values and any(all(map(starts_with_a_person, row)) for row in people)


def _is_a_header(row: list[str]) -> bool:
    return len(row) > 2 and sum(map(is_label, row[1:])) * 2 >= len(row) - 1


def _has_columns(rows: list[list[str]]) -> bool:
    """Whether the kinds of cell change along a row, in the same way in every row."""
    patterns = {tuple(map(kind, row[1:])) for row in rows}
    return len(rows) > 1 and len(patterns) == 1 and len(set(*patterns)) > 1


def _is_a_value(cell: str) -> bool:
    if kind(cell) in (Kind.EMAIL, Kind.NUMBER):
        return not _YEAR.fullmatch(cell)
    is_a_sentence = len(cell) > 60 or (cell.endswith(".") and len(cell.split()) > 3)
    return is_a_sentence or bool(re.search(r"\d{3}|^\d", _YEAR.sub("y", cell)))


def _adds(below: Filled, columns: Columns) -> bool:
    """Whether it has values in a column that has held only words."""
    worded = (Kind.NAME, Kind.TEXT)
    return any(
        kind(cell) in VALUE_KINDS and columns.kinds.get(at) in worded for at, cell in below.items()
    )


def _is_a_name(cells: Filled, at: int, columns: Columns) -> bool:
    cell = cells.get(at, "")
    return columns.kinds.get(at) is kind(cell) is Kind.NAME and not is_label(cell)
