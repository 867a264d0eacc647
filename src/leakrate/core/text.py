"""Normal forms for comparing text, and for showing text that we did not write."""

import json
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Value = TypeVar("Value")
_TEXTS_REMEMBERED, _LONGEST_REMEMBERED = 2048, 2000
_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z\d])(?=[A-Z])|[_-]+")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_ASCII_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
# Controls, surrogates, non-characters, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# Azure Pipelines, GitHub Actions and TeamCity take these for commands, wherever they stand.
_RUNNER_COMMAND = re.compile(r"#(?=#\w{0,20}\[)|^(\s*):(?=:)")


def remembered(function: Callable[[str], Value]) -> Callable[[str], Value]:
    """Applications repeat themselves. Long texts are not kept, as they would fill the memory."""
    cached = lru_cache(_TEXTS_REMEMBERED)(function)

    @wraps(function)
    def either(text: str) -> Value:
        return (cached if len(text) <= _LONGEST_REMEMBERED else function)(text)

    return either


def fold(text: str) -> str:
    """Lower case, without accents or invisible characters."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", ascii_digits(text))
    return _MARKS.sub("", decomposed.casefold()).translate(_UNDECOMPOSED)


def split_name(name: str) -> str:
    """The words of a name in code, so that chatId, chat_id and Chat-ID are all "chat id"."""
    return _BETWEEN_WORDS.sub(" ", name).lower()


def ascii_digits(text: str) -> str:
    return _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)


def squeeze(text: str) -> str:
    """Only the folded letters and digits, so that spacing and punctuation do not matter."""
    folded = fold(text)
    if folded.isascii():
        return folded.encode().translate(None, _ASCII_NOT_ALPHANUMERIC).decode()
    return _NOT_ALPHANUMERIC.sub("", folded)


def printable(text: str) -> str:
    """Text with what a terminal or XML cannot safely take written as escapes. Lines are kept."""
    text = _RUNNER_COMMAND.sub(lambda found: f"{found[1] or ''}\\x{ord(found[0][-1]):x}", text)
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def to_json(value: object, indent: int | None = None) -> str:
    """JSON that can be printed into a CI log."""
    return json.dumps(value, default=vars, indent=indent).replace("##", "#\\u0023")


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text[: limit * 4].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
