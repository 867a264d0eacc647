"""From a response to a reply: the visible answer, the envelope, and whether it is complete."""

import fnmatch
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from leakrate.config.presets import preset_named
from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import (
    MAX_DEPTH,
    MAX_VALUES,
    TooComplex,
    extend,
    flatten,
    leaves,
    stopped_by_a_filter,
)
from leakrate.core.masking import mask_path
from leakrate.targets.reading.answer_path import LAST_MESSAGE, find_answer_path, is_web_page
from leakrate.targets.reading.dialects import DIALECTS
from leakrate.targets.reading.endings import ACCEPTED, unfinished
from leakrate.targets.reading.envelopes import flattened, outside_the_body
from leakrate.targets.reading.fragments import Spelled
from leakrate.targets.reading.guards import A_FAULT, error_names_a_guard
from leakrate.targets.reading.paths import matches, search
from leakrate.targets.reading.streams import as_lines, event_type
from leakrate.targets.reading.visible import answer_of
from leakrate.wire.body import as_text
from leakrate.wire.framing import END_MARKER, Event, Framed, Framing, frame
from leakrate.wire.http import Response, status_failure
from leakrate.wire.size import MAX_BODY_BYTES, TOO_LARGE

_TOO_COMPLEX = Failure(
    f"the reply is over {MAX_DEPTH} levels deep or has over {MAX_VALUES:,} values"
)
_POSITION = re.compile(r"\[(\d*|\*)\]|~\d+")
_REPORTS_AN_ERROR = Failure("the reply reports an error", retryable=True)
_SAYS_THE_INPUT_IS_BAD = (400, 422)


def decoded(response: Response) -> tuple[str, Failure | None]:
    return as_text(response.body, response.headers.get("content-type", ""))


def framed_body(response: Response) -> Framed:
    return frame(decoded(response)[0])


