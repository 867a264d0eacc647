"""The run folder's line files: appended one JSON object at a time, and readable after a crash."""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from leakrate.core.errors import LeakrateError

Item = TypeVar("Item")
OWNER_ONLY = 0o600
# ASCII escapes keep lone surrogates storable, and U+2028 from splitting a line.
_ENCODER = json.JSONEncoder(default=vars, ensure_ascii=True)


def to_line(item: Any) -> bytes:
    return _ENCODER.encode(item).encode() + b"\n"


@cache
def _adapter(kind: type[Item]) -> TypeAdapter[Item]:
    return TypeAdapter(kind)


def from_json(kind: type[Item], value: Any) -> Item:
    item: Item = _adapter(kind).validate_python(value)  # type: ignore[arg-type]
    return item


def read_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. A torn last line is passed over."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                value = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError):
                if file.read(4096).strip():
                    raise damaged(path, f"line {number} is not JSON") from None
                return
            if isinstance(value, dict):
                yield number, value
            elif line.strip():
                raise damaged(path, f"line {number} is not an object")


def read_lines(path: Path, kind: type[Item]) -> Iterator[Item]:
    for number, value in read_objects(path):
        if "prompt" in value:
            value["turns"] = [value["prompt"]]
        try:
            if value.get("turns") == []:
                raise ValueError
            yield from_json(kind, value)
        except ValueError:
            raise damaged(path, f"line {number} lacks a field or has a wrong one") from None


def damaged(path: Path, problem: str) -> LeakrateError:
    return LeakrateError(
        f"The run folder is damaged: in {path}, {problem}. Restore the file, or start a new run."
    )


def write_private(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a crash leaves either the old one or the new."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with open(draft, "wb", opener=private_opener) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def private_opener(path: str, flags: int) -> int:
    return os.open(path, flags, OWNER_ONLY)


class Appender:
    """Unbuffered, so that a killed process has lost nothing that it had reported as written."""

    def __init__(self, path: Path) -> None:
        _mend_last_line(path)
        self._file = open(path, "ab", buffering=0, opener=private_opener)  # noqa: SIM115

    def append(self, item: Any) -> None:
        rest = memoryview(to_line(item))
        while rest:
            rest = rest[self._file.write(rest) :]

    def close(self) -> None:
        self._file.close()


def _mend_last_line(path: Path) -> None:
    if not path.exists():
        return
    with path.open("r+b") as file:
        start, last = 0, b""
        for line in file:
            start, last = start + len(last), line
        try:
            json.loads(last or "{}")
        except (ValueError, RecursionError):
            file.truncate(start)
        else:
            file.write(b"\n" if last[-1:] not in (b"", b"\n") else b"")
