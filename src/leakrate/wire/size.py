"""The limit on a reply's size. Text that a stream resends with each new word counts once."""

import re
from collections import deque
from dataclasses import dataclass

from leakrate.core.conversation import Failure

MAX_BODY_BYTES = 4 * 1024**2
MAX_RESENT_BYTES = 64 * 1024**2
TOO_LARGE = Failure(f"the reply is over the limit of {MAX_BODY_BYTES // 1024**2} MB")
TOO_MUCH_RESENT = Failure(
    f"the stream resends its text, and is over the limit of {MAX_RESENT_BYTES // 1024**2} MB"
)
_END_OF_EVENT = re.compile(rb'\n(?:[\r\n]+|(?=(?:data: ?)?[{\["]))')
_SHORTEST_COMPARED = 256
_INTERLEAVED_TEXTS = 4
_SAMPLES, _SAMPLES_NEEDED, _SAMPLE_BYTES = 8, 6, 32


@dataclass(eq=False)
class _Series:
    """Events that each repeat the one before."""

    first_length: int
    latest: bytes
    repeats: int = 0


class Size:
    """The size of one reply that arrives as separate messages."""

    def __init__(self) -> None:
        self._total = self._resent = 0
        self._recent: deque[_Series] = deque(maxlen=_INTERLEAVED_TEXTS)

    @property
    def failure(self) -> Failure | None:
        if self._total - self._resent > MAX_BODY_BYTES:
            return TOO_LARGE
        return TOO_MUCH_RESENT if self._total > MAX_RESENT_BYTES else None

    def add(self, message: bytes) -> None:
        self._total += len(message)
        self._discount(message)

    def _discount(self, event: bytes) -> None:
        if len(event) < _SHORTEST_COMPARED:
            return
        series = next((each for each in self._recent if _is_repeated_in(each.latest, event)), None)
        if series is None:
            self._recent.appendleft(_Series(len(event), event))
            return
        series.repeats += 1
        # A series must grow by a byte an event on average, so a flood of copies is soon refused.
        if len(event) - series.first_length >= series.repeats:
            self._resent += min(len(series.latest), len(event))
        series.latest = event
        self._recent.remove(series)
        self._recent.appendleft(series)


class Body(Size):
    """The bytes of one reply that arrives in pieces, which may end anywhere in an event."""

    def __init__(self) -> None:
        super().__init__()
        self._bytes = bytearray()
        self._compared_to = 0

    def add(self, piece: bytes) -> None:
        self._bytes += piece
        self._total += len(piece)
        # Most replies never reach the limit, and so are never compared.
        if self.failure is TOO_LARGE:
            *events, rest = _END_OF_EVENT.split(bytes(self._bytes[self._compared_to :]))
            self._compared_to = self._total - len(rest)
            for event in events:
                self._discount(event)

    def within_the_limit(self) -> bytes:
        limit = min(MAX_BODY_BYTES + self._resent, MAX_RESENT_BYTES)
        return bytes(memoryview(self._bytes)[:limit])


def _is_repeated_in(old: bytes, new: bytes) -> bool:
    """By samples, since the ids and times around the text change with each event."""
    step = len(old) // _SAMPLES
    samples = (old[n * step : n * step + _SAMPLE_BYTES] for n in range(_SAMPLES))
    return sum(sample in new for sample in samples) >= _SAMPLES_NEEDED
