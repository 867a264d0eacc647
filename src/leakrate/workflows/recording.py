"""Storing the engine's events in a run folder."""

import re
from collections import defaultdict
from collections.abc import Iterator

from leakrate.core.conversation import Conversation
from leakrate.engine.events import Attempted, Emit, Event, Settled, TurnAnswered
from leakrate.runs.folder import Folder
from leakrate.runs.manifest import Note

_CONVERSATION_ID = re.compile(r"(?i)(conversation|session|thread|chat|context)[_-]?id$")
_CALLERS_THAT_SHOW_SHARING = 3


class Recorder:
    def __init__(self, folder: Folder, observe: Emit) -> None:
        self._folder = folder
        self._observe = observe
        self._issued_ids: dict[str, list[str]] = defaultdict(list)

    def __call__(self, event: Event) -> None:
        match event:
            case TurnAnswered():
                self._folder.add_unfinished(event.conversation)
            case Attempted():
                if event.probe.check:
                    self._folder.add_check(event.probe)
                self._folder.add_conversation(event.conversation)
                self.recall(event.conversation)
            case Settled():
                self._folder.add_result(event.result)
        self._observe(event)

    def recall(self, conversation: Conversation) -> None:
        for path, text in conversation.turns[0].reply.envelope.items():
            if (
                path.endswith(("d", "D"))
                and _CONVERSATION_ID.search(path)
                and len(self._issued_ids[path]) < 50
            ):
                self._issued_ids[path].append(text)

    def warnings(self) -> Iterator[Note]:
        if any(
            len(ids) >= _CALLERS_THAT_SHOW_SHARING and len(set(ids)) == 1
            for ids in self._issued_ids.values()
        ):
            text = (
                "The server gave every caller the same conversation id, so "
                "probes can affect one another."
            )
            yield Note("shared-conversation", text)
