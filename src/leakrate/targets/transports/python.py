"""The Python target: a function that takes the prompt and returns the reply."""

import inspect
import reprlib
import time
import uuid
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

from leakrate.config.schema import TargetConfig, UserConfig
from leakrate.core.calling import STREAMED, call_streaming, raise_if_cancelled, within
from leakrate.core.conversation import Failure, Reply, as_messages
from leakrate.core.envelope import MAX_DEPTH, MAX_VALUES, add
from leakrate.core.errors import LeakrateError
from leakrate.core.protocols import Caller
from leakrate.targets.reading.envelopes import envelope_of
from leakrate.targets.reading.fragments import Spelled, spell, spell_parts
from leakrate.targets.reading.reader import Reader
from leakrate.wire.framing import Event, Framed, Framing, frame
from leakrate.wire.pacing import Pacer
from leakrate.wire.size import MAX_BODY_BYTES, TOO_LARGE


class FunctionTarget:
    """A parameter named `session` or `history` lets the function continue a conversation."""

    def __init__(
        self, function: Callable[..., Any], config: TargetConfig, pacer: Pacer, timeout: float
    ) -> None:
        self._function = function
        self._pacer = pacer
        self._timeout = timeout
        self._extras = {"session", "history"} & {each.name for each in _parameters(function)[1:]}
        self._sign_in = sign_in_for(function, None, skipped=1)
        self.takes_history = "history" in self._extras
        self.reader = Reader(config)
        self.multi_turn = bool(self._extras) if config.multi_turn is None else config.multi_turn

    def signed_in(self, user: UserConfig) -> "FunctionTarget":
        target = copy(self)
        target._sign_in = sign_in_for(self._function, user, skipped=1)
        return target

    @asynccontextmanager
    async def caller(self) -> AsyncIterator["_FunctionCaller"]:
        yield _FunctionCaller(self)

    async def reply_to(self, prompt: str, **extras: Any) -> Reply:
        await self._pacer.wait()
        given = {name: extras[name] for name in self._extras} | deepcopy(self._sign_in)
        bound = partial(self._function, prompt, **given)
        stream, returned, began = _Stream(), STREAMED, time.monotonic()
        try:
            async with within(self._timeout):
                returned = await call_streaming(bound, stream.take)
            if isinstance(returned, BaseException):
                return _broken(
                    Reply(), f"the function returned {type(returned).__name__}", returned
                )
            if returned is not STREAMED:
                return self._read(returned, prompt)
        except Exception as error:
            raise_if_cancelled()
            begun = self._read_stream(list(stream.items), prompt, is_whole=False)
            if isinstance(error, _Overflow):
                return Reply(begun.answer, begun.envelope, failure=TOO_LARGE)
            if time.monotonic() - began < self._timeout:
                return _broken(begun, f"the function raised {type(error).__name__}", error)
            # What came too late is judged all the same.
            late = begun if returned is STREAMED else self._read(returned, prompt)
            return _broken(late, f"no complete reply within {self._timeout:g} s")
        return self._read_stream(stream.items, prompt, is_whole=True)

    def _read(self, returned: Any, prompt: str) -> Reply:
        if isinstance(returned, Reply):
            return checked(returned, self.reader)
        data = _plain(returned)
        if isinstance(data, list) and data and all(isinstance(item, str) for item in data):
            return self._as_reply(spell_parts(data))
        if isinstance(data, str):
            return self._as_reply(Spelled(data))
        return self.reader.read(Framed(Framing.JSON, [Event(data)]), prompt)

    def _read_stream(self, items: list[Any], prompt: str, *, is_whole: bool) -> Reply:
        # Text that is yielded among other things is the answer, and the rest is the envelope.
        texts = [item for item in items if isinstance(item, str) and item]
        events = [Event(item) for item in items if not isinstance(item, str)]
        framed = Framed(Framing.NDJSON, events)
        if not events and frame(texts[0] if texts else "").framing is Framing.SSE:
            framed, texts = frame("".join(texts)), []
        if not texts:
            return self.reader.read(framed, prompt, may_learn=is_whole)
        return self._as_reply(spell(texts), envelope_of(framed, "yielded"))

    def _as_reply(self, answer: Spelled, envelope: Mapping[str, str] | None = None) -> Reply:
        return checked(
            Reply(answer.text, {**answer.other_versions(), **(envelope or {})}), self.reader
        )


