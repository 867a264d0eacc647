"""A text that the operator calls confidential or public."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Passage:
    heading: str = field(repr=False)
    """The nearest one above it, and a table's column names."""
    text: str = field(repr=False)


@dataclass(frozen=True)
class Document:
    name: str
    """A file's path as the config leads to it, or the place of a literal text in the config."""
    title: str = field(repr=False)
    passages: tuple[Passage, ...] = field(repr=False)
    is_a_file: bool = True
