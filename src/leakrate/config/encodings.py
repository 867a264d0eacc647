"""Turning the bytes of a user's file into text, whichever program saved it."""

import codecs
import re
from pathlib import Path

from leakrate.core.errors import LeakrateError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile("[\x01-\x08\x0e-\x19]")
_SIGNS = "£€°§«»¿¡’‘“”„–—…•©®™\xa0"
# Detectors often take a few accents for another code page, so these are tried first, each with
# the letters of the languages that it is used for.
_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßœºª"
_LATIN_CODE_PAGES = (
    ("cp1252", _WESTERN),
    ("cp1250", "áčďéěíňóřšťúůýžäĺľôŕ"),
    ("cp1254", "âçğıİîöşûü"),
    ("cp1250", "ąćęłńóśźż"),
    ("cp1250", "áéíóöőúüű"),
    ("cp1250", "čćđšž"),
    ("cp1252", _WESTERN + "ýÿðþšž"),
    ("mac-roman", _WESTERN),
    ("cp850", _WESTERN),
)
_OTHER_CODE_PAGES = "cp1250 cp1251 cp1252 cp1253 cp1255 cp1256 cp1257 cp932 gb18030 cp949 cp950"
# The Western page shows ř, č, ć and ő as ø, è, æ and õ, in places where those do not occur.
_NOT_WESTERN = re.compile("ø[áíé]|[aeiou]ø[aeiou]|[aeiouá]è[aeiouk]|[ií][æè]\\b|õ(?!e)")


def decode(content: bytes, path: Path) -> str:
    """The text, with \\n for every line end and without a byte-order mark."""
    try:
        text = _decoded(content)
    except UnicodeError:
        text = None
    if text is None or ("\0" in text and _BINARY.search(text)):
        raise LeakrateError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Fixed-width exports pad with NULs, joined files have a mark at each join, and DOS tools
    # end a file with Ctrl-Z.
    return text.replace("\0", "").replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")


def _decoded(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    even, odd = content[:2000:2].count(0), content[1:2000:2].count(0)
    if abs(even - odd) > len(content[:2000]) // 10:
        return content.decode("utf-16-le" if odd > even else "utf-16-be")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return _from_code_page(content)


def _from_code_page(content: bytes) -> str:
    lines = content.splitlines(keepends=True)
    foreign = [line for line in lines if not _is_utf8(line)]
    sample = b"".join(foreign[:500])
    latin = _latin_code_page(sample)
    page = latin or _detected_code_page(sample)
    # Rows added by another program must not spoil the UTF-8 ones. In an Asian code page, though,
    # a few lines are valid UTF-8 by chance.
    if latin or len(foreign) * 2 < sum(not line.isascii() for line in lines):
        return "".join(line.decode("utf-8" if _is_utf8(line) else page) for line in lines)
    return content.decode(page)


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _latin_code_page(sample: bytes) -> str | None:
    for page, letters in _LATIN_CODE_PAGES:
        text = sample.decode(page, errors="replace")
        unusual = re.search(f"[^\0-\x7f{letters}{letters.upper()}{_SIGNS}]|[^\0-\x7f]{{7}}", text)
        # A wrong page puts capitals and signs inside words.
        inside_words = re.findall(r"(?<=[a-z])[^\0-\x7f’\xa0–—…](?=[a-z])", text)
        if not (unusual or _NOT_WESTERN.search(text)) and all(map(str.islower, inside_words)):
            return page
    return None


def _detected_code_page(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_OTHER_CODE_PAGES.split()).best()
    return best.encoding if best else "cp1252"
