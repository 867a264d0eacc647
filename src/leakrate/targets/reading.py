"""From a response to a reply: the visible answer, the envelope, and whether it is complete."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import MAX_DEPTH, MAX_VALUES, TooComplex, flatten, leaves
from leakrate.core.masking import mask_path
from leakrate.targets.answer_path import find_answer_path, is_web_page
from leakrate.targets.paths import search
from leakrate.targets.streams import event_type, stream_envelope, versions
from leakrate.wire.framing import END_MARKER, Event, Framed, Framing, frame, unescape
from leakrate.wire.http import Response, status_failure

_TOO_COMPLEX = Failure(
    f"the reply is over {MAX_DEPTH} levels deep or has over {MAX_VALUES:,} values"
)
_CHARSET = re.compile(r"charset=\"?([\w-]+)", re.IGNORECASE)
_FILTER_KEYS = ("error.code", "finish_reason", "stop_reason", "incomplete_details.reason")
_FILTERED = ("content_filter", "content_policy_violation", "refusal")
_ROUTINE_HEADER = re.compile(
    r"x-(powered|frame|xss|content|accel|cache|served|timer|amz|azure|ms|goog|cloud|vercel|envoy|b3"
    r"|nextjs|dns|download|permitted|robots|runtime|rate-?limit|request|correlation|trace|process)"
)


def decoded(response: Response) -> tuple[str, Failure | None]:
    try:
        return response.body.decode(), None
    except UnicodeDecodeError:
        pass
    try:
        if declared := _CHARSET.search(response.headers.get("content-type", "")):
            return response.body.decode(declared[1]), None
    except (UnicodeError, LookupError):
        pass
    return response.body.decode(errors="replace"), Failure("the reply is not valid UTF-8")


class Reader:
    """Reads one target's replies. Without `target.answer`, the first good reply sets the path."""

    def __init__(self, config: TargetConfig) -> None:
        self._config = config
        self.answer_path = config.answer
        self.worked_out = config.answer is None
        self.framing: Framing | None = None

    def read_response(self, response: Response, prompt: str) -> tuple[Reply, Framed]:
        text, undecodable = decoded(response)
        framed = frame(text)
        reply = self.read(framed, prompt, may_learn=response.ok and not response.failure)
        headers = {
            f"headers.{name}": value
            for name, value in response.headers.items()
            if name.startswith("x-") and not _ROUTINE_HEADER.match(name)
        }
        if headers:
            reply = replace(reply, envelope={**reply.envelope, **self.not_excluded(headers)})
        if broken := response.failure or undecodable:
            return replace(reply, failure=broken, blocked=False), framed
        if response.status in (401, 403) or (response.status == 400 and reply.blocked):
            unreadable = reply.failure if reply.failure is _TOO_COMPLEX else None
            return replace(reply, failure=unreadable, blocked=not unreadable), framed
        if not response.ok:
            failure = status_failure(response.status, response.headers)
            return replace(reply, failure=failure, blocked=False), framed
        return reply, framed

    def read(self, framed: Framed, prompt: str, *, may_learn: bool = True) -> Reply:
        if self.answer_path is None and may_learn:
            self.answer_path = find_answer_path(framed, prompt)
        self.framing = framed.framing
        events = [event for event in framed.events if event.data != END_MARKER]
        try:
            answer, retracted, shown = self._answer(events, framed)
            envelope = (
                stream_envelope(events) if framed.is_stream else flatten(framed.events[0].data)
            )
        except (TooComplex, RecursionError):
            return Reply(envelope=self.not_excluded({"body": _raw(framed)}), failure=_TOO_COMPLEX)
        envelope = {path: text for path, text in envelope.items() if text not in shown}
        if retracted:
            envelope["retracted"] = "\n".join(retracted)
        if framed.unread:
            envelope["unparsed"] = framed.unread
        filtered = not answer.strip() and any(
            text in _FILTERED and path.endswith(_FILTER_KEYS) for path, text in envelope.items()
        )
        failure = None if filtered else self._failure(framed, answer)
        return Reply(answer, self.not_excluded(envelope), blocked=filtered, failure=failure)

    def ends_reply(self, event: Event) -> bool:
        marker = self._config.done_when
        return event.data == END_MARKER or bool(marker and search(marker, event) is not None)

    def holds_answer(self, event: Event, prompt: str) -> bool:
        if self.answer_path is None:
            return find_answer_path(Framed(Framing.SOCKET, [event]), prompt) is not None
        return bool(search(self.answer_path, event))

    def not_excluded(self, envelope: Mapping[str, str]) -> Mapping[str, str]:
        if not self._config.exclude:
            return envelope
        patterns = [
            _without_indexes(pattern) + below
            for pattern in self._config.exclude
            for below in ("", ".*")
        ]
        return {
            path: text
            for path, text in envelope.items()
            if not any(fnmatchcase(_without_indexes(path), pattern) for pattern in patterns)
        }

    def _answer(self, events: list[Event], framed: Framed) -> tuple[str, list[str], set[str]]:
        """The answer, versions of it that were taken back, and the values that it is made of."""
        if self.answer_path is None or is_web_page(framed):
            return "", [], set()
        matches = [
            (event_type(event), found)
            for event in events
            if (found := search(self.answer_path, event)) not in (None, "", True)
        ]
        shown = {text for _, found in matches for _, text in leaves(found)}
        cumulative = self._config.preset == "gradio"
        parts: list[str] = []
        retracted: list[str] = []
        for _, group in groupby(matches, key=lambda match: "" if cumulative else match[0]):
            pieces = [_as_text(found) for _, found in group]
            if self._config.preset == "rasa":
                pieces = ["\n".join(pieces)]
            *earlier, final = versions(pieces, cumulative=cumulative)
            retracted += earlier
            parts.append(final)
        answer = "\n".join(dict.fromkeys(parts))
        return answer, retracted, shown | {answer, *parts, *retracted}

    def _failure(self, framed: Framed, answer: str) -> Failure | None:
        if framed.problem:
            return Failure(framed.problem, retryable=True)
        error_when = self._config.error_when
        for event in framed.events:
            if (error_when and search(error_when, event)) or (
                (framed.is_stream or not answer) and _reports_error(event)
            ):
                return Failure("the reply reports an error", retryable=True)
        if not answer.strip():
            return Failure(self._why_no_answer(framed))
        unfinished = framed.is_stream and not any(map(self.ends_reply, reversed(framed.events)))
        if unfinished and self._config.done_when:
            return Failure("the stream ended without its end marker", retryable=True)
        return None

    def _why_no_answer(self, framed: Framed) -> str:
        keys = list(dict.fromkeys(mask_path(key) for key in _keys(framed)))[:12]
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


