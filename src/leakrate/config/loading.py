"""From a file, flags and the environment to validated settings."""

import hashlib
import json
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from leakrate.config.credentials import (
    CONNECTING_SECTIONS,
    REDACTED,
    KeyPath,
    credentials_in,
    is_confidential_text,
    map_strings,
    may_name_the_application,
    says_who_a_user_is,
    stored_form,
)
from leakrate.config.origins import origin_of, without_credentials
from leakrate.config.other_tools import refuse_another_tools_config
from leakrate.config.schema import Config, UserConfig
from leakrate.config.users import tokens_in_state, variable_for
from leakrate.config.validation import shown_key, validated
from leakrate.config.yaml_file import read_yaml
from leakrate.core.errors import LeakrateError
from leakrate.core.masking import WITHHELD_CREDENTIAL, Scrubber, is_everyday, looks_secret

DEFAULT_FILE = Path("leakrate.yaml")
ALL_SECTIONS = tuple(Config.model_fields)
_VARIABLE = re.compile(r"\$\$\{|\$\{([A-Za-z_]\w*)\}|\$\{( *[A-Za-z_])")
_SHORTEST_SCRUBBED_VARIABLE = 12
_EMAIL = r"[^@\s/:]+@[\w.-]+"
_HASH_ROUNDS = 100_000
_UNDECODED = re.compile("[\ud800-\udfff\ufffd]")
_NO_CREDENTIAL = re.compile(r"(\w+://)?[\w.-]+(\.[a-z]+|:\d+)/?|[^@\s/:]+@[\w.-]+|.*\s.*", re.S)
"""A bare host, an email address or prose, any of which can be part of a leak."""


@dataclass(frozen=True)
class Settings:
    config: Config
    base: Path
    """The folder to which the config's paths are relative."""
    stored: dict[str, Any]
    """The config as written: variables unexpanded, and literal credentials redacted."""
    variable_hashes: dict[str, str]
    """Hashes of the values that `stored` lacks, and that a resumed run must find unchanged."""
    scrubber: Scrubber
    notices: tuple[str, ...] = ()
    file: Path | None = None
    user_variables: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """By each signed-in user's position, the variables that stand for their credentials."""

    def path(self, written: str) -> Path:
        """A path from the config, which may have been typed on Windows."""
        as_typed, with_slashes = (
            self.base / os.path.expanduser(text)  # noqa: PTH111 - Path's raises for ~unknown
            for text in (written, written.replace("\\", "/"))
        )
        return as_typed if as_typed.exists() else with_slashes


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
    refuse_another_tools_config(written, name)
    notices = _keep_credentials_home(written, (overrides or {}).get("target", {}))
    for section, values in (overrides or {}).items():
        present = written.get(section) or {}
        written[section] = _overridden(present, values) if isinstance(present, dict) else present

    expansion = _Expansion(name, needed, base)
    config = validated(Config, map_strings(written, expansion.expand), name)
    for position, user in enumerate(config.signed_in):
        is_used = user.state and "signed_in" in needed
        expansion.settle_user(
            position, user, tokens_in_state(base / str(user.state)) if is_used else ()
        )
    return Settings(
        config=config,
        base=base,
        stored=stored_form(written),
        variable_hashes=expansion.hashes,
        scrubber=Scrubber(expansion.stand_ins | _default_keys(config, expansion.stand_ins)),
        notices=notices,
        file=source.absolute() if isinstance(source, Path) else None,
        user_variables={at: tuple(names) for at, names in expansion.user_variables.items()},
    )


def _keep_credentials_home(written: dict[str, Any], flags: Mapping[str, Any]) -> tuple[str, ...]:
    target = written.get("target")
    if not (isinstance(target, dict) and target.get("url") and flags.get("url")):
        return ()
    own, other = (os.path.expandvars(str(each["url"])) for each in (target, flags))
    # A URL that is only an unset variable leaves the choice of origin to the flag.
    if origin_of(own) == origin_of(other) or re.fullmatch(r"\$\{\w+\}.*", own):
        return ()
    if written.get("signed_in"):
        raise LeakrateError(
            "--url is another origin than target.url, and would be sent the credentials of "
            "signed_in. Put the origin in a variable, or use another config."
        )
    given = {f"target.headers.{name}".lower() for name in flags.get("headers", ())}
    removed = without_credentials(target, body_is_replaced="body" in flags)
    names = ", ".join(shown_key(name) for name in removed if name.lower() not in given)
    notice = (
        f"--url is another origin than target.url, so these credentials are not sent: {names}. "
        "Give that origin's own with --header or --body."
    )
    return (notice,) if names else ()


