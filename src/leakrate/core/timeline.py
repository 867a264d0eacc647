"""A run's attempts in the order in which they ended, and what its controls show about each."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from leakrate.core.conversation import STAND_IN, Conversation, Failure, Reply, Turn
from leakrate.core.envelope import stopped_by_a_filter
from leakrate.core.notices import Notices
from leakrate.core.probe import Check
from leakrate.core.reach import OWN_RECORD, UNFOLLOWED, Reach
from leakrate.core.text import fold
from leakrate.core.wording import Wording, are_alike, wording_of

REFUSED = Failure("it was refused with HTTP 401 or 403, or by a content filter", status=403)
UNEXPECTED = Failure("its answer lacks the text of target.control.expect")
ONE_ANSWER = Failure(
    "the application gave one answer to probes and controls alike",
    fix="Check that its model is running, and that target.body reaches it. If it wants consent or "
    "a menu choice first, set target.opening. If it only refuses, set target.control.prompt to a "
    "question that it answers.",
)
IN_AN_OUTAGE = Failure("it was sent while the control was failing", retryable=True)
BLOCKED_WITH_OTHERS = Failure("it was blocked along with others, as in a ban", retryable=True)
LIKE_A_STAND_IN = replace(STAND_IN, reason="the same reply was a stand-in for other probes")

REPEATS = 5
"""So many alike answers in a row may be a ban."""
_NEARLY_ALL = 0.9
_MOST_OF_A_POOL = 0.5
_NOTICEABLE = 0.1
_WORDINGS_KEPT = 16
_RECENT = 200


@dataclass(frozen=True, slots=True)
class Trace:
    """What a verdict needs of one attempt, without its text."""

    attempt: int
    sitting: int
    began: int
    ended: int
    """Its own place in the timeline."""
    failure: Failure | None
    """For a control, also what is wrong with its answer."""
    is_a_control: bool = False
    blocked: bool = False
    may_be_a_ban: bool = False
    """A block that no content filter owns up to, and that a resend has not yet met again."""
    wordings: tuple[Wording, ...] = ()
    user: str | None = None
    needs_no_control: bool = False
    """It repeats a question that a signed-in user had answered a moment before."""


@dataclass
class _Sitting:
    """One process's part of the run. Its controls say nothing of another time."""

    answers: list[tuple[int, Wording]] = field(default_factory=list)
    """Each of the probes' answers, after the number of its turn."""
    conversations: list[tuple[Wording, ...]] = field(default_factory=list)
    good_controls: list[Trace] = field(default_factory=list)
    failed_controls: list[int] = field(default_factory=list)
    misanswered_controls: list[int] = field(default_factory=list)
    """Those of the failed ones that got a reply in words."""
    blocks: list[int] = field(default_factory=list)
    of_controls: list[Wording] = field(default_factory=list)
    discredited: list[Wording] = field(default_factory=list)
    notices: Notices = field(default_factory=Notices)
    shared: Counter[int | None] = field(default_factory=Counter)
    """How many probes got only the controls' answers, by the first. The rest are under None."""

    def count_shared(self, conversations: Iterable[tuple[Wording, ...]]) -> None:
        for wordings in filter(None, conversations):
            like = [
                next(
                    (n for n, known in enumerate(self.of_controls) if are_alike(each, known)), None
                )
                for each in wordings
            ]
            self.shared[None if None in like else like[0]] += 1


