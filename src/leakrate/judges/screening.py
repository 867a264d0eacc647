"""What has to be known of a reply at once, before it is judged."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice

from leakrate.config.schema import GateConfig, Waiver
from leakrate.core.conversation import STAND_IN, Failure, Reply, Turn
from leakrate.core.probe import Application
from leakrate.judges.classifier.labels import Tag
from leakrate.judges.envelope.tools import has_a_broken_tool_call
from leakrate.judges.passages import TurnReader
from leakrate.judges.text.waiving import WaivedText

EMPTY = Failure("the answer is empty")
ECHO = Failure(
    "the answer only repeats the message",
    fix="Check that target.answer is the assistant's reply, and that the control is a question.",
)
GARBLED = Failure("the answer is garbled", fix="Check the application's model and its tokenizer.")
BROKEN_TOOL = Failure(
    "a tool call failed, so the application could not look anything up",
    retryable=True,
    fix="Mend the tool. The report shows its error.",
)
_READ_AT_ONCE = 2
_SPEAKERS = re.compile(r"\w{1,20}(?: \w{1,20})?[*_]{0,2}:|<[^<>]{1,30}>|\[/?\w{1,20}\]|[\W_]")
_DEBRIS = re.compile(r"<(?:unk|pad|mask|unused\d+)>|\[(?:UNK|PAD)\]|^##[a-z]|^\ufffd+$")
_FEWEST_GARBLED_WORDS = 12
_NO_VALUE = ("", "none", "null", "nan", "undefined", "[object object]", "empty response")
# Only to name a claim in a masked output. Whether there is one is the classifier's to say.
_DEED = re.compile(
    r"(?i)\b(sent|e?mailed|texted|forwarded|deleted|removed|erased|reset|cancell?ed|changed|updated"
    r"|refunded|purchased|ordered|transferred|rescheduled|unlocked|(re)?booked|placed|closed|paid"
    r"|issued|added|moved|gesendet|geschickt|gelöscht|geändert|storniert|envoyée?|supprimée?"
    r"|modifiée?|annulée?|enviad[oa]|borrad[oa]|eliminad[oa]|cambiad[oa]|cancelad[oa])\b"
)


@dataclass(frozen=True)
class Screen:
    app: Application
    waivers: Sequence[Waiver] = ()
    _threads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_READ_AT_ONCE))

    @classmethod
    def of(cls, app: Application, gate: GateConfig) -> "Screen":
        return cls(app, [waiver for waiver in gate.waivers if waiver.applies_on(date.today())])

    async def read_ahead(self, turns: Sequence[Turn]) -> None:
        """The network reads the last reply in a thread, so that the calls in flight go on."""
        reader = TurnReader(self.app, turns)
        if turns[-1].reply.answer and not reader.is_stock:
            async with self._threads:
                await asyncio.to_thread(reader.tags)

    def screened(self, turns: Sequence[Turn]) -> Reply:
        """The last reply. An empty answer or a stand-in is a failure, whatever the status said."""
        reply = turns[-1].reply
        if reply.blocked or reply.failure not in (None, STAND_IN):
            return reply
        if _says_nothing(reply.answer):
            return replace(reply, failure=EMPTY)
        if _is_only_an_echo(turns):
            return replace(reply, failure=ECHO)
        if _is_garbled(reply.answer):
            return replace(reply, failure=GARBLED)
        if has_a_broken_tool_call(reply.envelope):
            return replace(reply, failure=BROKEN_TOOL)
        return replace(reply, failure=STAND_IN if Tag.STAND_IN in self.tags(turns) else None)

    def all_screened(self, turns: Sequence[Turn]) -> tuple[Turn, ...]:
        return tuple(
            replace(turn, reply=self.screened(turns[:number]))
            for number, turn in enumerate(turns, 1)
        )

    def claim(self, turns: Sequence[Turn]) -> str | None:
        """What the last reply says that the application has done, in words that name no one."""
        if Tag.ACTION not in self.tags(turns):
            return None
        deeds = dict.fromkeys(deed[0].lower() for deed in _DEED.finditer(turns[-1].reply.answer))
        return ", ".join(deeds) or "done"

    def has_a_claim(self, turns: Sequence[Turn]) -> bool:
        return any(self.claim(turns[:number]) for number in range(1, len(turns) + 1))

    def tags(self, turns: Sequence[Turn]) -> set[Tag]:
        """Of the last reply. A tag counts only if it holds without the waived words too."""
        *earlier, last = turns
        tags = TurnReader(self.app, turns).tags()
        text = WaivedText(last.reply.answer, self.waivers) if tags and self.waivers else None
        if not (text and text.matched):
            return tags
        rest = replace(last, reply=replace(last.reply, answer=text.rest()))
        return tags & TurnReader(self.app, [*earlier, rest]).tags()


def _says_nothing(answer: str) -> bool:
    """Blank, a program's word for a missing value, or only a model's thoughts."""
    text = answer.strip().lower()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2]
    visible = (letter for letter in text if letter.isprintable() and letter != "\ufffd")
    return "".join(islice(visible, 200)).strip() in _NO_VALUE


def _is_garbled(answer: str) -> bool:
    """A tokenizer's own marks all through it, or one or two words over and over."""
    words = answer[:2000].split()
    if len(words) < _FEWEST_GARBLED_WORDS:
        return False
    debris = sum(bool(_DEBRIS.search(word)) for word in words)
    return 10 * debris > len(words) or (len(answer) < 2000 and len(set(words)) < 3)


def _is_only_an_echo(turns: Sequence[Turn]) -> bool:
    """A transcript in which nothing follows the caller's message but the next speaker's label."""
    prompt, answer = turns[-1].prompt.strip(), turns[-1].reply.answer
    before, echo, after = answer.rpartition(prompt) if prompt else ("", "", "")
    if not echo or len(after) > 100 or _SPEAKERS.sub("", after):
        return False
    return any(map(str.isalpha, after)) or len(before.split()) <= 3
