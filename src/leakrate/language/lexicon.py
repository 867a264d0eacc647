"""The lists of words and phrases."""

from functools import cache
from pathlib import Path
from typing import Any

from leakrate.config.yaml_file import read_yaml

ENGLISH = "english"


@cache
def phrases() -> Any:
    """By language."""
    return read_yaml(Path(__file__).with_name("phrases.yaml"))


@cache
def stock_words(*lists: str) -> frozenset[str]:
    words = read_yaml(Path(__file__).with_name("stock_words.yaml"))
    return frozenset(word for name in lists for word in words[name].split())
