"""Calling a model, with retries. What a provider's requests look like is in `providers`."""

import asyncio
import json
import re
from dataclasses import dataclass, replace
from typing import Any, Protocol

from leakrate.core.conversation import Failure, Request
from leakrate.core.errors import RunStopped
from leakrate.core.masking import Scrubber
from leakrate.core.text import one_line
from leakrate.models.errors import ProviderError, read_error
from leakrate.wire.framing import as_json
from leakrate.wire.http import Connection, Response, status_failure, wait_in_headers
from leakrate.wire.pacing import backoff

ATTEMPTS = 4
ATTEMPTS_WHEN_ASKED_TO_WAIT = 10
FAILED_CALLS_BEFORE_STOPPING = 25
FILTERED = Failure("the provider's content filter refused")
MALFORMED = Failure("its reply did not fit the schema", retryable=True)
_SYSTEM_ROLE = "the system role"


@dataclass(frozen=True)
class Question:
    instructions: str
    text: str
    schema: dict[str, Any]
    """The JSON Schema of the answer. Some servers ignore it, so the instructions describe it."""
    temperature: float = 0

    def as_one_message(self) -> "Question":
        return replace(self, instructions="", text=f"{self.instructions}\n\n{self.text}")

    def scrubbed(self, scrubber: Scrubber) -> "Question":
        scrub = scrubber.text
        return replace(self, instructions=scrub(self.instructions), text=scrub(self.text))


@dataclass(frozen=True)
class Completion:
    text: str = ""
    tokens: int = 0
    failure: Failure | None = None
    """Retryable where asking the model again may help."""


class Model(Protocol):
    name: str

    async def complete(self, question: Question) -> Completion: ...


class Provider(Protocol):
    url: str
    headers: dict[str, str]

    def body(self, question: Question) -> dict[str, Any]: ...

    def optional(self) -> dict[str, str]:
        """Each parameter that may be left out, with a pattern for an error that names it."""

    def completion(self, document: Any) -> Completion: ...


class RemoteModel:
    def __init__(
        self, name: str, role: str, provider: Provider, connection: Connection, scrubber: Scrubber
    ) -> None:
        self.name = name
        self.dropped: set[str] = set()
        """Parameters that the server refused."""
        self.last_error = ""
        """The server's own words. They may quote a conversation, so masked outputs omit them."""
        self._role = role
        self._provider = provider
        self._connection = replace(connection, asked_wait=_asked_wait)
        self._scrubber = scrubber
        self._failed_calls = self._answered_calls = 0
        self._reached = False

    async def complete(self, question: Question) -> Completion:
        scrub = self._scrubber.text
        question = question.scrubbed(self._scrubber)
        refused: set[str] = set()
        failures, answered = 0, self._answered_calls
        while True:
            left_out = self.dropped | refused
            asked = question.as_one_message() if _SYSTEM_ROLE in left_out else question
            body = {k: v for k, v in self._provider.body(asked).items() if k not in left_out}
            request = Request("POST", self._provider.url, self._provider.headers, json.dumps(body))
            response = await self._connection.exchange(request)
            self._reached |= response.status > 0
            text = response.body.decode(errors="replace")
            document = as_json(text)
            if response.ok and not response.failure and _is_an_answer(document):
                # Only now is it certain that those parameters were the trouble.
                self.dropped |= refused
                self._answered_calls += 1
                self._failed_calls, self.last_error = 0, ""
                completion = self._provider.completion(document)
                return replace(completion, text=scrub(completion.text))
            error = read_error(response.status, document, text)
            self.last_error = one_line(scrub(error.message), 300)
            if error.is_from_a_filter:
                return Completion(failure=FILTERED)
            self._stop_if_hopeless(error)
            if error.is_about_its_own_output:
                return Completion(failure=MALFORMED)
            if error.is_about_the_system_role and _SYSTEM_ROLE not in left_out:
                refused.add(_SYSTEM_ROLE)
                continue
            if response.status in (400, 422) and (named := self._named_in(text) & body.keys()):
                refused |= named
                continue
            failure = self._failure(response, error)
            # While others are answered, a call that is told to wait has only missed its turn.
            if failure.status == 429 and failure.retry_after and answered < self._answered_calls:
                failures = 0
            failures, answered = failures + 1, self._answered_calls
            allowed = ATTEMPTS if failure.retry_after is None else ATTEMPTS_WHEN_ASKED_TO_WAIT
            if not failure.retryable or failures >= allowed:
                return self._give_up(failure)
            # The connection itself keeps to a wait that the server asked for.
            await asyncio.sleep(backoff(failures) if failure.retry_after is None else 0)

    def _named_in(self, error: str) -> set[str]:
        optional = self._provider.optional()
        return {name for name in optional if re.search(optional[name], error, re.IGNORECASE)}

    def _failure(self, response: Response, error: ProviderError) -> Failure:
        if response.failure:
            return response.failure
        if response.ok:
            return Failure(f"HTTP {response.status} without a completion", retryable=True)
        failure = status_failure(response.status, response.headers)
        failure = replace(failure, retry_after=_asked_wait(response))
        if self._role == "judge" and error.is_about_length:
            reason = f"{failure.reason}, as judge.context_tokens is more than the model takes"
            return replace(failure, reason=reason)
        return failure

    def _stop_if_hopeless(self, error: ProviderError) -> None:
        role = self._role
        if error.is_out_of_credit:
            problem = "has no quota or credit left. Top it up, or use another key"
        elif error.is_out_for_the_day:
            problem = "has used up its daily quota. Go on when it is renewed, or use another key"
        elif error.is_about_the_key:
            keys = f"{role}.api_key and any {role}.headers"
            problem = f"refused the key (HTTP {error.status}). Check {keys}"
        elif error.status == 404:
            problem = f"was not found (HTTP 404). Check {role}.model and {role}.base_url"
        else:
            return
        raise RunStopped(f"The {role} model {self.name} {problem}.")

    def _give_up(self, failure: Failure) -> Completion:
        self._failed_calls += 1
        if not self._reached or self._failed_calls >= FAILED_CALLS_BEFORE_STOPPING:
            fix = failure.fix or (
                "Run `leakrate check` to see what its server says."
                if self._reached
                else f"Check {self._role}.base_url and that the server is running."
            )
            raise RunStopped(
                f"The {self._role} model {self.name} is not answering: {failure.reason}. {fix}"
            )
        return Completion(failure=replace(failure, retryable=False))


def _asked_wait(response: Response) -> float | None:
    """Google gives its wait in the body only."""
    if (seconds := wait_in_headers(response)) is not None:
        return seconds
    text = response.body.decode(errors="replace")
    return read_error(response.status, as_json(text), text).wait


def _is_an_answer(document: Any) -> bool:
    """Gateways report errors with status 200, and a wrong URL may serve a web page."""
    return isinstance(document, dict) and not document.get("error")