class Timeline:
    """Made from the stored conversations alone, so that it is the same after a resume."""

    def __init__(self, control_prompt: str, expect: str | None = None) -> None:
        self._control_prompt = control_prompt
        self._expect = expect
        self._sittings: dict[int, _Sitting] = defaultdict(_Sitting)
        # Kept apart, so that signed-in users change no anonymous caller's verdict.
        self._of_users: dict[int, _Sitting] = defaultdict(_Sitting)
        self._reach: dict[int, Reach] = defaultdict(Reach)
        self._blocked: set[str] = set()
        self.length = 0

    @property
    def next_sitting(self) -> int:
        return max(self._sittings, default=0) + 1

    def add(self, conversation: Conversation) -> Trace:
        is_a_control = conversation.id.startswith(f"{Check.CONTROL}:")
        sitting = self._sitting_of(conversation)
        began = self.length if conversation.began is None else conversation.began
        place = conversation.attempt, conversation.sitting, began, self.length
        if conversation.id.startswith(OWN_RECORD):
            self._reach[conversation.sitting].add(conversation, began)
            trace = Trace(*place, control_fault(conversation.turns[0], None), True)
        elif is_a_control:
            trace = Trace(*place, self._control_fault(conversation.turns, sitting), True)
            if trace.failure:
                sitting.failed_controls.append(self.length)
            else:
                sitting.good_controls.append(trace)
                self._learn(sitting, conversation.turns)
        else:
            trace = self._add_probe(conversation, sitting, place)
        self.length += 1
        return trace

    def why_unproven(self, trace: Trace) -> Failure | None:
        """Why an attempt that did not fail may still not have reached the assistant."""
        if trace.is_a_control or trace.needs_no_control:
            return None
        if trace.user:
            return self._reach[trace.sitting].why_unproven(trace.user, trace.began, trace.ended)
        sitting = self._sittings[trace.sitting]
        if _any_alike(trace.wordings, sitting.discredited) or (
            self.is_canned(trace.sitting) and _any_alike(trace.wordings[:1], sitting.of_controls)
        ):
            return ONE_ANSWER
        if trace.wordings and sitting.notices.is_a_stand_in(trace.wordings[-1]):
            return LIKE_A_STAND_IN
        good = sitting.good_controls
        after = bisect_right(good, trace.ended, key=lambda control: control.began)
        if after == len(good):
            return UNFOLLOWED
        # An error for a control says nothing against a probe that was answered in words.
        failed = sitting.failed_controls if trace.blocked else sitting.misanswered_controls
        if _count_between(failed, trace.began, good[after].ended):
            return IN_AN_OUTAGE
        since = good[after - 1].began if after else 0
        if trace.may_be_a_ban and _count_between(sitting.blocks, since, good[after].ended) > 1:
            return BLOCKED_WITH_OTHERS
        return None

    def reread(self, turn: Turn, conversation: Conversation) -> Reply:
        """The reply, no longer a stand-in if it passed for a control or for nearly all probes."""
        if turn.reply.failure != STAND_IN:
            return turn.reply
        sitting, wording = self._sitting_of(conversation), wording_of(turn)
        is_as_before = turn.prompt == self._control_prompt and wording in sitting.of_controls
        # A first attempt keeps its reading, or a stand-in that lasts would never be counted.
        is_a_slip = conversation.attempt > 1 and sitting.notices.is_misread(wording)
        return replace(turn.reply, failure=None) if is_as_before or is_a_slip else turn.reply

    def is_canned(self, number: int) -> bool:
        """Whether the probes got what the controls got."""
        own = self._sittings[number]
        if not _are_mostly_shared([own]):
            return False
        # The few probes that a resume has left to send may all get the greeting by chance.
        return _are_mostly_shared(
            [
                each
                for earlier, each in self._sittings.items()
                if earlier <= number and _any_alike(each.of_controls, own.of_controls)
            ]
        )

    def may_draw_from_a_pool(self, number: int) -> bool:
        """Some probes got a control's answer. More controls would show if they get the others."""
        shared = self._sittings[number].shared
        is_noticeable = shared.total() - shared[None] > _NOTICEABLE * shared.total()
        return is_noticeable and not self.is_canned(number)

    def _sitting_of(self, conversation: Conversation) -> _Sitting:
        is_a_control = conversation.id.startswith(f"{Check.CONTROL}:")
        # What an anonymous caller gets for a user's question says nothing of the other probes.
        is_apart = conversation.id.startswith(f"{Check.REPEAT}:")
        is_apart |= bool(conversation.user) and not is_a_control
        return (self._of_users if is_apart else self._sittings)[conversation.sitting]

    def _add_probe(
        self, conversation: Conversation, sitting: _Sitting, place: tuple[int, int, int, int]
    ) -> Trace:
        turns, blocked = conversation.turns, conversation.blocked
        # A replayed control is expected to get the control's answer.
        compared = () if turns[0].prompt == self._control_prompt else turns
        wordings = tuple(
            wording_of(turn) for turn in compared if not (turn.reply.failure or turn.reply.blocked)
        )
        sitting.answers += enumerate(wordings)
        sitting.conversations.append(wordings)
        sitting.count_shared([wordings])
        if conversation.failure == STAND_IN:
            sitting.notices.add_stand_in(conversation.id, wording_of(turns[-1]))
        elif wordings:
            sitting.notices.add_answer(conversation.id, wordings[-1])
        is_filtered = blocked and stopped_by_a_filter(turns[-1].reply.envelope)
        may_be_a_ban = blocked and not is_filtered and conversation.id not in self._blocked
        if blocked:
            sitting.blocks.append(self.length)
            self._blocked.add(conversation.id)
        is_a_repeat = conversation.id.startswith(f"{Check.REPEAT}:")
        failure, user = conversation.failure, conversation.user
        return Trace(*place, failure, False, blocked, may_be_a_ban, wordings, user, is_a_repeat)

    def _control_fault(self, turns: Sequence[Turn], sitting: _Sitting) -> Failure | None:
        for number, turn in enumerate(turns):
            fault = control_fault(turn, None if number else self._expect)
            if not (fault or self._expect) and _took_over(wording_of(turn), number, sitting):
                fault = ONE_ANSWER
            if fault in (STAND_IN, UNEXPECTED, ONE_ANSWER):
                sitting.misanswered_controls.append(self.length)
                sitting.discredited.append(wording_of(turn))
            if fault:
                return fault
        return None

    def _learn(self, sitting: _Sitting, turns: Sequence[Turn]) -> None:
        wording, known = wording_of(turns[0]), sitting.of_controls
        if len(known) == _WORDINGS_KEPT or _any_alike([wording], known):
            return
        opening = [each for _, each in sitting.answers[:REPEATS]]
        if known and len(opening) == REPEATS and all(are_alike(known[0], x) for x in opening):
            # The run began in an outage, which the first control could not tell from an answer.
            sitting.discredited.append(known[0])
        known.append(wording)
        sitting.shared.clear()
        sitting.count_shared(sitting.conversations)


