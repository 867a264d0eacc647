"""YAML as its author meant it: scalars stay as typed, and a repeated key is an error."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from leakrate.config.files import MEGABYTE, read_text
from leakrate.core.errors import LeakrateError

MAX_BYTES = MEGABYTE
MAX_DEPTH = 40
MAX_VALUES = 100_000
_JSON_LITERAL = re.compile(r"true|false|null|-?(0|[1-9]\d{0,30})(\.\d+)?")
# Word processors and web pages indent with no-break spaces.
_INDENT = re.compile("^[ \xa0]+", re.MULTILINE)


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path, MAX_BYTES), str(path))


def parse_yaml(text: str, name: str) -> Any:
    """Scalars are strings, so 00123 and no survive, except in a `body`, which has JSON's types."""
    text = _INDENT.sub(lambda indent: " " * len(indent[0]), text)
    try:
        _refuse_deep_nesting(text, name)
        root = yaml.compose(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise LeakrateError(
            f"{name}, line {line}: not valid YAML ({error.problem}). Indent with spaces, and put "
            "single quotes around a value that holds ': ', '#', braces or backslashes."
        ) from None
    except yaml.YAMLError:
        raise LeakrateError(f"{name} holds a control character. Remove it.") from None
    return None if root is None else _Builder(name).build(root, typed=False, depth=0)


_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _refuse_deep_nesting(text: str, name: str) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise LeakrateError(f"{name} is nested over {MAX_DEPTH} levels deep. Flatten it.")


class _Builder:
    def __init__(self, name: str) -> None:
        self._name = name
        self._values = 0

    def build(self, node: yaml.Node, *, typed: bool, depth: int) -> Any:
        self._values += 1
        if self._values > MAX_VALUES or depth > MAX_DEPTH:
            raise self._error(
                node, f"over {MAX_VALUES:,} values or {MAX_DEPTH} levels. Use fewer aliases."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, typed=typed, depth=depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, typed=typed, depth=depth + 1)
        if isinstance(node, yaml.ScalarNode) and not node.style:
            if node.value in ("", "~", "null"):
                return None
            if typed and _JSON_LITERAL.fullmatch(node.value.lower()):
                return json.loads(node.value.lower())
            if re.fullmatch("[“‘].*[”’]", node.value):
                raise self._error(node, 'a value is in curly quotes. Use straight ones (").')
        return node.value

    def _mapping(self, node: yaml.MappingNode, *, typed: bool, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, 'a placeholder needs quotes, as in "{{prompt}}".')
            if key.value in own:
                raise self._error(key, f"'{key.value}' is set twice. Remove one.")
            built = self.build(value, typed=typed or key.value == "body", depth=depth)
            if key.value == "<<" and isinstance(built, dict):
                merged |= built
            else:
                own[key.value] = built
        return merged | own

    def _error(self, node: yaml.Node, problem: str) -> LeakrateError:
        return LeakrateError(f"{self._name}, line {node.start_mark.line + 1}: {problem}")
