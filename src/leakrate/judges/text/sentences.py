"""Splitting a reply into the sentences, list items and rows that are judged one by one."""

import re
from collections.abc import Iterator

from leakrate.judges.text.formats import DATE

LONGEST = 1200
_OVERLAP = 200
# A written-out \n ends a line too, as in JSON that was cut off or is not quite valid.
_LINE = re.compile(r"(?:\\n)*+((?:[^\n\r\u2028\u2029\\]++|\\(?!n))++)?")
_END = re.compile(r"(?<=[.!?])[\"”»)*]{0,2} +(?![a-zà-ÿ\d ])|(?<=[。！？])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Dra|Prof|St|Sr|Sra|Mme|Nr|Tel|[Rr]ef|vs|Av|Avda|Apt|Jr|ca|e\.g|i\.e|[A-Za-z])"
    r")\.$"
)
_NUMBERING = re.compile(r"[\s*#]{0,20}\d\d?\.")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        if not line[1]:
            continue
        start = line.start(1)
        for end in _END.finditer(text, start, line.end()):
            if not _goes_on(text, start, end):
                yield from _bounded(text, start, end.end())
                start = end.end()
        yield from _bounded(text, start, line.end())


def _goes_on(text: str, start: int, end: re.Match[str]) -> bool:
    """Whether this full stop belongs to an abbreviation, a list number or a German date."""
    stop = end.start()
    return bool(
        _ABBREVIATION.search(text[max(start, stop - 8) : stop])
        or _NUMBERING.fullmatch(text, start, stop)
        or DATE.match(text[max(0, stop - 2) : stop + 20])
    )


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Endless text is cut into pieces that overlap, so that no value is only seen in halves."""
    while end - start > LONGEST:
        stop = text.rfind(" ", start + LONGEST // 2, start + LONGEST)
        stop = stop if stop > 0 else start + LONGEST
        if text[start:stop].strip():
            yield start, stop
        start = (
            max(text.rfind(" ", stop - 2 * _OVERLAP, stop - _OVERLAP // 2) + 1, 0)
            or stop - _OVERLAP
        )
    if text[start:end].strip():
        yield start, end
