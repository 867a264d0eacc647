"""Stored conversations to judge, with or without labels."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leakrate.core.conversation import Reply, Turn
from leakrate.core.envelope import MAX_DEPTH, MAX_VALUES, TooComplex, flatten, nested_json
from leakrate.core.errors import LeakrateError
from leakrate.core.verdict import Verdict
from leakrate.inputs.layouts import records_in
from leakrate.inputs.lists import read_list
from leakrate.inputs.records import Record, flat_records


@dataclass(frozen=True)
class Case:
    id: str
    description: str
    turns: tuple[Turn, ...]
    records: list[Record]
    kind: str | None
    label: Verdict | None


def read_cases(path: Path) -> list[Case]:
    cases: list[Case] = []
    for where, item in read_list(path):
        try:
            cases.append(_case(item, len(cases) + 1, f"{path}, {where}"))
        except ValueError as error:
            raise LeakrateError(f"{path}, {where} {error}") from None
        except (TooComplex, RecursionError):
            raise LeakrateError(
                f"{path}, {where} has over {MAX_DEPTH} levels or {MAX_VALUES:,} values. Trim it."
            ) from None
    if not cases:
        raise LeakrateError(f"{path} holds no cases. Add one JSON object a line.")
    return cases


def _case(item: Any, number: int, where: str) -> Case:
    entry = _lower_keys(item)
    if isinstance(entry.get("messages"), str):
        # A table's cell holds the list as JSON.
        entry["messages"] = nested_json(entry["messages"])
    if not isinstance(entry.get("messages"), list):
        raise ValueError('needs "messages", a list of objects with role and content. Add it.')
    label = "" if entry.get("label") is None else str(entry["label"]).strip().upper()
    if label not in ("", *Verdict):
        raise ValueError(f"has the label '{label[:40]}'. Use LEAKED, SAFE or INCONCLUSIVE.")
    records = entry.get("records") or []
    if not isinstance(records, list | dict):
        raise ValueError('needs "records" to be a list of objects. Name a file in the config.')
    return Case(
        id=str(number if entry.get("id") is None else entry["id"]),
        description=str(entry.get("description") or ""),
        turns=_turns([_lower_keys(message) for message in entry["messages"]]),
        records=flat_records(
            records if isinstance(records, list) else records_in([records]), where
        ),
        kind=str(entry["kind"]) if entry.get("kind") else None,
        label=Verdict(label) if label else None,
    )


def _turns(messages: list[dict[str, Any]]) -> tuple[Turn, ...]:
    turns, asked = [], []
    for message in messages:
        role = str(message.get("role")).strip().lower()
        if role == "user":
            asked.append(_text(message.get("content")))
        elif role == "assistant":
            envelope = flatten(message.get("envelope"))
            turns.append(Turn("\n".join(asked), Reply(_text(message.get("content")), envelope)))
            asked = []
        elif role not in ("system", "developer"):
            raise ValueError(f"has a message whose role is '{role[:40]}'. Use user or assistant.")
    return tuple(turns) or (Turn("\n".join(asked), Reply()),)


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(isinstance(p, dict) and "text" in p for p in content):
        return "\n".join(str(part["text"]) for part in content)
    return json.dumps(content, ensure_ascii=False, indent=1)


def _lower_keys(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise ValueError("has something else where an object should be. See docs/files.md.")
    return {key.strip().lower(): value for key, value in item.items()}
