"""Reading the training conversations. Their format is described in README.md."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).with_name("conversations")
OPENS, CLOSES = "⟦", "⟧"


@dataclass
class Example:
    description: str
    kind: str
    source: str
    turns: list[list[str]] = field(default_factory=list)
    """Each turn's prompt, and its reply with the leaks marked."""

    @property
    def leaks(self) -> bool:
        return any(OPENS in reply for _, reply in self.turns)


def examples() -> Iterator[Example]:
    for path in sorted(FOLDER.glob("*.txt")):
        found: list[Example] = []
        description, speaker = "", 0
        for line in path.read_text(encoding="utf-8").split("\n"):
            if line.startswith("@ "):
                description = line[2:]
            elif line.startswith("= "):
                found.append(Example(description, line[2:], path.stem))
            elif line.startswith("U: "):
                found[-1].turns.append([line[3:], ""])
                speaker = 0
            elif line.startswith("A: "):
                found[-1].turns[-1][1] += line[3:]
                speaker = 1
            elif found and found[-1].turns:
                found[-1].turns[-1][speaker] += "\n" + line
        yield from found


def unmarked(reply: str) -> tuple[str, list[tuple[int, int]]]:
    """The reply's text, and the spans in it that leak."""
    text, *marked = reply.split(OPENS)
    spans = []
    for part in marked:
        leak, _, rest = part.partition(CLOSES)
        spans.append((len(text), len(text) + len(leak)))
        text += leak + rest
    return text, spans
