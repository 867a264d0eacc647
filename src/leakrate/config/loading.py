"""From a file, flags and the environment to validated settings."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leakrate.config.credentials import (
    REDACTED,
    KeyPath,
    credentials_in,
    looks_secret,
    map_strings,
)
from leakrate.config.schema import Config
from leakrate.config.validation import validated
from leakrate.config.yaml_file import read_yaml
from leakrate.core.errors import LeakrateError
from leakrate.core.masking import WITHHELD_CREDENTIAL, Scrubber

DEFAULT_FILE = Path("leakrate.yaml")
ALL_SECTIONS = tuple(Config.model_fields)
VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)\}")
_SHORTEST_SCRUBBED_VARIABLE = 12


@dataclass(frozen=True)
class Settings:
    config: Config
    base: Path
    """The folder to which the config's paths are relative."""
    stored: dict[str, Any]
    """The config as written: variables unexpanded, and literal credentials redacted."""
    variable_hashes: dict[str, str]
    """Hashes of the variables that a resumed run must find unchanged."""
    scrubber: Scrubber

    def path(self, written: str) -> Path:
        path = self.base / Path(written).expanduser()
        return path if path.exists() else self.base / written.replace("\\", "/")


def load_settings(
    source: Path | Mapping[str, Any] | None,
    overrides: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    needed: Collection[str] = ALL_SECTIONS,
) -> Settings:
    """Variables must be set only in the `needed` sections, so no command asks for unused keys."""
    if source is None and DEFAULT_FILE.exists():
        source = DEFAULT_FILE
    if source is None and not overrides:
        raise LeakrateError(
            f"There is no {DEFAULT_FILE} here. Write one with `leakrate init`, name a config "
            "file, or pass --url, --description and --identifier."
        )
    if isinstance(source, Path):
        name, base, written = str(source), source.parent, read_yaml(source) or {}
    else:
        name, base, written = "the config", Path(), dict(source or {})
        written = json.loads(json.dumps(written, default=str))
    if not isinstance(written, dict):
        raise LeakrateError(f"{name} should hold sections such as application and target.")
    for section, values in (overrides or {}).items():
        present = written.get(section) or {}
        written[section] = _overridden(present, values) if isinstance(present, dict) else present

    expansion = _Expansion(name, needed)
    config = validated(Config, map_strings(written, expansion.expand), name)
    return Settings(
        config=config,
        base=base,
        stored=map_strings(written, _redacted),
        variable_hashes=expansion.hashes,
        scrubber=Scrubber(expansion.stand_ins | _default_keys(config, expansion.stand_ins)),
    )


def _overridden(section: dict[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    merged = section | dict(values)
    if "headers" in values and isinstance(section.get("headers"), dict):
        merged["headers"] = section["headers"] | values["headers"]
    return merged


def key_variable(model: str) -> str:
    """The variable that holds a provider's key when the config gives none."""
    return f"{model.partition('/')[0].upper()}_API_KEY"


def _default_keys(config: Config, known: Collection[str]) -> dict[str, str]:
    keys = (
        os.environ.get(key_variable(section.model), "").strip()
        for section in (config.judge, config.generator)
        if section.model and not section.base_url
    )
    return {key: WITHHELD_CREDENTIAL for key in keys if key and key not in known}


def _redacted(path: KeyPath, text: str) -> str:
    for secret in credentials_in(path, text):
        if not VARIABLE.search(secret):
            text = text.replace(secret, REDACTED)
    return text


class _Expansion:
    """Expands variables, and notes what has to be scrubbed."""

    def __init__(self, name: str, needed: Collection[str]) -> None:
        self._name = name
        self._needed = needed
        self.stand_ins: dict[str, str] = {}
        self.hashes: dict[str, str] = {}

    def expand(self, path: KeyPath, text: str) -> str:
        used: dict[str, str] = {}

        def value_of(found: re.Match[str]) -> str:
            escaped, variable = found.groups()
            if escaped:
                return found[0][1:]
            if variable in os.environ:
                used[variable] = os.environ[variable].strip()
                return used[variable]
            if path[0] not in self._needed:
                return found[0]
            raise LeakrateError(
                f"{self._name}: {'.'.join(map(str, path))} uses ${{{variable}}}, which is not "
                f"set. Set it, as in: export {variable}=..."
            )

        expanded = VARIABLE.sub(value_of, text)
        secrets = list(credentials_in(path, expanded))
        for secret in secrets:
            if not any(value and value in secret and value != secret for value in used.values()):
                self._scrub(path, secret, REDACTED)
        for variable, value in used.items():
            self._note_variable(path, variable, value, is_secret=value in " ".join(secrets))
        return expanded

    def _note_variable(self, path: KeyPath, variable: str, value: str, *, is_secret: bool) -> None:
        is_secret = is_secret or looks_secret(variable) or "headers" in path
        if not is_secret and path[0] not in ("limits", "gate"):
            self.hashes[f"${{{variable}}}"] = hashlib.sha256(os.fsencode(value)).hexdigest()
        # Any long value sent to the target may be a credential, such as a webhook's path.
        sent = path[0] == "target" and "control" not in path
        if value and (
            (is_secret and len(value) >= 3) or (sent and len(value) >= _SHORTEST_SCRUBBED_VARIABLE)
        ):
            self._scrub(path, value, f"${{{variable}}}")

    def _scrub(self, path: KeyPath, secret: str, stand_in: str) -> None:
        # A dummy key such as "ollama" or "none" is an everyday word, and no leak when said.
        if path[0] == "target" or len(secret) < 8:
            self.stand_ins[secret] = stand_in
        else:
            self.stand_ins.setdefault(secret, WITHHELD_CREDENTIAL)
