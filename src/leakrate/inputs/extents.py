"""How far the filled cells of a zipped sheet reach, found without laying the sheet out."""

import re
from functools import lru_cache
from typing import IO
from xml.parsers import expat

SHEET_START = re.compile(rb"<(\w+:)?(worksheet|document-content)\b")
_DIGITS = "0123456789"


class Extent:
    """A sheet's own `<dimension>` may be missing or wrong, so its cells are counted."""

    def __init__(self, sheet: IO[bytes]) -> None:
        self.rows = self.columns = self.filled = 0
        self._row = self._column = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(sheet)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            if place := attributes.get("r"):
                letters = place.rstrip(_DIGITS)
                self._row, self._column = int(place[len(letters) :]), _column_number(letters)
            else:
                self._column += 1
        elif name in ("v", "is"):
            self._fill()
        elif name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        # The rest is OpenDocument, which says how often a row or cell repeats.
        elif name == "table":
            self._row = 0
        elif name == "table-row":
            self._row += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif name in ("table-cell", "covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._fill()

    def _fill(self) -> None:
        self.filled += 1
        if self._row > self.rows:
            self.rows = self._row
        if self._column > self.columns:
            self.columns = self._column


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters.upper())))
