"""JSON or XML in an answer, which is read by its keys like an envelope."""

import re
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from leakrate.core.envelope import DECODER, TooComplex, flatten
from leakrate.wire.framing import as_json

_OPENS_A_BLOCK = re.compile(r'(?m)^(?:\[\s{0,20})?\{\s{0,20}"')
_MOST_BLOCKS = 20
# It starts at its root, so it can declare no entity.
_XML = re.compile(r"\s*(?:```\w*\s*)?(?:<\?xml[^<>]*>\s*)?(<[A-Za-z].*>)\s*(?:```\s*)?", re.DOTALL)


def answer_as_envelope(answer: str) -> dict[str, str] | None:
    value = as_json(answer)
    return _flattened(value) if isinstance(value, dict | list) else None


def json_in_answer(answer: str) -> dict[str, str] | None:
    """Objects on lines of their own, as a pasted tool result is."""
    values, end = [], 0
    for opening in islice(_OPENS_A_BLOCK.finditer(answer), _MOST_BLOCKS):
        if opening.start() < end:
            continue
        try:
            value, stop = DECODER.raw_decode(answer, opening.start())
        except (ValueError, RecursionError):
            continue
        values.append(value)
        end = stop
    return _flattened(values) if values else None


def xml_as_envelope(answer: str) -> dict[str, str] | None:
    if not (found := _XML.fullmatch(answer)):
        return None
    try:
        root = fromstring(found[1])
        return _flattened({root.tag: _as_value(root)}) if len(root) else None
    except (ParseError, ValueError, RecursionError):
        return None


def _as_value(element: Element) -> Any:
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(child.tag.rpartition("}")[2], []).append(_as_value(child))
    fields = {tag: each if len(each) > 1 else each[0] for tag, each in children.items()}
    return element.attrib | fields if fields else (element.text or "").strip()


def _flattened(value: Any) -> dict[str, str] | None:
    try:
        return flatten(value, "shown")
    except TooComplex:
        return None