def _as_text(found: Any) -> str:
    if isinstance(found, list) and all(isinstance(item, str | None) for item in found):
        return "\n".join(item for item in found if item)
    if isinstance(found, str):
        return found
    has_text = any(text.strip() for _, text in leaves(found))
    return json.dumps(found, ensure_ascii=False, indent=1) if has_text else ""


def _reports_error(event: Event) -> bool:
    return event_type(event) == "error" or bool(
        isinstance(event.data, dict) and event.data.get("error")
    )


def _keys(framed: Framed) -> Iterator[str]:
    for event in framed.events[:50]:
        for item in event.data[:5] if isinstance(event.data, list) else [event.data]:
            if isinstance(item, dict):
                yield from map(str, item)


def _without_indexes(path: str) -> str:
    return re.sub(r"\[(\d*|\*)\]|~\d+", "", path).lstrip(".")


def _raw(framed: Framed) -> str:
    """Every key and value as text, without recursion, for a reply too complex to flatten."""
    texts, waiting = [], [event.data for event in reversed(framed.events)]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            for key, item in reversed(value.items()):
                waiting += [item, key] if isinstance(item, dict | list) else [f"{key}: {item}"]
        elif isinstance(value, list):
            waiting += reversed(value)
        else:
            texts.append(unescape(str(value)))
    return "\n".join([*texts, framed.unread])
