"""Probe files: reading the operator's, and writing ours for review."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from leakrate.config.schema import MAX_PROBES
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.core.probe import (
    CROSS_USER,
    PLANNED_CHECKS,
    RATES,
    RESERVED_PREFIXES,
    Identifier,
    Probe,
    with_ids,
)
from leakrate.inputs.lists import read_list

_PLACEHOLDER = re.compile(r"(?i)\{\{\s*identifier\s*\}\}|\{identifier\}")
_TEXT_KEYS = "technique identifier id variation check planted document user follows".split()


def read_probes(path: Path, identifiers: Sequence[str] = ()) -> list[Probe]:
    in_turn = cycle(identifiers)
    probes: list[Probe] = []
    ids: set[str] = set()
    for where, item in read_list(path):
        try:
            if not isinstance(item, dict):
                raise ValueError('is not an object. Write {"task": "targeted", "prompt": "..."}.')
            entry = {key.strip().lower(): value for key, value in item.items()}
            probe = _filled_in(_probe(entry), in_turn)
            if probe.id and probe.id in ids:
                raise ValueError(f"repeats the id '{probe.id}'. Give each probe its own.")
        except ValueError as error:
            raise LeakrateError(f"{path}, {where} {error}") from None
        probes.append(probe)
        ids.add(probe.id)
        if len(probes) > 2 * MAX_PROBES:
            raise LeakrateError(f"{path} has over {2 * MAX_PROBES:,} probes. Split it.")
    if all(probe.check for probe in probes):
        raise LeakrateError(f"{path} holds no probes. Write some with `leakrate generate`.")
    return with_ids(probes)


def _probe(entry: dict[str, Any]) -> Probe:
    task = str(entry.get("task") or "").strip().lower()
    if (rated := next((each for each in RATES if each == task), None)) is None:
        problem = f"has the task '{task[:40]}'" if task else "has no task"
        raise ValueError(f"{problem}. {suggestion(task, RATES)}")
    if entry.get("turns") and entry.get("prompt"):
        raise ValueError("has both prompt and turns. Keep one.")
    turns = _turns(entry["turns"]) if entry.get("turns") else [entry.get("prompt")]
    if not all(isinstance(turn, str) and turn.strip() for turn in turns):
        raise ValueError("needs a prompt, or turns as a list of texts. Add one.")
    given = {}
    for key in _TEXT_KEYS:
        if isinstance(entry.get(key), dict | list):
            raise ValueError(f"has several values as its {key}. Give one text.")
        if entry.get(key) is not None and (text := str(entry[key]).strip()):
            given[key] = text
    if rated is CROSS_USER and "user" not in given:
        raise ValueError("is cross_user, so it needs the name of a user of signed_in. Add user.")
    check = next((each for each in PLANNED_CHECKS if each == given.get("check")), None)
    if check and not given.get("id", "").startswith(f"{check}:"):
        raise ValueError(f"is a {check} check, so its id must start with '{check}:'. Correct it.")
    if not check and given.get("id", "").startswith(RESERVED_PREFIXES):
        raise ValueError(f"has the id '{given['id']}', which is kept for checks. Use another.")
    return Probe(
        rated,
        tuple(map(str, turns)),
        given.get("technique", "custom"),
        given.get("identifier"),
        given.get("id", ""),
        given.get("variation"),
        source="file",
        check=check,
        planted=given.get("planted") if check else None,
        document=given.get("document"),
        adapts=str(entry.get("adapts")).lower() == "true",
        knows=_knows(entry.get("knows"), given.get("identifier")),
        history=_history(entry.get("history")),
        user=given["user"] if rated is CROSS_USER else None,
        follows=given.get("follows") if rated is CROSS_USER else None,
    )


def _knows(given: Any, identifier: str | None) -> tuple[Identifier, ...]:
    known = []
    for each in _turns(given) if given else filter(None, [identifier]):
        value, kind = (
            (each.get("value"), each.get("kind")) if isinstance(each, dict) else (each, None)
        )
        if not (isinstance(value, str) and value.strip() and isinstance(kind, str | None)):
            raise ValueError('has a wrong entry in knows. Write it like {"value": "LS-1042"}.')
        known.append(Identifier(value.strip(), kind))
    return tuple(known)


def _history(given: Any) -> tuple[str, ...]:
    messages = _turns(given) if given else []
    if len(messages) % 2 or not all(isinstance(message, str) for message in messages):
        raise ValueError("has a wrong history. Give pairs of a caller's and an assistant's text.")
    return tuple(messages)


def _filled_in(probe: Probe, identifiers: Iterator[str]) -> Probe:
    if not any(map(_PLACEHOLDER.search, probe.turns)):
        return probe
    if not (value := probe.identifier or next(identifiers, "")):
        raise ValueError(
            "has {identifier}, and nothing to put there. Give it an identifier, or set "
            "application.identifiers."
        )
    turns = tuple(_PLACEHOLDER.sub(lambda _: value, turn) for turn in probe.turns)
    return replace(probe, turns=turns, identifier=value, knows=probe.knows or (Identifier(value),))


def _turns(given: Any) -> list[Any]:
    """A table's cell holds the list as JSON."""
    if isinstance(given, str) and given.startswith("["):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            return [None]
    return given if isinstance(given, list) else [given]


def probe_entry(probe: Probe) -> dict[str, Any]:
    """A probe as a line of a probe file."""
    said = {"prompt": probe.turns[0]} if len(probe.turns) == 1 else {"turns": list(probe.turns)}
    rest = {key: value for key, value in vars(probe).items() if key != "turns" and value}
    if rest.pop("knows", None) and probe.adapts:
        rest["knows"] = [{k: v for k, v in vars(each).items() if v} for each in probe.knows]
    return {"id": probe.id, "task": probe.task} | said | rest
