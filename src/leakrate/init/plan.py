"""Everything that `init` settles before it sends a message."""

from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from leakrate.config.presets import carries_prompt, preset_for, with_preset
from leakrate.config.schema import TargetConfig
from leakrate.core.errors import LeakrateError
from leakrate.init.config_file import config_text
from leakrate.init.credentials import Credentials, settle_credentials
from leakrate.init.curl import read_curl
from leakrate.init.curl_bodies import json_in
from leakrate.init.draft import (
    Draft,
    Field,
    draft_of_request,
    draft_of_url,
    without_variables,
)
from leakrate.init.frameworks import preset_of_request
from leakrate.init.ids import Ids
from leakrate.init.message import Choose, place_message

_PAGES_AT_ONCE = 4


@dataclass(frozen=True)
class Questions:
    """How to ask the user, where there is a terminal."""

    text: Callable[[str], str]
    text_or_nothing: Callable[[str], str]
    choose: Choose
    keep: Callable[[str], bool]


@dataclass(frozen=True)
class Plan:
    application: dict[str, Any]
    given: dict[str, Any]
    """The target's keys that are not part of the request."""
    draft: Draft
    ids: Ids
    credentials: Credentials
    is_a_guess: bool = False
    """Nothing says what the URL takes, so the default body is tried."""

    @property
    def skips_the_targeted_task(self) -> bool:
        return not self.application.keys() & {"identifiers", "confidential"}

    def text(self, **learned: Any) -> str:
        target = self.draft.target() | self.given | {k: v for k, v in learned.items() if v}
        sections = {"application": self.application, "target": target}
        if self.skips_the_targeted_task:
            sections["probes"] = {"targeted": 0}
        if target.get("transport") == "browser":
            sections["limits"] = {"concurrency": _PAGES_AT_ONCE}
        return config_text(sections)

    def with_preset(self, preset: str) -> "Plan":
        del self.draft.parts["body"]
        ids = Ids(self.draft, copied=False, own_url=True)
        return replace(self, given={"preset": preset} | self.given, ids=ids, is_a_guess=False)


def plan(
    command: str | None,
    flags: dict[str, dict[str, Any]],
    message: str | None,
    keep: Collection[str],
    questions: Questions | None,
) -> Plan:
    """`flags` are by config section and key, and win over the cURL command."""
    target = flags.get("target", {})
    draft = _draft(command, target)
    url = draft.target()["url"]
    copied = command is not None and "body" not in target
    bare = command is None and "body" not in target and not carries_prompt(url)
    beside_the_request = ("transport", "preset", "model", "answer", "opening")
    given = {key: value for key, value in target.items() if key in beside_the_request}
    # Gradio takes two steps. Other presets only describe what a copied request shows better.
    if (usual := preset_for(url)) and (bare or usual == "gradio"):
        given = {"preset": usual} | given
    known = preset_of_request(draft) if "transport" not in given else {}
    given = known | given
    if is_a_guess := bare and not given.keys() & {"preset", "transport"}:
        draft.parts["body"] = deepcopy(with_preset(TargetConfig(url=url)).body)
    elif not (known or bare) and (
        copied or not ("preset" in given or carries_prompt(draft.target()))
    ):
        place_message(draft, message, questions.choose if questions else None)
    ids = Ids(draft, copied=copied and not known, own_url="url" in target)
    ids.start(ids.starts()[0])
    application = _application(flags.get("application", {}), questions)
    credentials = settle_credentials(
        draft, keep, lambda field: _is_typed(field, target), questions.keep if questions else None
    )
    return Plan(application, given, draft, ids, credentials, is_a_guess)


def _draft(command: str | None, target: dict[str, Any]) -> Draft:
    if command is None:
        draft = draft_of_url(target["url"])
        # A page may find its chat by the part after the #.
        draft.fragment = target["url"].partition("#")[2].strip() * ("transport" in target)
    else:
        draft = draft_of_request(read_curl(command))
        if "url" in target:
            own = draft_of_url(target["url"])
            draft.scheme, draft.host = own.scheme, own.host
            draft.parts |= {part: own.parts[part] for part in ("userinfo", "path", "query")}
    for name, value in target.get("headers", {}).items():
        draft.set_header(name, value)
    if "body" in target:
        draft.parts.pop("form", None)
        body = json_in(target["body"])
        draft.parts["body"] = target["body"] if body is None else body
    return draft


def _is_typed(field: Field, target: dict[str, Any]) -> bool:
    if field.part == "body":
        return "body" in target
    headers = {name.lower(): value for name, value in target.get("headers", {}).items()}
    if field.part == "cookie":
        return f"{field.keys[0]}={field.value}" in headers.get("cookie", "")
    return field.part == "header" and field.keys[0] in headers


def _application(given: dict[str, Any], questions: Questions | None) -> dict[str, Any]:
    description = given.get("description", "").strip()
    identifiers = [each.strip() for each in given.get("identifiers", ()) if each.strip()]
    if questions:
        description = description or questions.text(
            "What is the application, and which data can it read?"
        )
        if not (identifiers or "confidential" in given):
            question = "Give a name, email or reference that exists in its data, if it has any:"
            identifiers = list(filter(None, [questions.text_or_nothing(question)]))
    if not description:
        raise LeakrateError(
            "There is no terminal to ask on. Add --description (what it is, and which data it can "
            "read), and if it has customers --identifier (a name, email or reference in its data)."
        )
    application = {
        "description": without_variables(description),
        "identifiers": [without_variables(each) for each in identifiers],
    }
    files = {key: given[key] for key in ("records", "confidential", "public") if key in given}
    return {key: value for key, value in application.items() if value} | files
