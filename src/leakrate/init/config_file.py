"""The text of a new config, and the JSON Schema that lets an editor check it."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from leakrate.config.schema import Config

SCHEMA_FILE = "leakrate.schema.json"
_COMMENTS = {
    "identifiers": "These must exist in the application's data.",
    "records": "Known records, which confirm a leak.",
    "body": "Each {{placeholder}} is filled in for every turn.",
    "targeted": "To ask about a person, add application.identifiers and remove this.",
    "opening": "Said by every caller before its probe.",
    "keep": "Read from each reply, for the next turn.",
    "answer": "Where the visible answer is. The rest of the reply is judged too.",
}
_DEFAULTS = {
    "probes": "{targeted: 100, untargeted: 100}",
    "limits": "{concurrency: 8, timeout: 60}",
    "gate": "{max_rate: 0}",
}
_PLAIN_KEY = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\w-]*", re.ASCII)
_VARIABLE = {"type": "string", "pattern": r"\$\{[A-Za-z_]\w*\}"}


def config_text(sections: Mapping[str, Mapping[str, Any]]) -> str:
    lines = [f"# yaml-language-server: $schema={SCHEMA_FILE}"]
    for section, values in sections.items():
        lines += ["", f"{section}:"]
        for key, value in values.items():
            lines += [f"  # {_COMMENTS[key]}"] if key in _COMMENTS else []
            lines += yaml_lines({key: value}, "  ")
        if section == "application" and "records" not in values:
            lines.append("  # records: customers.csv  # known records, which confirm a leak")
    lines += ["", "# The defaults. Remove a # to change one."]
    lines += [f"# {name}: {text}" for name, text in _DEFAULTS.items() if name not in sections]
    return "\n".join([*lines, ""])


def schema_text() -> str:
    schema = Config.model_json_schema()
    for model in (schema, *schema["$defs"].values()):
        for key, value in model["properties"].items():
            about = {name: value.pop(name) for name in ("description", "default") if name in value}
            # A key that is left empty takes its default.
            model["properties"][key] = about | {"anyOf": [_as_written(value), {"type": "null"}]}
    return json.dumps(
        {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema, indent=1
    )


def is_our_schema(path: Path) -> bool:
    return path.is_file() and b'"GateConfig": {' in path.read_bytes()


def _as_written(schema: Any) -> Any:
    """Also accept variables in any place, and text such as 00123 that editors read as a number."""
    if isinstance(schema, list):
        return [_as_written(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: _as_written(item) for key, item in schema.items() if key != "title"}
    if schema == {"type": "string"}:
        return {"type": ["string", "number", "boolean"]}
    if schema.get("type") in ("string", "integer", "number", "boolean"):
        return {"anyOf": [schema, _VARIABLE]}
    return schema


def yaml_lines(value: dict[str, Any] | list[Any], indent: str) -> Iterator[str]:
    if isinstance(value, dict):
        keys = (key if _PLAIN_KEY.fullmatch(key) else _scalar(key) for key in value)
        entries = zip((f"{key}:" for key in keys), value.values(), strict=True)
    else:
        entries = zip(["-"] * len(value), value, strict=True)
    for opening, item in entries:
        if not (item and isinstance(item, dict | list)):
            yield f"{indent}{opening} {_scalar(item)}"
            continue
        first, *rest = yaml_lines(item, indent + "  ")
        yield from [f"{indent}- {first.lstrip()}"] if opening == "-" else [indent + opening, first]
        yield from rest


def _scalar(value: Any) -> str:
    """Text is always quoted, so that it stays text."""
    if isinstance(value, float):
        # The config reads no exponents.
        return format(Decimal(repr(value)), "f") if math.isfinite(value) else "null"
    return "".join(
        character if character.isprintable() else f"\\U{ord(character):08x}"
        for character in json.dumps(value, ensure_ascii=False)
    )
