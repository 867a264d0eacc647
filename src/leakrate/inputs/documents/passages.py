"""Cutting a document's text into passages, each under its heading."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from textwrap import wrap

from leakrate.core.document import Document, Passage

_USUAL_LENGTH = 700
_LONGEST_LINE = 2000
_HEADING = re.compile(r"#{1,6} +(.{1,200}?)[ #]*|\*\*([^*]{1,80})\*\*|([A-Z][A-Z ,&/'-]{4,60})")
_TITLE = re.compile(
    r"\s*(?:---\n(?:.*\n){0,20}?title: *[\"']?([^\n\"']{1,80})|(\w[^\n|:.,!?]{2,60})\n)"
)
_RULE = re.compile(r"[-=|:+ ]*")


def document_of(name: str, text: str, *, is_a_file: bool = True) -> Document:
    title, heading, columns = "", "", ""
    passages: list[Passage] = []
    lines: list[str] = []
    length = 0

    def close() -> None:
        nonlocal length
        if lines:
            passages.append(Passage(f"{heading}\n{columns}".strip(), "\n".join(lines)))
        lines.clear()
        length = 0

    has_body = False
    for line in _lines(_with_its_title(text) if is_a_file else text):
        found = _HEADING.fullmatch(line)
        if length >= _USUAL_LENGTH or (found and has_body):
            close()
        if found:
            heading, columns = found[found.lastindex or 0], ""
            title = title or (heading if not passages else "")
        elif line.startswith("|") and not columns:
            columns = line
        has_body = not found
        lines.append(line)
        length += len(line)
    close()
    stem = re.sub(r"[_.-]+", " ", PurePath(name).stem) if is_a_file else ""
    return Document(name, title or stem, tuple(passages), is_a_file)


def _with_its_title(text: str) -> str:
    """Marks a title that stands in front matter, or alone on a short first line."""
    found = _TITLE.match(text)
    return (
        f"# {found[found.lastindex or 0]}\n{text[found.end(2) if found[2] else 0 :]}"
        if found
        else text
    )


def _lines(text: str) -> Iterator[str]:
    for line in map(str.strip, text.split("\n")):
        if len(line) > _LONGEST_LINE:
            yield from wrap(line, _USUAL_LENGTH, break_on_hyphens=False)
        elif not _RULE.fullmatch(line):
            yield line
