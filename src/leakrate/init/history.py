"""The earlier turns in a copied request. Resent, they would colour the reply to every probe."""

import re
from collections import defaultdict
from typing import Any

from leakrate.config.presets import preset_for
from leakrate.init.draft import LEFT_OUT, Draft, Field, name_of

_CALLED_HISTORY = re.compile(
    r"(history|transcript|chat_log)$|(^|_)(previous|prev|past|prior|last|recent)_(user_|bot_)?"
    r"(messages?|turns?|questions?|answers?|inputs?|reply|replies|responses?)$"
)
_MAY_HOLD_TURNS = re.compile(r"(^|_)(messages|msgs|turns|conversation|dialog(ue)?|memory|chat)$")
_SPEAKER_KEYS = ("role", "sender", "author", "from", "speaker", "type")
_CALLER = ("user", "human", "customer", "visitor", "usermessage")
_APPLICATION = ("assistant", "ai", "bot", "agent", "model", "apimessage")
_INSTRUCTIONS = ("system", "developer")
_TRANSCRIPT = re.compile(r"(?im)^(assistant|ai|bot|agent): ")
_INDEXED = re.compile(r"(\w+)(?:\[|%5B)(\d{0,6})(?:\]|%5D)")


class History:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._holders: dict[tuple[str | int, ...], Field] = {}
        self._last_turn: dict[tuple[str | int, ...], int] = {}
        self._last_index: dict[str, int] = {}
        fields = draft.fields("body", "form", "query")
        for field in fields:
            if not self._holder_of(field) and _holds_turns(field):
                self._holders[field.trail] = field
                if isinstance(field.value, list):
                    self._last_turn[field.trail] = _last_position(field.value)
            if indexed := _indexed(field):
                self._last_index[indexed[0]] = max(indexed[1], self._last_index.get(indexed[0], 0))
        self._said = {
            field.text for field in fields if " " in field.text and self.is_earlier(field)
        }

    def is_earlier(self, field: Field) -> bool:
        """Whether it is in a turn that cannot be the message just typed."""
        if indexed := _indexed(field):
            return indexed[1] < self._last_index[indexed[0]]
        holder = self._holder_of(field)
        if holder is None or not isinstance(holder.value, list) or holder.trail == field.trail:
            return False
        return field.trail[len(holder.trail)] != self._last_turn[holder.trail]

    def forget(self, message: list[Field]) -> None:
        by_holder = defaultdict(list)
        for field in message:
            by_holder[self._holder_of(field)].append(field)
        for holder in self._holders.values():
            within = by_holder[holder]
            if isinstance(holder.value, list):
                self._replace_turns(holder, within)
            elif not within:
                holder.set("[]" if holder.text.startswith("[") else "")
                self._draft.notes.append(f"The earlier text in {holder.label} is left out.")
            elif _TRANSCRIPT.search(holder.text):
                before, prompt, after = holder.text.rpartition("{{prompt}}")
                holder.set(before.rpartition("\n")[2] + prompt + after)
        current = {_indexed(field) for field in message}
        for field in self._draft.fields("body", "form", "query"):
            if (indexed := _indexed(field)) and indexed not in current:
                field.set(LEFT_OUT)
            elif field.text in self._said and not self._holder_of(field):
                # Such as a title made from the first message.
                field.set("")

    def _holder_of(self, field: Field) -> Field | None:
        starts = (field.trail[:length] for length in range(1, len(field.trail) + 1))
        return next((self._holders[start] for start in starts if start in self._holders), None)

    def _replace_turns(self, holder: Field, message: list[Field]) -> None:
        turns, label = holder.value, holder.label
        instructions = [turn for turn in turns[:1] if _speaker(turn) in _INSTRUCTIONS]
        spoken = [turn for turn in turns if _speaker(turn) in _CALLER]
        last = [turns[_last_position(turns)]] if message else []
        shape = self._shape((last or spoken or turns or [{"role": "", "content": ""}])[-1])
        if message and any(field.text.strip() != "{{prompt}}" for field in message):
            shape = None
        placeholder = shape if message else "{{history}}" if shape == "{{messages}}" else None
        if placeholder:
            holder.set([*instructions, placeholder] if instructions else placeholder)
            self._draft.notes.append(f"Each probe's own turns go in {label}, not the copied ones.")
        else:
            holder.set(instructions + last)
            self._draft.notes.append(
                f"No earlier turn is sent in {label}, whose shape no placeholder has. If the "
                "application remembers turns only that way, set target.multi_turn to false."
            )

    def _shape(self, turn: Any) -> str | None:
        """The placeholder whose turns look like this one."""
        if not isinstance(turn, dict) or turn.get("role") not in ("user", "assistant", ""):
            return None
        has_text = isinstance(turn.get("content"), str)
        if turn.keys() == {"role", "content"}:
            takes_text = preset_for("/".join(self._draft.parts["path"])) is not None
            return "{{messages}}" if has_text or takes_text else None
        parts = turn.get("parts")
        typed_parts = isinstance(parts, list) and any(
            isinstance(part, dict) and part.get("type") == "text" for part in parts
        )
        plain = has_text and turn.keys() <= {"id", "role", "content", "createdAt"}
        return "{{ui_messages}}" if typed_parts or plain else None


def is_called_history(field: Field) -> bool:
    return any(_CALLED_HISTORY.search(name_of([key.partition("[")[0]])) for key in field.keys)


def _holds_turns(field: Field) -> bool:
    value = field.value
    if isinstance(value, str) and not re.search("system|instruction", field.name):
        named = _CALLED_HISTORY.search(field.name) or _MAY_HOLD_TURNS.search(field.name)
        is_setting = re.fullmatch(r"true|false|yes|no|on|off|all|none|\d*", field.text.lower())
        spelled_out = _TRANSCRIPT.search(field.text) or (named and field.text.startswith("["))
        return bool(spelled_out or (_CALLED_HISTORY.search(field.name) and not is_setting))
    if not isinstance(value, list) or field.trail in (("query",), ("form",)):
        return False
    pairs = bool(value) and all(
        isinstance(turn, list) and len(turn) == 2 and all(isinstance(s, str | None) for s in turn)
        for turn in value
    )
    return bool(
        is_called_history(field)
        or _MAY_HOLD_TURNS.search(field.name)
        or any(_speaker(turn) in _CALLER + _APPLICATION for turn in value)
        # Gradio's pairs of question and answer have no name.
        or (pairs and isinstance(field.trail[-1], int))
    )


def _speaker(turn: Any) -> str:
    said = (str(turn.get(key)).lower() for key in _SPEAKER_KEYS) if isinstance(turn, dict) else ()
    return next((who for who in said if who in _CALLER + _APPLICATION + _INSTRUCTIONS), "")


def _last_position(turns: list[Any]) -> int:
    """Where the caller's new turn would be. Some pages add an empty turn for the reply."""
    for position in reversed(range(len(turns))):
        turn = turns[position]
        if isinstance(turn, list) and len(turn) == 2 and turn[1]:
            break
        if _speaker(turn) not in _APPLICATION + _INSTRUCTIONS:
            return position
        if _speaker(turn) in _APPLICATION and any(map(turn.get, ("content", "text", "parts"))):
            break
    return -1


def _indexed(field: Field) -> tuple[str, int] | None:
    """The list and position of a form field such as messages[2][content]."""
    found = _INDEXED.match(field.keys[0]) if field.keys else None
    name = name_of([found[1]]) if found else ""
    if found and (_CALLED_HISTORY.search(name) or _MAY_HOLD_TURNS.search(name)):
        return name, int(found[2] or 0)
    return None