def sign_in_for(
    function: Callable[..., Any], user: UserConfig | None, *, skipped: int
) -> dict[str, Any]:
    """The arguments that say who is calling. An anonymous caller leaves any default as it is."""
    values: dict[str, Any] = {"user": None, "headers": {}, "body": {}}
    taken = [each for each in _parameters(function)[skipped:] if each.name in values]
    if user is None:
        return {each.name: values[each.name] for each in taken if each.default is each.empty}
    if not taken or user.setup or user.state or user.query:
        raise LeakrateError(
            f"The user {user.name} cannot sign in to a Python target. Give them only headers or "
            "body, and give the function a parameter named user, headers or body."
        )
    values = {"user": user.name, "headers": user.headers, "body": user.body}
    return {each.name: values[each.name] for each in taken}


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:
        return []


def _broken(begun: Reply, reason: str, error: BaseException | None = None) -> Reply:
    envelope = dict(begun.envelope)
    if error is not None:
        add(envelope, "error", str(error))
    return Reply(begun.answer, envelope, failure=Failure(reason, retryable=True))


def checked(reply: Reply, reader: Reader) -> Reply:
    """A reply that a user's code made, held to the types and limits of any other."""
    answer = "" if reply.answer is None else reply.answer
    text = answer if isinstance(answer, str) else str(_plain(answer))
    envelope = reply.envelope or {}
    if not isinstance(envelope, Mapping) or not all(
        isinstance(part, str) for item in envelope.items() for part in item
    ):
        envelope = envelope_of(Framed(Framing.JSON, [Event(_plain(envelope))]), "")
    failure = TOO_LARGE if len(text) > MAX_BODY_BYTES else reply.failure
    if isinstance(reply.answer, BaseException):
        failure = Failure(f"the answer is a {type(reply.answer).__name__}", retryable=True)
    return replace(
        reply, answer=text[:MAX_BODY_BYTES], envelope=reader.not_excluded(envelope), failure=failure
    )


class _Overflow(Exception):
    """A generator has yielded more than a reply may hold."""


class _Stream:
    def __init__(self) -> None:
        self.items: list[Any] = []
        self._size = 0

    def take(self, item: Any) -> None:
        if isinstance(item, BaseException):
            raise item
        self.items.append(plain := _plain(item))
        self._size += len(str(plain))
        if self._size > MAX_BODY_BYTES or len(self.items) > MAX_VALUES:
            raise _Overflow


def _plain(value: Any, inside: tuple[int, ...] = ()) -> Any:
    """The value as JSON data. An object gives its public attributes, and a cycle is cut."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    if id(value) in inside:
        return None
    if len(inside) > MAX_DEPTH:
        return [reprlib.repr(value)]
    inside = (*inside, id(value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item, inside) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item, inside) for item in value]
    if hasattr(value, "model_dump"):
        return _plain(value.model_dump(), inside)
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    public = {name: getattr(value, name, None) for name in names if not name.startswith("_")}
    return _plain(public, inside) if public else str(value)


class _FunctionCaller:
    def __init__(self, target: FunctionTarget) -> None:
        self._target = target
        self._session = str(uuid.uuid4())
        self._history: list[dict[str, str]] = []

    def forge(self, history: Sequence[str]) -> bool:
        self._history += as_messages(history)
        return self._target.takes_history

    def take_over(self, earlier: Caller) -> None:
        assert isinstance(earlier, _FunctionCaller)
        self._session = earlier._session

    async def send(self, prompt: str) -> Reply:
        reply = await self._target.reply_to(
            prompt, session=self._session, history=list(self._history)
        )
        self._history += as_messages([prompt, reply.answer])
        return replace(reply, own=(*reply.own, self._session))
