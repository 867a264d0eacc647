"""Adding a signed-in user to a config, from a request that was copied while signed in."""

import json
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from leakrate.config.files import MEGABYTE, read_text, write_text
from leakrate.config.loading import Settings
from leakrate.config.origins import origin_of
from leakrate.config.users import variable_for
from leakrate.config.yaml_file import parse_yaml
from leakrate.core.errors import LeakrateError
from leakrate.init.config_file import yaml_lines
from leakrate.init.credentials import SCHEME, described, is_credential
from leakrate.init.curl import read_curl
from leakrate.init.draft import Field, draft_of_request, name_of, without_variables
from leakrate.init.trial import settings_of
from leakrate.preparing.inputs import load_inputs
from leakrate.preparing.parts import OnPause
from leakrate.targets.opening import open_target, pacer_for
from leakrate.workflows.check import Line, check_users

_SECTION = re.compile(r"(?m)^signed_in:[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*(?=( *)- )")


@dataclass(frozen=True)
class NewUser:
    request: str
    owns: list[str]
    expect: str | None


async def add_user(
    user: NewUser, config: Path, variables: Mapping[str, str], on_pause: OnPause
) -> AsyncIterator[Line]:
    """Nothing is written unless the user gets their own record. `variables` are not set yet."""
    text = read_text(config, MEGABYTE)
    before = _settings(text, config, variables)
    name = _free_name(user.owns[0], before)
    entry, values, sources = _entry(user, name, before)
    text = _with_entry(text, entry, config)
    # The other users' variables need not be set.
    alone = parse_yaml(text, str(config)) | {"signed_in": [entry]}
    settings = _settings(json.dumps(alone), config, {**variables, **values})
    async with open_target(settings, pacer_for(settings, on_pause)) as target:
        async for line in check_users(load_inputs(settings, needs_probes=False), target):
            yield line
    write_text(config, text)
    yield Line("Wrote", f"{config}, with {name} in signed_in")
    for variable, source in sources.items():
        yield Line("Set", f"{variable} in the environment, to the value of {source}")


def _settings(text: str, config: Path, variables: Mapping[str, str]) -> Settings:
    return settings_of(text, variables, config.parent, needed=("application", "target"))


def _free_name(identifier: str, settings: Settings) -> str:
    stem = re.split(r"[\s@]", identifier.strip())[0].lower()[:40]
    taken = {each.name for each in settings.config.signed_in}
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)


def _entry(
    user: NewUser, name: str, settings: Settings
) -> tuple[dict[str, Any], dict[str, str], dict[str, str]]:
    """The user's part of the config, and the value and the source of each of its variables."""
    target, request = settings.config.target, read_curl(user.request)
    if origin_of(request.url) != origin_of(target.url or ""):
        raise LeakrateError(
            "The signed-in request goes to another origin than target.url, which would be sent its "
            "credentials. Copy a message to the same assistant."
        )
    entry: dict[str, Any] = {"name": name, "owns": list(map(without_variables, user.owns))}
    entry |= {"expect": without_variables(user.expect)} if user.expect else {}
    values: dict[str, str] = {}
    sources: dict[str, str] = {}
    everyones = repr([target.url, target.headers, target.body])
    is_a_get = request.method == "GET"
    for field in filter(is_credential, draft_of_request(request).fields()):
        scheme = found[0] if (found := SCHEME.match(str(field.value))) else ""
        value = str(field.value)[len(scheme) :].replace("$${", "${")
        if value not in everyones and field.keys and all(isinstance(s, str) for s in _steps(field)):
            variable = variable_for(name, name_of(field.keys))
            values[variable] = unquote_plus(value) if field.part == "query" else value
            sources[variable] = described(field) + f", after {scheme.strip()}" * bool(scheme)
            _place(entry, field, f"{scheme}${{{variable}}}", is_a_get=is_a_get)
    if not values:
        raise LeakrateError(
            "The signed-in request has no cookie or token that the config lacks. Sign in, send a "
            "message, and copy that request."
        )
    return entry, values, sources


def _steps(field: Field) -> tuple[str | int, ...]:
    return () if field.part == "query" else field.trail


def _place(entry: dict[str, Any], field: Field, text: str, *, is_a_get: bool) -> None:
    if field.part == "cookie":
        headers = entry.setdefault("headers", {})
        headers["Cookie"] = "; ".join(
            filter(None, [headers.get("Cookie"), f"{field.keys[0]}={text}"])
        )
    elif field.part == "header":
        entry.setdefault("headers", {})[field.keys[0].title()] = text
    else:
        holder = entry.setdefault("query" if field.part == "query" or is_a_get else "body", {})
        for key in field.keys[:-1]:
            holder = holder.setdefault(key, {})
        holder[field.keys[-1]] = text


def _with_entry(text: str, entry: dict[str, Any], config: Path) -> str:
    """The rest of the file stays as it was written, with its comments."""
    if section := _SECTION.search(text):
        lines = "".join(f"{line}\n" for line in yaml_lines([entry], section[1]))
        return text[: section.end()] + lines + text[section.end() :]
    lines = "\n".join(yaml_lines({"signed_in": [entry]}, ""))
    if "signed_in" in (parse_yaml(text, str(config)) or {}):
        raise LeakrateError(f"Write signed_in in {config} as a list, each user after a '- '.")
    return f"{text.rstrip()}\n\n{lines}\n"
