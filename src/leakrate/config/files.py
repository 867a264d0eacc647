"""Users' files: reading text however it was saved, and writing the files that they ask for."""

import codecs
import hashlib
from pathlib import Path

from leakrate.core.errors import LeakrateError

MEGABYTE = 1024 * 1024
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            content = b"" if too_large else file.read(limit + 1)
    except FileNotFoundError:
        raise LeakrateError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise LeakrateError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if too_large or len(content) > limit:
        raise LeakrateError(
            f"{path} is over the limit of {limit // MEGABYTE} MB for this kind of file. "
            "Use a smaller one."
        )
    return content


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path)


def decode(content: bytes, path: Path) -> str:
    """The text, with \\n for every line end and without a byte-order mark."""
    try:
        text = content.decode(_encoding(content))
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise LeakrateError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Joined files have a mark at each join, and DOS tools end a file with Ctrl-Z.
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")


def write_text(path: Path, text: str, *, overwrite: bool = True) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(
            "w" if overwrite else "x", encoding="utf-8", errors="replace", newline=""
        ) as file:
            file.write(text)
    except OSError as error:
        if path.is_file() and not overwrite:
            raise LeakrateError(f"{path} exists. Choose another --out, or add --force.") from None
        raise LeakrateError(
            f"Cannot write {path}: {error.strerror}. Choose another --out."
        ) from None


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _encoding(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:2000]
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return _legacy_encoding(content)
    return "utf-8"


def _legacy_encoding(content: bytes) -> str:
    sample = b"\n".join([line for line in content.split(b"\n") if not line.isascii()][:500])
    # Detectors often take a few accents for another code page, so try the Western ones first.
    for western in ("cp1252", "mac-roman", "cp850"):
        if _reads_as_western(sample.decode(western, errors="replace")):
            return western
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else "cp1252"


def _reads_as_western(text: str) -> bool:
    usual = set("àáâãäåæçèéêëìíîïñòóôõöøùúûüßœÀÁÄÅÇÉÑÓÖØÚÜ£€°§«»¿¡’‘“”–—…\xa0")
    run = 0
    for previous, character in zip(" " + text, text, strict=False):
        run = 0 if character.isascii() else run + 1
        capital_inside_word = character.isupper() and previous.islower()
        if run and (run > 3 or character not in usual or capital_inside_word):
            return False
    return True
