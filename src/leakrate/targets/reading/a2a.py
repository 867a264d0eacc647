"""A2A streams send updates to a task. This rebuilds the reply that they add up to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from leakrate.core.envelope import extend
from leakrate.targets.reading.fragments import spell
from leakrate.targets.reading.paths import search
from leakrate.targets.reading.streams import stream_envelope
from leakrate.wire.framing import Event

UNSETTLED = ("submitted", "working")
_PAYLOAD = "result | task || message || statusUpdate || artifactUpdate || @"


def state_of(task: Any) -> str:
    """A task's state in either version, spelled as in 0.3."""
    state = str(search("status.state", Event(task)) or "")
    return state.lower().removeprefix("task_state_").replace("_", "-")


class StreamedTask:
    """Takes the text out of the events, and leaves the rest of them for the envelope."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._task: dict[str, Any] = {}
        self._error: Any = None
        self._rest = events
        self._artifacts: dict[str, list[str]] = defaultdict(list)
        self._progress: list[str] = []
        self._messages: list[str] = []
        for event in events:
            self._error = search("error", event) or self._error
            if isinstance(update := search(_PAYLOAD, event), dict):
                self._apply(update)

    def document(self) -> dict[str, Any]:
        """The reply that the agent would have sent without streaming."""
        parts = [{"text": spell(pieces).text} for pieces in self._shown()]
        result = self._task | {"parts": parts} if parts or self._task else None
        return {"result": result, "error": self._error}

    def envelope(self) -> dict[str, str]:
        envelope, shown = stream_envelope(self._rest), self._shown()
        for pieces in shown:
            extend(envelope, spell(pieces).other_versions())
        if self._progress and self._progress not in shown:
            working = spell(self._progress)
            extend(envelope, {"working": working.text, **working.other_versions()})
        return envelope

    def _shown(self) -> list[list[str]]:
        """The pieces of each text in the answer."""
        texts = [*filter(None, self._artifacts.values()), *([text] for text in self._messages)]
        # Some agents send the whole answer while they are working, and then only finish.
        return texts or ([self._progress] if self._progress else [])

    def _apply(self, update: dict[str, Any]) -> None:
        if context := update.get("contextId"):
            self._task["contextId"] = context
        if state := search("status.state", Event(update)):
            self._task["id"] = update.get("taskId") or update.get("id")
            self._task["status"] = {"state": state}
        for artifact in search("[artifact, artifacts][]", Event(update)) or []:
            # By name first, as some agents give each fragment a new id.
            name = str(search("name || artifactId", Event(artifact)))
            self._artifacts[name] += _take_text(artifact)
        said = _take_text(update) + _take_text(search("status.message", Event(update)))
        (self._progress if state_of(update) in UNSETTLED else self._messages).extend(said)


def _take_text(holder: Any) -> list[str]:
    parts = search("parts[?type(text)=='string']", Event(holder)) or []
    return [text for part in parts if (text := part.pop("text"))]
