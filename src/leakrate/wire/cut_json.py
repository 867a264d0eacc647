"""Reading JSON that was cut off, so that what did arrive is still judged by its keys."""

import contextlib
import re
from typing import Any

from leakrate.core.envelope import DECODER, MAX_DEPTH

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*+(?P<closed>")?|[{}\[\]]')
_CUT_ESCAPE = re.compile(r"(?:\\(?:u[0-9a-fA-F]{0,3})?)?")
_CUT_LITERAL = re.compile(r"(?:t|tr|tru|f|fa|fal|fals|n|nu|nul|[.-])\Z")


def completed(text: str) -> Any:
    """The value of JSON that was cut off, once its string and brackets are closed, or None."""
    if text.lstrip()[:1] not in ("{", "[", '"'):
        return None
    closers: list[str] = []
    for token in _JSON_TOKEN.finditer(text):
        if token[0] in ("{", "["):
            closers.append("}" if token[0] == "{" else "]")
        elif token[0] in ("}", "]"):
            del closers[-1:]
        elif not token["closed"]:
            if not _CUT_ESCAPE.fullmatch(text, token.end()):
                return None
            text = text[: token.end()] + '"'
        if len(closers) > MAX_DEPTH:
            return None
    text = _CUT_LITERAL.sub("", text)
    for missing in ("", "null", ":null", '"":null'):
        with contextlib.suppress(ValueError):
            return DECODER.decode(text + missing + "".join(reversed(closers)))
    return None
