"""Users' files: reading text however it was saved, and writing the files that they ask for."""

import hashlib
import io
from pathlib import Path
from typing import NamedTuple

from leakrate.core.errors import LeakrateError

MEGABYTE = 1024 * 1024
# Unicode and what Windows saves. Offered rarer ones too, the detector misreads Western names.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1250 cp1251 "
    "cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5"
).split()


class Decoded(NamedTuple):
    text: str
    """With \\n for every line end, and without byte-order marks."""
    encoding: str | None
    """Its name, unless it is a Unicode one."""


def read_bytes(path: Path, limit: int) -> bytes:
    content = io.BytesIO()
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            # In pieces, since a read reserves all that it asks for and a pipe has no size.
            while not too_large and (piece := file.read(MEGABYTE)):
                content.write(piece)
                too_large = content.tell() > limit
    except (FileNotFoundError, ValueError):
        raise LeakrateError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise LeakrateError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if too_large:
        raise LeakrateError(
            f"{path} is over the limit of {limit // MEGABYTE} MB for this kind of file. "
            "Use a smaller one."
        )
    return content.getvalue()


def decode(content: bytes, path: Path) -> Decoded:
    import chardet

    encoding = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    unreadable = LeakrateError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    if encoding is None:
        raise unreadable
    try:
        text = content.decode(encoding)
    except UnicodeError:
        raise unreadable from None
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Fixed-width exports pad with NULs, joined files have a mark at each join, and DOS tools
    # end a file with Ctrl-Z.
    text = text.replace("\0", "").replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")
    is_unicode = text.isascii() or encoding.lower().startswith("utf")
    return Decoded(text, None if is_unicode else encoding)


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path).text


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
