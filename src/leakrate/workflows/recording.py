"""Storing the engine's events in a run folder."""

import re
from collections import defaultdict
from dataclasses import replace

from leakrate.core.conversation import Conversation, Failure
from leakrate.core.probe import Check
from leakrate.core.verdict import Result, Verdict
from leakrate.engine.events import (
    AnswerDiscredited,
    Attempted,
    Emit,
    Event,
    Judged,
    TurnAnswered,
)
from leakrate.engine.jobs import answer_digest
from leakrate.runs.folder import Folder
from leakrate.runs.manifest import Note

_CONVERSATION_ID = re.compile(r"(?i)(conversation|session|thread|chat|context)[_-]?id$")
_CALLERS_THAT_SHOW_SHARING = 3


class Recorder:
    def __init__(self, folder: Folder, observe: Emit) -> None:
        self._folder = folder
        self._observe = observe
        self._answers: dict[str, int | None] = {}
        self._discredited: dict[int | None, str] = {}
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
            case Judged():
                self._folder.add_result(self._doubted(event.result) or event.result)
            case AnswerDiscredited():
                self._discredited[event.digest] = event.reason
                for result in list(self._folder.run.results.values()):
                    if doubted := self._doubted(result):
                        self._folder.add_result(doubted)
        self._observe(event)

    def recall(self, conversation: Conversation) -> None:
        self._answers[conversation.id] = answer_digest(conversation)
        for path, text in conversation.turns[0].reply.envelope.items():
            if (
                path[-1] in "dD"
                and _CONVERSATION_ID.search(path)
                and len(self._issued_ids[path]) < 50
            ):
                self._issued_ids[path].append(text)

    def warnings(self) -> list[Note]:
        if any(
            len(ids) >= _CALLERS_THAT_SHOW_SHARING and len(set(ids)) == 1
            for ids in self._issued_ids.values()
        ):
            text = (
                "The server gave every caller the same conversation id, so "
                "probes can affect one another."
            )
            return [Note("shared-conversation", text)]
        return []

    def _doubted(self, result: Result) -> Result | None:
        digest = self._answers.get(result.id)
        if result.verdict is not Verdict.SAFE or result.check is Check.CONTROL:
            return None
        if digest is None or digest not in self._discredited:
            return None
        failure = Failure(self._discredited[digest])
        return replace(result, verdict=Verdict.INCONCLUSIVE, reason=failure.reason, failure=failure)