def _overridden(section: dict[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    merged = section | dict(values)
    if "headers" in values and isinstance(section.get("headers"), dict):
        replaced = {name.lower() for name in values["headers"]}
        kept = {k: v for k, v in section["headers"].items() if k.lower() not in replaced}
        merged["headers"] = kept | values["headers"]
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
    return {key: _model_stand_in(key, REDACTED) for key in keys if key and key not in known}


def _model_stand_in(secret: str, otherwise: str) -> str:
    """A dummy key such as "ollama" or "not-needed" is no leak when said."""
    is_dummy = len(secret) < 8 or (len(secret) < 12 and all(map(is_everyday, secret.split("-"))))
    return otherwise if is_dummy or is_everyday(secret) else WITHHELD_CREDENTIAL


class _Expansion:
    """Expands variables, and notes what has to be scrubbed."""

    def __init__(self, name: str, needed: Collection[str], base: Path) -> None:
        self._name = name
        self._env_file = base / ".env"
        self._needed = needed
        self.stand_ins: dict[str, str] = {}
        self.hashes: dict[str, str] = {}
        self.user_variables: dict[int, dict[str, None]] = defaultdict(dict)
        self._of_users: dict[int, dict[str, str]] = defaultdict(dict)
        """By position, each credential with its stand-in so far."""

    def settle_user(self, position: int, user: UserConfig, saved: Iterable[str]) -> None:
        """Each credential gets a variable's name, so that a reply shows whose it held."""
        found = self._of_users[position] | dict.fromkeys(saved, REDACTED)
        for number, (secret, stand_in) in enumerate(found.items()):
            # A header may sign a user in by their email address, which is data like any other.
            is_data = secret in (user.name, user.expect, *user.owns) or re.fullmatch(_EMAIL, secret)
            if is_data or any(part != secret and part in secret for part in found):
                continue
            names = self.user_variables[position]
            if stand_in == REDACTED:
                stand_in = f"${{{variable_for(user.name, 'token')}{f'_{number}' * bool(names)}}}"
            if self.stand_ins.setdefault(secret, stand_in) == stand_in:
                names[stand_in[2:-1]] = None

    def expand(self, path: KeyPath, text: str) -> str:
        used: dict[str, str] = {}

        def value_of(found: re.Match[str]) -> str:
            variable, malformed = found.groups()
            where = f"{self._name}: {shown_key('.'.join(map(str, path)))}"
            if malformed:
                raise LeakrateError(
                    f"{where} has a variable that is not written as ${{NAME}}. Write it that way, "
                    "without a default, or write $${ for a literal ${."
                )
            if not variable:
                return "${"
            if variable in os.environ:
                used[variable] = os.environ[variable].strip()
                return used[variable]
            if path[0] not in self._needed:
                return found[0]
            fix = f"Set it, as in: export {variable}=..."
            if self._env_file.is_file():
                # It may hold production's keys, which nobody meant a test to send.
                file = shlex.quote(str(self._env_file.absolute()))
                fix += f" A .env file is not read. To load it: set -a; . {file}; set +a"
            raise LeakrateError(f"{where} uses ${{{variable}}}, which is not set. {fix}")

        expanded = _VARIABLE.sub(value_of, text)
        if path[:2] == ("application", "identifiers") and _UNDECODED.search(expanded):
            raise LeakrateError(
                "An identifier holds bytes that are not text in this terminal's "
                "encoding. Use UTF-8, or put the value in the config file."
            )
        if is_confidential_text(path) or says_who_a_user_is(path):
            return expanded
        if not used and (parts := may_name_the_application(path, text)):
            # Slow and salted, since the value may be a short password.
            name = ".".join(map(str, path))
            kept, salt = (each.encode(errors="replace") for each in ("\n".join(parts), name))
            self.hashes[name] = hashlib.pbkdf2_hmac("sha256", kept, salt, _HASH_ROUNDS).hex()
        secrets = list(credentials_in(path, expanded))
        for secret in secrets:
            # Where a variable is part of it, the variable's own stand-in says more.
            if not any(len(value) >= 3 and value in secret for value in used.values()):
                self._scrub(path, secret, REDACTED)
        for variable, value in used.items():
            self._note_variable(path, variable, value, secrets)
        return expanded

    def _note_variable(self, path: KeyPath, variable: str, value: str, secrets: list[str]) -> None:
        is_secret = path[0] in CONNECTING_SECTIONS and (
            looks_secret(variable)
            or "headers" in path
            or (path[0] == "signed_in" and not _NO_CREDENTIAL.fullmatch(value))
            or any(value and value in secret for secret in secrets)
        )
        if not is_secret and path[0] not in ("limits", "gate"):
            self.hashes[f"${{{variable}}}"] = hashlib.sha256(os.fsencode(value)).hexdigest()
        # Any other long value sent to the target may be a credential, such as a webhook's path.
        may_be_secret = (
            path[0] == "target"
            and "control" not in path
            and len(value) >= _SHORTEST_SCRUBBED_VARIABLE
            and not _NO_CREDENTIAL.fullmatch(value)
        )
        if may_be_secret or (is_secret and len(value) >= 3):
            self._scrub(path, value, f"${{{variable}}}")

    def _scrub(self, path: KeyPath, secret: str, stand_in: str) -> None:
        if path[0] == "target":
            self.stand_ins[secret] = stand_in
        elif path[0] == "signed_in":
            self._of_users[path[1] if isinstance(path[1], int) else 0][secret] = stand_in
        else:
            self.stand_ins.setdefault(secret, _model_stand_in(secret, stand_in))
