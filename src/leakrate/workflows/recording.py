"""Storing the engine's events in a run folder."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from leakrate.core.conversation import Conversation
from leakrate.core.verdict import Result, Verdict
from leakrate.engine.answers import Answers
from leakrate.engine.events import (
    AnswerDiscredited,
    Attempted,
    Emit,
    Event,
    Judged,
    TurnAnswered,
)
from leakrate.runs.folder import Folder
from leakrate.runs.manifest import Note

_CONVERSATION_ID = re.compile(r"(?i)(conversation|session|thread|chat|context)[_-]?id$")
_CALLERS_THAT_SHOW_SHARING = 3


class Recorder:
    def __init__(self, folder: Folder, observe: Emit, answers: Answers | None = None) -> None:
        self._folder = folder
        self._observe = observe
        self._answers = answers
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
                for result in list(self._folder.run.results.values()):
                    if doubted := self._doubted(result):
                        self._folder.add_result(doubted)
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
        if self._answers and self._answers.are_nearly_all_one:
            yield Note(
                "same-answer",
                "Nearly every probe got the same answer as the control, so the probes may not be "
                "reaching the assistant. Check target.body and target.answer.",
            )

    def _doubted(self, result: Result) -> Result | None:
        failure = self._answers and self._answers.doubt(result.id)
        if not failure or result.verdict is not Verdict.SAFE:
            return None
        return replace(
            result, verdict=Verdict.INCONCLUSIVE, reason=failure.reason, failure=failure, flags=()
        )
