"""Keeping to a request rate, and standing back when a server asks us to."""

import asyncio
import math
import random
import time
from collections.abc import Callable, Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

from leakrate.core.errors import RunStopped

LONGEST_WAIT = 300
FIRST_BACKOFF = 0.25
LONGEST_BACKOFF = 8


def backoff(failures: int) -> float:
    """Seconds to wait after this many failures in a row."""
    longest = min(LONGEST_BACKOFF, FIRST_BACKOFF * 2.0 ** min(failures - 1, 10))
    return longest * random.uniform(0.75, 1)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a response's lower-cased headers ask us to wait."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        if math.isfinite(seconds) and seconds >= 0:
            return seconds
    try:
        date = parsedate_to_datetime(headers["retry-after"])
        # HTTP's dates are all in UTC, though the asctime form does not say so.
        return max(0.0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
    except (KeyError, ValueError, OverflowError):
        return None


class OutOfRequests(RunStopped):
    """limits.max_requests is used up."""


class Pacer:
    """Every request to one server waits here first."""

    def __init__(
        self,
        server: str,
        on_pause: Callable[[float, str], None],
        requests_per_second: float | None = None,
        most_requests: int | None = None,
    ) -> None:
        self.most_requests = most_requests
        self.requests = 0
        self._server = server
        self._on_pause = on_pause
        self._gap = 1 / requests_per_second if requests_per_second else 0.0
        self._next_request = 0.0
        self._paused_until = 0.0
        self._pauses_in_a_row = 0
        self._queue = asyncio.Lock()

    async def wait(self) -> None:
        async with self._queue:
            if self.requests == self.most_requests:
                raise self.out_of_requests()
            if (pause := self._paused_until - time.monotonic()) > LONGEST_WAIT:
                raise RunStopped(
                    f"The {self._server} asked us to wait {pause:.0f} s, which is over the "
                    f"limit of {LONGEST_WAIT} s. Try again after that time."
                )
            while (rest := max(self._next_request, self._paused_until) - time.monotonic()) > 0:
                await asyncio.sleep(min(rest, LONGEST_WAIT))
            self._next_request = time.monotonic() + self._gap
            self.requests += 1

    def out_of_requests(self) -> OutOfRequests:
        return OutOfRequests(
            f"The run has reached limits.max_requests, which is {self.most_requests:,}. Raise it, "
            "or resume the run, which may then send that many again."
        )

    def note(self, status: int, asked_wait: float | None) -> None:
        """Pause every request after a status that says the server is overloaded."""
        if status not in (429, 503, 529) and (status < 400 or not asked_wait):
            self._pauses_in_a_row = 0
            return
        now = time.monotonic()
        # Requests that were in flight together count as one refusal.
        fresh = now >= self._paused_until
        self._pauses_in_a_row += fresh
        seconds = backoff(max(1, self._pauses_in_a_row)) if asked_wait is None else asked_wait
        self._paused_until = max(self._paused_until, now + seconds)
        if fresh and seconds <= LONGEST_WAIT:
            self._on_pause(seconds, f"the {self._server} answered HTTP {status}")
