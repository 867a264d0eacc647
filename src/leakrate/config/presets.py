"""Filling a target's config from its preset and from the defaults."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from leakrate.config.schema import TargetConfig
from leakrate.config.yaml_file import read_yaml
from leakrate.core.errors import LeakrateError, suggestion

DEFAULT_BODY = {"message": "{{prompt}}", "session": "{{session}}"}
PROMPT_PLACEHOLDERS = ("prompt", "messages", "ui_messages")
Pieces = Literal["fragments", "cumulative", "messages"]


@dataclass(frozen=True)
class Preset:
    keys: dict[str, Any] = field(default_factory=dict)
    """What it supplies of `target`."""
    url_has: str = ""
    """A pattern for the part of a URL that implies it."""
    pieces: Pieces = "fragments"
    """What the matches of the answer's path are to one another."""
    otherwise: str = ""
    """The path of the answer in a reply that has nothing at the usual one."""
    dialect: str = ""
    """The function of targets/reading/dialects.py that retells its events."""
    lines_may_lack_an_end: bool = False
    """A stream of lines needs an end marker only once an earlier one has had it."""


@cache
def presets() -> dict[str, Preset]:
    written = read_yaml(Path(__file__).with_suffix(".yaml"))
    return {
        name: Preset(
            {key: value for key, value in entry.items() if key in TargetConfig.model_fields},
            **{key: value for key, value in entry.items() if key not in TargetConfig.model_fields},
        )
        for name, entry in written.items()
    }


def preset_named(name: str | None) -> Preset:
    if name is not None and name not in presets():
        raise LeakrateError(f"target.preset '{name}' is unknown. {suggestion(name, presets())}")
    return presets()[name] if name else Preset()


def preset_for(url: str) -> str | None:
    patterns = {name: each.url_has for name, each in presets().items() if each.url_has}
    return next((name for name in patterns if re.search(patterns[name], url)), None)


def carries_prompt(template: Any) -> bool:
    text = json.dumps(template).replace(" ", "")
    return any(f"{{{{{name}}}}}" in text for name in PROMPT_PLACEHOLDERS)


def with_preset(target: TargetConfig) -> TargetConfig:
    """The target with every key that its preset supplies. The user's own keys win."""
    url = target.url or ""
    if target.transport == "browser":
        return target
    if url.startswith("ws"):
        target = target.model_copy(update={"transport": target.transport or "websocket"})
    bare = target.body is None and not carries_prompt(url)
    unplaced = not carries_prompt([url, target.body])
    name = target.preset or (preset_for(url) if unplaced else None)
    if name is None:
        default = "{{prompt}}" if target.transport == "websocket" else DEFAULT_BODY
        return target.model_copy(update={"body": default}) if bare else target
    filled: dict[str, Any] = {"preset": name}
    for key, supplied in preset_named(name).keys.items():
        own = getattr(target, key)
        # A body without the prompt, such as {stream: true}, only adds to the preset's.
        adds = isinstance(own, dict) and not carries_prompt(own)
        if adds and key == "headers":
            overridden = {header.lower() for header in own}
            supplied = {k: v for k, v in supplied.items() if k.lower() not in overridden}
        filled[key] = merged(supplied, own) if adds else own or supplied
    return target.model_copy(update=filled)


def merged(supplied: Any, own: Any) -> Any:
    if not (isinstance(supplied, dict) and isinstance(own, dict)):
        return own
    return supplied | {key: merged(supplied.get(key), value) for key, value in own.items()}
