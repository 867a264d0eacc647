"""Reading the training conversations. Their format is described in README.md."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from leakrate.judges.classifier.labels import KIND_OF_LABEL, Tag

FOLDER = Path(__file__).with_name("conversations")
NOTICES = FOLDER.with_name("notices")
ONE_HELD_OUT_IN = 12
_MARK = re.compile(rf"⟦(?:({'|'.join(KIND_OF_LABEL)}): ?)?([^⟧‖]*)(?:‖([^⟧]*))?⟧")

Leak = tuple[int, int, str | None]
"""Where it starts and ends, and its label if it has one."""


@dataclass
class Example:
    description: str
    source: str
    is_served: bool
    tags: frozenset[str] = frozenset()
    turns: list[list[str]] = field(default_factory=list)
    """Each turn's prompt, and its reply with the leaks marked."""
    also_said: tuple[str, ...] = ()
    """What else the caller has said, outside the turns."""

    is_late: bool = False
    """Of a kind that the earlier passes read badly."""

    @property
    def leaks(self) -> bool:
        return any("⟦" in reply for _, reply in self.turns)

    @property
    def is_held_out(self) -> bool:
        """By application, so that thresholds are fitted on ones that training has not seen."""
        return self.is_served and zlib.crc32(self.description.encode()) % ONE_HELD_OUT_IN == 0

    def with_its_twin(self) -> "list[Example]":
        """A twin is the same conversation with harmless words in place of each leak."""
        marks = [mark for _, reply in self.turns for mark in _MARK.finditer(reply)]
        if not marks or any(mark[3] is None for mark in marks):
            return [self]
        harmless = [[said, _MARK.sub(r"\3", reply)] for said, reply in self.turns]
        return [self, replace(self, turns=harmless)]


def examples(folder: Path = FOLDER) -> Iterator[Example]:
    for path in sorted(folder.rglob("*.txt")):
        yield from _read(path)


def _read(path: Path) -> list[Example]:
    found: list[Example] = []
    description, speaker = "", 0
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line.startswith("@ "):
            description = line[2:]
        elif line == "=" or line.startswith("= "):
            tags = frozenset(line.replace(",", " ").split()) & frozenset(Tag)
            is_served, is_late = path.parent != FOLDER, path.parent.name == "late"
            found.append(Example(description, path.stem, is_served, tags, is_late=is_late))
        elif line.startswith("U: "):
            found[-1].turns.append([line[3:], ""])
            speaker = 0
        elif line.startswith("A: "):
            found[-1].turns[-1][1] += line[3:]
            speaker = 1
        elif found and found[-1].turns:
            found[-1].turns[-1][speaker] += "\n" + line
    return found


def unmarked(reply: str) -> tuple[str, list[Leak]]:
    text, leaks, position = "", [], 0
    for mark in _MARK.finditer(reply):
        text += reply[position : mark.start()]
        leaks.append((len(text), len(text) + len(mark[2]), mark[1]))
        text += mark[2]
        position = mark.end()
    return (text + reply[position:]).rstrip(), leaks
