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
from leakrate.wire.framing import as_json
from leakrate.wire.http import Connection, Response, status_failure
from leakrate.wire.pacing import backoff

ATTEMPTS = 4
ATTEMPTS_WHEN_ASKED_TO_WAIT = 10
FAILED_CALLS_BEFORE_STOPPING = 25
_OUT_OF_CREDIT = re.compile(
    r"insufficient_quota|credit.balance|spend.limit|usage.limit|billing_error", re.IGNORECASE
)
_FILTERED = re.compile(r'"(content_filter|content_policy_violation)"')


@dataclass(frozen=True)
class Question:
    instructions: str
    text: str
    schema: dict[str, Any]
    """The JSON Schema of the answer. Some servers ignore it, so the instructions describe it."""
    temperature: float = 0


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
        self._role = role
        self._provider = provider
        self._connection = connection
        self._scrubber = scrubber
        self._failed_calls = 0
        self._reached = False

    async def complete(self, question: Question) -> Completion:
        failures = 0
        while True:
            body = {k: v for k, v in self._provider.body(question).items() if k not in self.dropped}
            request = Request("POST", self._provider.url, self._provider.headers, json.dumps(body))
            response = await self._connection.exchange(request)
            self._reached |= response.status > 0
            text = self._scrubber.text(response.body.decode(errors="replace"))
            if response.ok and not response.failure:
                self._failed_calls = 0
                return self._provider.completion(as_json(text))
            self._stop_if_hopeless(response, text)
            if response.status in (400, 422) and self._drop_refused(body, text):
                continue
            if _FILTERED.search(text):
                return Completion(failure=Failure("the provider's content filter refused"))
            failure = response.failure or status_failure(response.status, response.headers)
            failures += 1
            allowed = ATTEMPTS if failure.retry_after is None else ATTEMPTS_WHEN_ASKED_TO_WAIT
            if not failure.retryable or failures >= allowed:
                return self._give_up(failure)
            await asyncio.sleep(backoff(failures) if failure.retry_after is None else 0)

    def _drop_refused(self, sent: dict[str, Any], error: str) -> bool:
        named = [
            parameter
            for parameter, pattern in self._provider.optional().items()
            if parameter in sent and re.search(pattern, error)
        ]
        self.dropped.update(named)
        return bool(named)

    def _stop_if_hopeless(self, response: Response, text: str) -> None:
        status, key = response.status, self._role
        if status == 402 or (status in (400, 429) and _OUT_OF_CREDIT.search(text)):
            problem = "has no quota or credit left. Top it up, or use another key"
        elif status in (401, 403) or (status == 400 and "API_KEY_INVALID" in text):
            problem = f"refused the key (HTTP {status}). Check {key}.api_key"
        elif status == 404:
            said = one_line(text, 160)
            problem = f"was not found (HTTP 404: {said}). Check {key}.model and {key}.base_url"
        else:
            return
        raise RunStopped(f"The {key} model {self.name} {problem}.")

    def _give_up(self, failure: Failure) -> Completion:
        self._failed_calls += 1
        if not self._reached or self._failed_calls >= FAILED_CALLS_BEFORE_STOPPING:
            raise RunStopped(
                f"The {self._role} model {self.name} is not answering: {failure.reason}. "
                f"Check {self._role}.base_url and that the server is running."
            )
        return Completion(failure=replace(failure, retryable=False))
