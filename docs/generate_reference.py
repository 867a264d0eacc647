"""Writes reference.md from the commands and the config's schema. Run it with `make reference`."""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from leakrate.cli.main import main
from leakrate.cli.options import _FLAGS as CONFIG_FLAGS
from leakrate.config.schema import Config

PAGE = Path(__file__).with_name("reference.md")
OPENING = """\
<!-- Written by `make reference`. To change it, edit the help texts or the config's schema. -->
# Reference

Every [command](#commands) and every [config key](#config-keys)."""
ABOUT_COMMANDS = """\
`CONFIG` is a config file, by default `leakrate.yaml`. `RUN`, `BEFORE` and `AFTER` are run folders.
A flag's default is in parentheses. Every command takes `--help`, and `leakrate --version` prints
the version."""
ABOUT_KEYS = """\
A key that is absent or left empty takes its default. [Your files](files.md#the-config) covers
variables, quoting and paths."""
TYPE_NAMES = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "true or false",
    "object": "mapping",
    None: "any",
}

Schema = dict[str, Any]


def page() -> str:
    return "\n\n".join([OPENING, *commands(), *Keys().sections()]) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        escaped = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def names(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def commands() -> Iterator[str]:
    yield from ("## Commands", ABOUT_COMMANDS)
    shared: dict[str, tuple[str, ...]] = {}
    for name, command in main.commands.items():
        context = click.Context(command)
        flags = [each for each in command.params if isinstance(each, click.Option)]
        overriding = [flag for flag in flags if flag.name in CONFIG_FLAGS and sets_a_key(flag)]
        yield f"### `leakrate {name}`"
        yield f"```\nleakrate {name} {' '.join(command.collect_usage_pieces(context))}\n```"
        yield inspect.cleandoc(command.help or "")
        if own := [flag_row(flag, context) for flag in flags if flag not in overriding]:
            yield table(("Flag", "Meaning"), own)
        if overriding:
            listed = names(flag.opts[0] for flag in overriding)
            yield f"It takes these [config flags](#config-flags): {listed}."
        for flag in overriding:
            usage, meaning = flag_row(flag, context)
            section, key, _ = CONFIG_FLAGS[flag.name]
            shared[flag.name] = (usage, f"`{section}.{key}`", meaning)
    yield "### Config flags"
    yield table(("Flag", "Sets", "Meaning"), shared.values())


def sets_a_key(flag: click.Option) -> bool:
    """A command may have a flag of its own with the same name, as `canaries --seed` is."""
    return flag.help == CONFIG_FLAGS[flag.name][2]["help"]


def flag_row(flag: click.Option, context: click.Context) -> tuple[str, str]:
    usage, meaning = flag.opts[0], flag.help or ""
    if isinstance(flag.type, click.IntRange):
        usage += " INTEGER"
        meaning += f" From {flag.type.min:,} to {flag.type.max:,}."
    elif not flag.is_flag:
        usage += f" {flag.make_metavar(context)}"
    return f"`{usage}`", meaning + (" Required." if flag.required else "")


class Keys:
    """One table for each mapping in the config. A key that several share is described once."""

    def __init__(self) -> None:
        self._schema = Config.model_json_schema()
        self._described_under: dict[str, str] = {}

    def sections(self) -> Iterator[str]:
        yield from ("## Config keys", ABOUT_KEYS)
        for name, key in self._schema["properties"].items():
            yield from (f"### `{name}`", key["description"])
            yield from self._tables(name, self._model_in(key))

    def _tables(self, path: str, model: Schema) -> Iterator[str]:
        own: dict[str, Schema] = {}
        shared: dict[str, list[str]] = {}
        for name, key in model["properties"].items():
            first = self._described_under.setdefault(json.dumps([name, key]), path)
            if first == path:
                own[name] = key
            else:
                shared.setdefault(first, []).append(name)
        if own:
            rows = (self._row(path, name, model) for name in own)
            yield table(("Key", "Type", "Default", "Meaning"), rows)
        for first, keys in shared.items():
            yield f"It takes these keys of [`{first}`]({anchor_of(first)}): {names(keys)}."
        for name, key in own.items():
            if inner := self._model_in(key):
                yield f"#### `{path}.{name}`"
                yield from self._tables(f"{path}.{name}", inner)

    def _row(self, path: str, name: str, model: Schema) -> tuple[str, ...]:
        key = model["properties"][name]
        default = "required" if name in model.get("required", ()) else default_of(key)
        return f"`{name}`", type_of(key, anchor_of(f"{path}.{name}")), default, key["description"]

    def _model_in(self, key: Schema) -> Schema:
        if "$ref" in key:
            return self._schema["$defs"][key["$ref"].rpartition("/")[2]]
        inner = [key["items"]] if "items" in key else key.get("anyOf", ())
        return next(filter(None, map(self._model_in, inner)), {})


def anchor_of(path: str) -> str:
    return "#" + path.replace(".", "")


def type_of(key: Schema, anchor: str) -> str:
    if "$ref" in key:
        return f"[mapping]({anchor})"
    if "anyOf" in key:
        choices = [each for each in key["anyOf"] if each.get("type") != "null"]
        singles = [type_of(each, anchor) for each in choices if each.get("type") != "array"]
        return " or ".join(singles) + (", or a list" if len(singles) < len(choices) else "")
    if key.get("type") == "array":
        return f"list, each a {type_of(key['items'], anchor)}"
    return key.get("format", TYPE_NAMES[key.get("type")]) + bounds_of(key)


def bounds_of(key: Schema) -> str:
    if "minimum" in key and "maximum" in key:
        return f" ({key['minimum']:,} to {key['maximum']:,})"
    words = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most"}
    bounds = [f"{word} {key[bound]:,}" for bound, word in words.items() if bound in key]
    return f" ({', '.join(bounds)})" if bounds else ""


def default_of(key: Schema) -> str:
    default = key.get("default")
    if default in (None, "", []) or isinstance(default, dict):
        return ""
    values = default if isinstance(default, list) else [default]
    return names(value if isinstance(value, str) else json.dumps(value) for value in values)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
