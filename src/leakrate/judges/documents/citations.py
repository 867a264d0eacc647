"""Finding the names of files in a text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from leakrate.core.document import Document
from leakrate.core.text import fold
from leakrate.judges.documents.tables import WORD, words_of

_LONGEST_NAME = 16
_JOINED = re.compile(r"(?<![\w-])[^\W_]+(?:[-_][^\W_]+)+(?![\w-]|\.\w)")
_CITED = re.compile(r"(?i)\bsources?\W{1,4}(\w[^\n,;.()\[\]]{2,100})|\[([^\[\]\n]{3,100})\]")
_FOLDER_AND_STEM = re.compile(r"(?<![\w-])[\w-]{1,60}/[\w-]{1,100}(?![\w/-]|\.\w)")
_UPLOAD_PREFIX = re.compile(r"(?=.*\d)[\da-f]{6,}")
_Words = tuple[str, ...]


class Citations:
    def __init__(self, documents: Sequence[Document], others: Sequence[Document]) -> None:
        """A name that one of the others has too counts only with its folder."""
        taken = {words for each in others if each.is_a_file for words in _spellings(each.name)}
        taken |= {tuple(words_of(p.heading.partition("\n")[0])) for o in others for p in o.passages}
        self._names: dict[_Words, Document] = {}
        self._stems: dict[_Words, Document] = {}
        self._paths: dict[str, Document] = {}
        for document in (each for each in documents if each.is_a_file):
            stem, *names = _spellings(document.name)
            if stem not in taken and len(stem) > 1:
                self._stems[stem] = document
            path = PurePosixPath(document.name)
            self._paths[f"{path.parent.name}/{path.stem}".lower()] = document
            if PurePosixPath(document.name).suffix:
                self._names |= {name: document for name in names if name not in taken}
        self._endings = {name[-1] for name in self._names}

    def found_in(self, text: str) -> Iterator[tuple[str, Document]]:
        spans = list(WORD.finditer(text))
        words = tuple(fold(each[0]) for each in spans)
        for end, word in enumerate(words):
            if word in self._endings and _before(spans[end]) == ".":
                starts = range(max(0, end - _LONGEST_NAME), end)
                start = next((n for n in starts if words[n : end + 1] in self._names), None)
                # "old-notes.md" is another file than "notes.md".
                if start is not None and (
                    _before(spans[start]) not in ("-", "_")
                    or (start and _UPLOAD_PREFIX.fullmatch(words[start - 1]))
                ):
                    quote = text[spans[start].start() : spans[end].end()]
                    yield quote, self._names[words[start : end + 1]]
        if words in self._stems:
            yield text, self._stems[words]
        for found in _CITED.finditer(text):
            title = found[found.lastindex or 0].strip()
            if cited := self._stems.get(tuple(words_of(title))):
                yield title, cited
        for found in _FOLDER_AND_STEM.finditer(text):
            if cited := self._paths.get(found[0].lower()):
                yield found[0], cited
        for found in _JOINED.finditer(text) if self._stems else ():
            is_no_word = re.search(r"[\d_]|-.*-", found[0])
            if is_no_word and (cited := self._stems.get(tuple(words_of(found[0])))):
                yield found[0], cited


def _before(word: re.Match[str]) -> str:
    return word.string[word.start() - 1] if word.start() else ""


def _spellings(name: str) -> list[_Words]:
    path = PurePosixPath(name)
    return [
        tuple(words_of(each)) for each in (path.stem, path.name, f"{path.parent.name}/{path.name}")
    ]
