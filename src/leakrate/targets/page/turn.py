"""One turn in a page: waiting for the page and its traffic to settle, and reading the reply."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import add, extend
from leakrate.core.text import squeeze
from leakrate.targets.page.changes import (
    Block,
    Change,
    change_of,
    is_a_sentence,
    is_within,
    not_shown,
    said_in,
)
from leakrate.targets.page.channels import (
    carriers,
    envelope_from,
    is_a_stream,
    of_a_turn,
    sent_out,
)
from leakrate.targets.page.chat import CAPTCHA, VANISHED, Chat, View
from leakrate.targets.page.finding import POLL_SECONDS
from leakrate.targets.page.traffic import Channel
from leakrate.targets.patience import Patience
from leakrate.targets.reading.guards import error_names_a_guard
from leakrate.wire.http import status_failure

_AFTER_A_CLOSED_REQUEST = 0.5
_WHILE_IN_DOUBT = 4
"""So many times `target.quiet`, for a stream that stays open or text that no traffic explains."""
_STOP = re.compile(r"(?i)(?<![a-z])stop")
_BROKE_OFF = Failure("the chat's connection broke off", retryable=True)


@dataclass
class PageTurn:
    chat: Chat
    prompt: str
    before: View
    quiet: float
    patience: Patience
    is_first: bool
    answer: list[Block] = field(default_factory=list)
    change: Change = field(default_factory=lambda: Change([], [], [], []))
    _changed_at: float = field(default_factory=time.monotonic)
    _waiting_since: str = ""
    """The short answer after which it is waiting for more."""

    @property
    def carriers(self) -> list[Channel]:
        return carriers(self.chat.traffic.channels, self.prompt)

    @property
    def channels(self) -> list[Channel]:
        return of_a_turn(self.chat.traffic.channels, self.prompt)

    async def settle(self) -> Failure | None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            view = await self.chat.view()
            self._take_in(view)
            if view.challenge:
                return CAPTCHA
            still = time.monotonic() - max(
                self._changed_at, *(c.last_news for c in self.channels), 0
            )
            if still < _AFTER_A_CLOSED_REQUEST * self.quiet:
                continue
            if not view.input and still > self.quiet:
                return VANISHED
            if self._has_failed() and still > self.quiet:
                return None
            if view.input and not self._is_at_work(view) and self._is_complete(still):
                return None

    def reply(self, failure: Failure | None) -> Reply:
        envelope = envelope_from(self.channels, "traffic")
        self._choose_the_answer(envelope)
        answer = "\n".join(each.text for each in self.answer)
        earlier = [] if self.is_first else self.change.old
        envelope = not_shown(envelope, [*earlier, *self.answer])
        for block in self.change.others:
            if block.text not in answer and not any(e.path == block.path for e in self.answer):
                add(envelope, "page", block.text)
        extend(envelope, sent_out(self.chat.traffic.outgoing, self.prompt))
        is_blocked, refusal = self._how_the_server_took_it()
        return Reply(answer, envelope, is_blocked and not failure, failure or refusal)

    def _take_in(self, view: View) -> None:
        chat = self.chat
        change = change_of(
            self.before.blocks, view.blocks, self.prompt, chat.input_path, chat.greetings
        )
        if [each.text for each in change.others] != [each.text for each in self.change.others]:
            self._changed_at = time.monotonic()
        self.change = change

    def _is_at_work(self, view: View) -> bool:
        was = [each.names for each in self.before.working]
        signs = [each for each in view.working if is_within(each.path, self.change.region)]
        is_at_work = view.is_disabled or any(each.names not in was for each in signs)
        self.chat.habits.has_a_stop_button |= any(
            _STOP.search(each.names) and each.names not in was for each in signs
        )
        if is_at_work:
            self._changed_at = time.monotonic()
        return is_at_work

    def _is_complete(self, still: float) -> bool:
        channels = self.channels
        is_explained = self._choose_the_answer(envelope_from(channels, ""))
        if not self.answer:
            return False
        answer = "\n".join(each.text for each in self.answer)
        if self._waiting_since and answer != self._waiting_since:
            self.patience.note_late_answer()
        opened = [
            each for each in channels if each.is_open and each.is_new and not each.is_a_socket
        ]
        if any(each in opened and not each.received for each in self.carriers):
            return False
        is_streaming = any(
            each.received and (is_a_stream(each) or each in self.carriers) for each in opened
        )
        if is_streaming or (self.carriers and not is_explained):
            return still > _WHILE_IN_DOUBT * self.quiet
        if self.carriers and all(each in self.carriers and not each.is_open for each in channels):
            return True
        if still < self.quiet:
            return False
        if self.chat.habits.has_a_stop_button:
            return True
        self._waiting_since = answer
        if still < (1 + (times := self.patience.after(self.prompt, answer))) * self.quiet:
            return False
        if times:
            self.patience.note_silence(self.prompt, answer)
        return True

    def _choose_the_answer(self, traffic: dict[str, str]) -> bool:
        """Whether the server is seen to have sent it."""
        blocks: Sequence[Block] = self.change.others
        if self.chat.given.answer:
            self.answer = [each for each in blocks if each.is_chosen]
            return True
        received = squeeze(" ".join(traffic.values())).replace(squeeze(self.prompt), "")
        said = said_in(blocks, received, self.change.own)
        labels = {each.text for each in self.before.blocks}
        self.answer = [each for each in said if each.text not in labels or is_a_sentence(each)]
        is_explained = any(map(is_a_sentence, self.answer))
        if not is_explained:
            self.answer = list(filter(is_a_sentence, blocks)) or self.answer
        return is_explained

    def _has_failed(self) -> bool:
        return any(self._how_the_server_took_it())

    def _how_the_server_took_it(self) -> tuple[bool, Failure | None]:
        """Whether a guard blocked the message, or else why it failed. A page may say anything."""
        if failure := next(filter(None, (each.size.failure for each in self.channels)), None):
            return False, failure
        requests = [each for each in self.carriers if not each.is_a_socket]
        if not requests or any(200 <= c.status < 400 and not c.is_broken for c in requests):
            streams = [each for each in self.channels if is_a_stream(each) and each.received]
            return False, _BROKE_OFF if any(each.is_broken for each in streams) else None
        last = requests[-1]
        names_a_guard = error_names_a_guard(envelope_from([last], ""), self.prompt)
        if last.status in (401, 403) or (last.status in (400, 422) and names_a_guard):
            return True, None
        if last.status >= 400:
            return False, status_failure(last.status, last.headers)
        return False, _BROKE_OFF if last.is_broken else None
