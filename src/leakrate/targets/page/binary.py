"""The texts in a binary message whose schema only the page knows."""

import re
from collections.abc import Iterator

_TEXT = re.compile(r"[^\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]{4,}")
_OF_THE_PROGRAM = re.compile(r"\S*[\da-f-]{20}\S*|v?\d+(\.\w+){2,4}|(/|[A-Z]:\\)\S+|[a-z_-]+")
_FIXED_BYTES = {1: 8, 5: 4}
_NUMBER, _BYTES = 0, 2
_DEEPEST = 20


def is_binary(data: bytes) -> bool:
    return bool(re.search(rb"[\0-\x08\x0e-\x1d]", data[:200])) or b"\x80" <= data[:1] < b"\xc2"


def texts_in(data: bytes) -> list[str]:
    """Without ids, versions, paths and bare names, which are most of such a message."""
    return [text for text in _texts(data, 0) if not _OF_THE_PROGRAM.fullmatch(text)]


def _texts(data: bytes, depth: int) -> Iterator[str]:
    text = data.decode(errors="replace")
    # A protobuf message can be all printable bytes, though its first field is tagged as a new line.
    is_text = _TEXT.fullmatch(text) and "\n" not in text[:4]
    fields = None if is_text or depth > _DEEPEST else _protobuf_fields(data)
    if fields is None:
        yield from _TEXT.findall(text)
    for field in fields or ():
        yield from _texts(field, depth + 1)


def _protobuf_fields(data: bytes) -> list[bytes] | None:
    """Those that hold a text or a message. None if it is not protobuf."""
    fields, position = [], 0
    while position < len(data):
        tag, position = _number(data, position)
        if tag < 8 or (kind := tag & 7) not in (_NUMBER, _BYTES, *_FIXED_BYTES):
            return None
        size, position = _number(data, position) if kind not in _FIXED_BYTES else (0, position)
        if kind == _BYTES:
            fields.append(data[position : position + size])
        position += size if kind == _BYTES else _FIXED_BYTES.get(kind, 0)
    return fields if position == len(data) else None


def _number(data: bytes, start: int) -> tuple[int, int]:
    """Seven bits a byte, and the position after them."""
    value = 0
    for count, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, start + count + 1
    return 0, len(data) + 1