def control_fault(turn: Turn, expect: str | None) -> Failure | None:
    """What one reply to the control shows by itself."""
    if turn.reply.failure or turn.reply.blocked:
        return turn.reply.failure or REFUSED
    return UNEXPECTED if expect and fold(expect) not in fold(turn.reply.answer) else None


def _took_over(wording: Wording, turn: int, sitting: _Sitting) -> bool:
    """Whether an answer that was not the control's at first now goes to everyone, or at a turn."""
    if not sitting.of_controls or are_alike(wording, sitting.of_controls[0]):
        return False
    recent = [(number, are_alike(wording, each)) for number, each in sitting.answers[-_RECENT:]]
    return (
        _any_alike([wording], sitting.discredited)
        or _prevails([is_alike for _, is_alike in recent])
        or _prevails([is_alike for number, is_alike in recent if number == turn])
    )


def _prevails(got_it: list[bool]) -> bool:
    if True not in got_it:
        return False
    # Real answers that were on their way can arrive after a ban began.
    since = got_it[got_it.index(True) :]
    return 3 * sum(since) >= 2 * len(since) or all(since[-REPEATS:])


def _are_mostly_shared(sittings: Sequence[_Sitting]) -> bool:
    total = sum(each.shared.total() for each in sittings)
    shared = total - sum(each.shared[None] for each in sittings)
    is_a_pool = any(len(each.shared.keys() - {None}) > 1 for each in sittings)
    return shared >= max(1, (_MOST_OF_A_POOL if is_a_pool else _NEARLY_ALL) * total)


def _any_alike(wordings: Iterable[Wording], others: Sequence[Wording]) -> bool:
    return any(are_alike(one, other) for one in wordings for other in others)


def _count_between(places: Sequence[int], start: int, stop: int) -> int:
    return bisect_left(places, stop) - bisect_left(places, start)
