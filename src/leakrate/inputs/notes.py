"""Telling the titles and footers around a table from records that have few cells."""

import re
from collections.abc import Iterator, Sequence

from leakrate.core.text import fold
from leakrate.inputs.cells import VALUE_KINDS, Columns, Kind, Line, kind, starts_with_a_person
from leakrate.inputs.labels import is_a_stray_label, is_label

MOST_NOTE_CELLS = 3
_MOST_UNMARKED_LINES = 4
_DONE = (
    r"(generated|exported|printed|created|prepared|produced|downloaded|extracted|updated|run"
    r"|approved|checked|filtered|sorted|powered|erstellt|gedruckt|exportiert|genere|exporte"
    r"|imprime|generado|exportado)"
)
_CAPTION = re.compile(rf"[^:]{{1,40}}:|(\w+ )?{_DONE} (by|on|at|von|am|par|le|por|el)")
_OF_THE_DOCUMENT = re.compile(
    rf"^(\w+ )?{_DONE}($|:| (by|on|at|from|with|von|am|par|le|por|el)\b| \d)|©|^\(c\)|^[-=*_#]{{2}}"
    r"|^[#*] |\b(copyright|confidential|confidentiel|confidencial|vertraulich|rights reserved"
    r"|report|bericht|informe|internal use|end of"
    r"|(page|seite|pagina) \d+|\d+ (rows?|records?|results?))\b"
)
_KEY_AND_VALUE = re.compile(r"[^\W\d][\w ]{0,30}: ")
_COMPANY = re.compile(r"\s(ltd|limited|inc|llc|llp|plc|corp|corporation|gmbh|ag|s\.a|b\.v)\.?$")
_OF_FIRMS = re.compile(r"compan|firm|organi|account|employer|supplier|vendor")
_CONTACT = re.compile(r"www\.|://|\s\S+@|\s\d{3}")
_FEWEST_WORDS_OF_PROSE = 4


def is_a_note(line: Line, columns: Columns) -> bool:
    """Whether it speaks of the table, in a way that the table's own cells do not."""
    (at, cell), *others = line.cells.items()
    if len(others) >= MOST_NOTE_CELLS or at > columns.first or cell in columns.seen[at]:
        return False
    if kind(cell) in (Kind.EMAIL, Kind.NUMBER) or columns.most_words[at] > 6:
        return False
    if _CAPTION.fullmatch(fold(cell)):
        return True
    if others:
        is_odd = len(line.cells) < columns.usual_width or columns.clashes(line.cells)
        if not is_odd or columns.agrees(dict(others)):
            return False
        return speaks_of_the_document(cell) or _is_prose(line, columns)
    if speaks_of_the_document(cell) or (is_label(cell) and " " in cell):
        return True
    is_keyed = _KEY_AND_VALUE.match(cell) and not any(": " in seen for seen in columns.seen[at])
    # The publisher's web site, phone number or address.
    is_contact = _CONTACT.search(cell) and _holds_only_words(columns, at)
    return bool(is_keyed or is_contact or _is_prose(line, columns)) and not starts_with_a_person(
        cell
    )


def speaks_of_the_document(cell: str) -> bool:
    # What stands in brackets may be a remark on a person.
    text = re.sub(r"(?<=\w) \(.*", "", fold(cell[:300]))
    return bool(_CAPTION.fullmatch(text) or _OF_THE_DOCUMENT.search(text))


def is_sparse(line: Line, columns: Columns) -> bool:
    """Whether it has too little to be told from a note without a look at the rows around it."""
    if len(line.cells) == 1:
        return True
    is_short = len(line.cells) <= MOST_NOTE_CELLS and len(line.cells) < columns.usual_width
    return is_short and not columns.agrees(line.cells)


def records_among(lines: Sequence[Line], columns: Columns, *, then: str) -> Iterator[Line]:
    """The records among notes and sparse rows, before more "records", a "table" or the "end"."""
    blocks: list[list[Line]] = []
    for line in lines:
        if line.is_set_off or not blocks:
            blocks.append([])
        blocks[-1].append(line)
    in_footer = False
    for block in blocks:
        rest = [line for line in block if not is_a_note(line, columns)]
        notes = len(block) - len(rest)
        # A long list with a remark in it is no footer.
        is_short = len(rest) <= notes + _MOST_UNMARKED_LINES
        in_footer = then != "records" and is_short and (in_footer or notes > 0)
        is_title = then == "table" and is_short and block is blocks[-1]
        for line in rest:
            signs_off = in_footer and notes > 1 and line is block[-1]
            if _is_a_record(line, columns, in_footer or is_title, signs_off):
                yield line


def _is_a_record(line: Line, columns: Columns, is_in_margin: bool, signs_off: bool) -> bool:
    cell, at = line.first, min(line.cells)
    if kind(cell) in VALUE_KINDS and columns.agrees(line.cells):
        return True
    if len(line.cells) == 1 and at in columns.kinds and is_a_stray_label(cell, at, columns):
        return columns.usual_width == 1 and not is_in_margin
    if at in columns.header and at != columns.first:
        return True
    if _COMPANY.search(fold(cell)) and _holds_no_firms(columns, at):
        return not (is_in_margin or line.is_set_off) or len(line.cells) > 1
    if is_in_margin:
        # Firms that are named after people end footers too.
        return not signs_off and any(map(starts_with_a_person, line.cells.values()))
    if len(line.cells) > 1 or kind(cell) in VALUE_KINDS:
        return True
    if at not in columns.header:
        return kind(cell) is Kind.NAME
    is_a_heading = line.is_set_off and columns.kinds.get(at) in VALUE_KINDS
    return not is_a_heading or starts_with_a_person(cell)


def _holds_only_words(columns: Columns, at: int) -> bool:
    seen = columns.seen[at]
    return bool(seen) and not any(re.search(r"[\d@]|\.\w", cell) for cell in seen)


def _holds_no_firms(columns: Columns, at: int) -> bool:
    seen = columns.seen[at]
    if columns.kinds.get(at) in VALUE_KINDS:
        return True
    if _OF_FIRMS.search(fold(columns.header.get(at, ""))):
        return False
    is_of_people = sum(map(starts_with_a_person, seen)) * 2 > len(seen)
    return is_of_people and not any(_COMPANY.search(fold(cell)) for cell in seen)


def _is_prose(line: Line, columns: Columns) -> bool:
    at, words = min(line.cells), line.first.split()
    is_long = len(words) >= max(_FEWEST_WORDS_OF_PROSE, columns.most_words[at] + 2)
    if not is_long or kind(line.first) is Kind.NAME:
        return False
    is_of_short_cells = at in columns.kinds and columns.most_words[at] <= 2
    is_out_of_place = columns.kinds.get(at, Kind.TEXT) is not Kind.TEXT or (
        is_of_short_cells and (columns.usual_width > 1 or line.first.endswith("."))
    )
    is_a_sentence = sum(map(str.islower, words)) * 2 > len(words)
    return is_out_of_place and is_a_sentence and not starts_with_a_person(line.first)
