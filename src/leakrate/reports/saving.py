"""Writing a report piece by piece, so that a failure leaves the earlier file as it was."""

import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from leakrate.runs.lines import private_opener


def save(pieces: Iterable[str], path: Path, *, private: bool) -> None:
    if path.exists() and not path.is_file():
        # A pipe or a device must not be replaced by a file.
        with path.open("wb") as stream:
            write_to(stream, pieces)
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with open(draft, "xb", opener=private_opener if private else None) as file:
            write_to(file, pieces)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_to(stream: BinaryIO, pieces: Iterable[str]) -> None:
    stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
