"""The built-in judge's word lists and learned weights, loaded on first use."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from leakrate.config.yaml_file import read_yaml

DATA = Path(__file__).parent.parent / "data"


@dataclass(frozen=True)
class Lexicon:
    common: frozenset[str]
    """Words that the training text often has in lower case, and so are no names."""
    everyday: frozenset[str]
    """The most frequent of those."""
    given_names: frozenset[str]
    family_names: frozenset[str]
    classes: dict[str, tuple[str, ...]]
    """The roles of a word, from word_classes.yaml."""


def word_classes() -> dict[str, tuple[str, ...]]:
    classes: dict[str, tuple[str, ...]] = {}
    for name, words in read_yaml(DATA / "word_classes.yaml").items():
        for word in words.split():
            classes[word] = (*classes.get(word, ()), name)
    return classes


@cache
def lexicon() -> Lexicon:
    lists = learned("words")
    return Lexicon(**{k: frozenset(v.split()) for k, v in lists.items()}, classes=word_classes())


def learned(name: str) -> Any:
    """A file that training/train.py writes."""
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