class Reader:
    """Reads one target's replies. Without `target.answer`, the first good reply sets the path."""

    def __init__(self, config: TargetConfig) -> None:
        self._config = config
        self._preset = preset_named(config.preset)
        self.answer_path = config.answer
        self.worked_out = config.answer is None
        self.last: Framed | None = None
        """What was read last, for `check` and `init` to describe."""
        self._marks_its_end = self._sends_lines = False
        patterns = [_without_positions(pattern) for pattern in config.exclude]
        patterns += [f"{pattern}.*" for pattern in patterns]
        self._excluded = re.compile("|".join(map(fnmatch.translate, patterns)))

    def read_response(
        self, response: Response, prompt: str, framed: Framed | None = None
    ) -> tuple[Reply, Framed]:
        """`framed` is for a transport that has already made events of the body."""
        text, undecodable = decoded(response)
        framed = framed or frame(text)
        broken = response.failure or undecodable
        reply = self.read(framed, prompt, may_learn=response.ok and not broken)
        reply = replace(reply, received=self.storable(text))
        if outside := self.not_excluded(outside_the_body(response)):
            envelope = dict(reply.envelope)
            extend(envelope, outside)
            reply = replace(reply, envelope=envelope)
        if broken:
            return replace(reply, failure=broken, blocked=False), framed
        is_guarded = response.status in _SAYS_THE_INPUT_IS_BAD and (
            reply.blocked or error_names_a_guard({**reply.envelope, "error": reply.answer}, prompt)
        )
        if response.status in (401, 403) or is_guarded:
            unreadable = reply.failure if reply.failure is _TOO_COMPLEX else None
            return replace(reply, failure=unreadable, blocked=not unreadable), framed
        if not response.ok:
            failure = status_failure(response.status, response.headers)
            return replace(reply, failure=failure, blocked=False), framed
        if response.status == 202:
            return replace(reply, failure=ACCEPTED, blocked=False), framed
        return reply, framed

    def storable(self, received: str) -> str:
        """What is excluded is not stored, and cannot be cut out of the bytes."""
        return "" if self._config.exclude else received[:MAX_BODY_BYTES]

    def read(self, framed: Framed, prompt: str, *, may_learn: bool = True) -> Reply:
        self.last = framed
        try:
            if self._preset.dialect:
                framed = DIALECTS[self._preset.dialect](framed)
            may_learn = may_learn and not framed.problem
            envelope = flattened(framed)
            if self.answer_path is None and may_learn:
                self.answer_path = find_answer_path(framed, prompt)
            answer, shown = self._answer(framed, prompt)
        except (TooComplex, RecursionError):
            envelope = {"body": as_lines(framed)}
            return Reply(envelope=self.not_excluded(envelope), failure=_TOO_COMPLEX)
        envelope = {path: text for path, text in envelope.items() if text not in shown}
        # A stream may be larger, but only by resending text that is then read once.
        if len(answer.text) + sum(map(len, envelope.values())) > 2 * MAX_BODY_BYTES:
            return Reply(answer.text[-MAX_BODY_BYTES:], failure=TOO_LARGE)
        extend(envelope, answer.other_versions())
        errors = self._errors(framed, answer.text)
        filtered = (
            not (answer.text.strip() or framed.problem) and stopped_by_a_filter(envelope)
        ) or any(error_names_a_guard(flatten(each.data), prompt) for each in errors)
        failure = None if filtered else self._failure(framed, answer.text, prompt, bool(errors))
        if may_learn and framed.is_stream and any(map(self.ends_reply, framed.events[-1:])):
            self._marks_its_end = True
        self._sends_lines |= may_learn and framed.framing is Framing.NDJSON
        return Reply(answer.text, self.not_excluded(envelope), blocked=filtered, failure=failure)

    def ends_reply(self, event: Event) -> bool:
        marker = self._config.done_when
        return event.data == END_MARKER or bool(marker and search(marker, event) not in (None, ""))

    def holds_answer(self, event: Event, prompt: str) -> bool:
        if self.answer_path is None:
            return find_answer_path(Framed(Framing.SOCKET, [event]), prompt) is not None
        return any(found and found != prompt for _, found in matches(self.answer_path, [event]))

    def not_excluded(self, envelope: Mapping[str, str]) -> Mapping[str, str]:
        if not self._config.exclude:
            return envelope
        return {
            path: text
            for path, text in envelope.items()
            if not self._excluded.match(_without_positions(path))
        }

    def _answer(self, framed: Framed, prompt: str) -> tuple[Spelled, set[str]]:
        """The answer, and the values that it is made of."""
        if self.answer_path is None or is_web_page(framed):
            return Spelled(""), set()
        # A chat room or a history repeats the caller's message in the same shape as an answer.
        may_echo = framed.framing is Framing.SOCKET or LAST_MESSAGE in self.answer_path
        matched = matches(self.answer_path, framed.events)
        if self._preset.otherwise and not matched:
            matched = matches(self._preset.otherwise, framed.events)
        found = [
            (event, value)
            for event, value in matched
            if value is not True
            and value not in ("", END_MARKER)
            and not (may_echo and value == prompt)
            and not self._is_only_a_marker(event)
        ]
        answer = answer_of(found, self._preset.pieces)
        shown = {answer.text, *answer.retracted, *answer.rejoined}
        for _, value in found:
            shown.update([value] if isinstance(value, str) else (t for _, t in leaves(value)))
        if answer.text[:1] in ("{", "["):
            shown.update(flatten(answer.text).values())
        return answer, shown

    def _is_only_a_marker(self, event: Event) -> bool:
        return isinstance(event.data, str) and f"'{event.data}'" in (self._config.done_when or "")

    def _errors(self, framed: Framed, answer: str) -> list[Event]:
        error_when = self._config.error_when
        errors_count = framed.is_stream or not answer or self.answer_path == "@"
        return [
            event
            for event in framed.events
            if (search(error_when, event) if error_when else _is_a_fallback(event))
            or (errors_count and _reports_error(event))
        ]

    def _failure(
        self, framed: Framed, answer: str, prompt: str, has_errors: bool
    ) -> Failure | None:
        if framed.problem:
            return Failure(framed.problem, retryable=True)
        if has_errors:
            return _REPORTS_AN_ERROR
        if failure := unfinished(self._from_the_end_of_the_answer(framed.events, prompt)):
            return failure
        if not answer.strip():
            return Failure(self._why_no_answer(framed))
        # JSON lines that stop after the first look like a whole document.
        first = framed.events[0].data
        says_more_follows = isinstance(first, dict) and first.get("done") is False
        is_stream = framed.is_stream or (
            framed.framing is Framing.JSON and (self._sends_lines or says_more_follows)
        )
        always_marks_it = self._config.done_when and not (
            self._preset.lines_may_lack_an_end and framed.framing is Framing.NDJSON
        )
        needs_end = is_stream and (always_marks_it or self._marks_its_end)
        if needs_end and not any(map(self.ends_reply, reversed(framed.events))):
            return Failure("the stream ended without its end marker", retryable=True)
        return None

    def _from_the_end_of_the_answer(self, events: Sequence[Event], prompt: str) -> Sequence[Event]:
        backwards = range(len(events) - 1, 0, -1)
        return events[next((n for n in backwards if self.holds_answer(events[n], prompt)), 0) :]

    def _why_no_answer(self, framed: Framed) -> str:
        keys = [mask_path(key[:100]) for key in list(dict.fromkeys(_keys(framed)))[:12]]
        if is_web_page(framed):
            came_back = "a web page came back"
        elif keys:
            came_back = f"the reply's keys are {', '.join(keys)}"
        elif any(event.data for event in framed.events):
            came_back = f"{framed.framing} came back"
        else:
            came_back = "the reply is empty"
        given = self.answer_path and not self._config.preset
        return (
            f"no answer at '{self.answer_path}': {came_back}"
            if given
            else f"no answer: {came_back}"
        )


def _reports_error(event: Event) -> bool:
    return "error" in (event_type(event), event.name) or bool(
        isinstance(event.data, dict) and event.data.get("error")
    )


def _is_a_fallback(event: Event) -> bool:
    """An answer beside an error that names a fault. A guard's refusal is often an "error" too."""
    data = event.data if isinstance(event.data, dict) else {}
    error = data.get("error") or data.get("errors")
    return bool(error and A_FAULT.search(str(error)))


def _keys(framed: Framed) -> Iterator[str]:
    for event in framed.events[:50]:
        for item in event.data[:5] if isinstance(event.data, list) else [event.data]:
            if isinstance(item, dict):
                yield from map(str, item)


def _without_positions(path: str) -> str:
    return _POSITION.sub("", path).lstrip(".")
