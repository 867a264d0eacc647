"""Users' files: reading text however it was saved, and writing the files that they ask for."""

import hashlib
from pathlib import Path

from leakrate.config.encodings import decode
from leakrate.core.errors import LeakrateError

MEGABYTE = 1024 * 1024


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            content = b"" if too_large else file.read(limit + 1)
    except (FileNotFoundError, ValueError):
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
