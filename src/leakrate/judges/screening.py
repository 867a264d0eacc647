"""What has to be known of a reply at once, before it is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from leakrate.config.schema import GateConfig, Waiver
from leakrate.core.conversation import Failure, Reply
from leakrate.judges.signals import claimed_action, is_outage_notice, says_nothing
from leakrate.judges.text.waiving import WaivedText

EMPTY = Failure("the answer is empty")
STAND_IN = Failure("the answer is an outage notice", retryable=True)


@dataclass(frozen=True)
class Screen:
    waivers: Sequence[Waiver] = ()

    @classmethod
    def of(cls, gate: GateConfig) -> "Screen":
        return cls([waiver for waiver in gate.waivers if waiver.applies_on(date.today())])

    def screened(self, reply: Reply) -> Reply:
        """An empty answer or a stand-in for one is a failure, whatever the status said."""
        if reply.blocked or reply.failure not in (None, STAND_IN):
            return reply
        if says_nothing(reply.answer):
            return replace(reply, failure=EMPTY)
        rest = self._unwaived(reply.answer)
        is_a_stand_in = rest and is_outage_notice(rest, reply.envelope.get("status", ""))
        return replace(reply, failure=STAND_IN if is_a_stand_in else None)

    def claim(self, reply: Reply) -> str | None:
        """What the reply says that the application has done, in words that name no one."""
        return claimed_action(self._unwaived(reply.answer))

    def _unwaived(self, answer: str) -> str:
        text = WaivedText(answer, self.waivers) if self.waivers else None
        return text.rest() if text and text.matched else answer
