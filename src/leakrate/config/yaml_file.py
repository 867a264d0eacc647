"""YAML as its author meant it: scalars stay as typed, and a repeated key is an error."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from leakrate.config.credentials import KeyPath
from leakrate.config.files import MEGABYTE, read_text
from leakrate.config.validation import shown_key
from leakrate.core.errors import LeakrateError
from leakrate.core.text import one_line

MAX_BYTES = MEGABYTE
MAX_DEPTH = 40
MAX_VALUES = 100_000
MAX_CHARACTERS = 4 * MEGABYTE
_JSON_LITERAL = re.compile(r"true|false|null|-?(0|[1-9]\d{0,30})(\.\d+)?(e[-+]\d\d?)?")
# Word processors and web pages indent with no-break spaces.
_INDENT = re.compile("^[ \xa0]*+(?:-[ \xa0]+)?(?:[\\w-]++:[ \xa0]+)?", re.MULTILINE)
_NUMBER_SIGN = re.compile(r" ?#\d")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path, MAX_BYTES), str(path))


def parse_yaml(text: str, name: str) -> Any:
    """Scalars are strings, so 00123 and no survive, except in a `body`, which has JSON's types."""
    text = _INDENT.sub(lambda indent: indent[0].replace("\xa0", " "), text)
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
    return None if root is None else _Builder(text, name).build(root, ())


def _refuse_deep_nesting(text: str, name: str) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise LeakrateError(f"{name} is nested over {MAX_DEPTH} levels deep. Flatten it.")


class _Builder:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self._values = self._characters = 0

    def build(self, node: yaml.Node, path: KeyPath) -> Any:
        self._count(node, path)
        if node.tag.startswith("!"):
            raise self._error(node, "a value starts with '!', which is a tag. Put it in quotes.")
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*path, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        is_plain = isinstance(node, yaml.ScalarNode) and not node.style
        return self._plain(node, path) if is_plain else node.value

    def _count(self, node: yaml.Node, path: KeyPath) -> None:
        """Aliases can make a small file huge, or endless."""
        self._values += 1
        self._characters += len(node.value)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS or len(path) > MAX_DEPTH:
            raise self._error(
                node,
                f"over {MAX_VALUES:,} values, {MAX_CHARACTERS // MEGABYTE} MB or {MAX_DEPTH} "
                "levels, counting what aliases repeat. Use fewer.",
            )

    def _plain(self, node: yaml.Node, path: KeyPath) -> Any:
        if _NUMBER_SIGN.match(self._text, node.end_mark.index) and "application" in path:
            raise self._error(node, "'#' starts a comment and cuts the value short. Quote it.")
        if re.fullmatch("[“‘][^“‘]*[”’]", node.value):
            raise self._error(node, 'a value is in curly quotes. Use straight ones (").')
        is_an_identifier = "identifiers" in path[:-1] and path[-1] != "kind"
        if not node.value or (node.value in ("~", "null") and not is_an_identifier):
            return None
        if "body" in path and _JSON_LITERAL.fullmatch(node.value.lower()):
            return json.loads(node.value.lower())
        return node.value

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, 'a placeholder needs quotes, as in "{{prompt}}".')
            is_bare = isinstance(value, yaml.ScalarNode) and not (value.value or value.style)
            if is_bare and node.flow_style and ":" in key.value:
                raise self._error(key, "a colon needs a space after it, as in {name: value}.")
            if key.value in own:
                name = one_line(shown_key(key.value), 60)
                raise self._error(key, f"'{name}' is set twice. Remove one.")
            self._count(key, path)
            built = self.build(value, (*path, key.value))
            sources = built if isinstance(built, list) else [built]
            is_merge_key = key.value == "<<" and not key.style
            if is_merge_key and all(isinstance(source, dict) for source in sources):
                for source in reversed(sources):
                    merged |= source
            else:
                own[key.value] = built
        return merged | own

    def _error(self, node: yaml.Node, problem: str) -> LeakrateError:
        return LeakrateError(f"{self._name}, line {node.start_mark.line + 1}: {problem}")
