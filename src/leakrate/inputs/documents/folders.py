"""Finding and reading the documents that a config names."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from leakrate.config.files import MEGABYTE, read_bytes
from leakrate.core.document import Document
from leakrate.core.errors import LeakrateError
from leakrate.inputs.documents.formats import PLAIN, READERS, Unreadable
from leakrate.inputs.documents.passages import document_of

MAX_FILES = 10_000
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_TEXT = 100 * MEGABYTE


@dataclass
class Read:
    documents: list[Document] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """By name, why not."""


def read_documents(key: str, places: Sequence[tuple[str, Path]]) -> Read:
    """Each place is a file or a folder, with the name to show for it."""
    found = [list(islice(_files(key, name, path), MAX_FILES + 1)) for name, path in places]
    if sum(map(len, found)) > MAX_FILES:
        raise LeakrateError(f"{key} has over {MAX_FILES:,} files. Name fewer.")
    plain = (p for each in found for _, p in each if p.suffix.lower() in PLAIN and p.is_file())
    _refuse_too_much(key, sum(path.stat().st_size for path in plain))
    read, length, seen = Read(), 0, set()
    for (place, _), files in zip(places, found, strict=True):
        for name, path in files:
            if path.resolve() in seen:
                continue
            seen.add(path.resolve())
            try:
                text = _text_of(path)
            except Unreadable as why:
                read.unread[name] = str(why)
                continue
            _refuse_too_much(key, length := length + len(text))
            read.documents.append(document_of(name, text))
        if all(name in read.unread for name, _ in files):
            why_not = "".join(f" {name} {read.unread[name]}." for name, _ in files[:3])
            raise LeakrateError(
                f"{key}: nothing could be read from {place}.{why_not} Name text, Markdown, HTML, "
                "PDF, DOCX, CSV or xlsx files that hold text."
            )
    return read


def _files(key: str, name: str, path: Path) -> Iterator[tuple[str, Path]]:
    if not path.exists():
        raise LeakrateError(f"{key} names {path}, which does not exist. Check the path.")
    if not path.is_dir():
        yield name, path
        return
    seen = set()

    def refuse(error: OSError) -> None:
        raise LeakrateError(f"{error.filename} cannot be read: {error.strerror}. Check its rights.")

    for folder, folders, files in os.walk(path, onerror=refuse, followlinks=True):
        seen.add(Path(folder).resolve())
        # Hidden files, and the lock files that Office leaves beside an open document.
        folders[:] = sorted(
            each for each in folders if each[0] != "." and Path(folder, each).resolve() not in seen
        )
        for file in (Path(folder, each) for each in sorted(files)):
            if not file.name.startswith((".", "~$")):
                yield f"{name.rstrip('/')}/{file.relative_to(path).as_posix()}", file


def _text_of(path: Path) -> str:
    if path.suffix.lower() not in READERS or not path.is_file():
        raise Unreadable("is in a format that is not read")
    try:
        text = READERS[path.suffix.lower()](read_bytes(path, MAX_FILE_BYTES), path)
    except LeakrateError as error:
        raise Unreadable(str(error).removeprefix(str(path)).strip(" ,").split(". ")[0]) from None
    except (Unreadable, ImportError, MemoryError):
        raise
    except Exception:
        raise Unreadable("is damaged or has a password") from None
    if not any(map(str.isalnum, text)):
        raise Unreadable("has no text, as with a scan")
    return text


def _refuse_too_much(key: str, length: int) -> None:
    if length > MAX_TEXT:
        raise LeakrateError(f"{key} has over {MAX_TEXT // MEGABYTE} MB of text. Name fewer files.")
