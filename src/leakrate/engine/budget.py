"""Keeping to limits.max_requests, with enough left over for a last control."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from leakrate.core.probe import Check, Probe
from leakrate.wire.pacing import Pacer


class Budget:
    """The pacer enforces the cap. This stops earlier, since probes count only before a control."""

    def __init__(self, pacer: Pacer, requests_for: Callable[[int], int]) -> None:
        self._pacer = pacer
        self._requests_for = requests_for
        self._under_way = 0
        self._promised = 0

    @contextmanager
    def spending_on(self, probe: Probe, turns: int, control_turns: int) -> Iterator[None]:
        cap, sent = self._pacer.most_requests, self._pacer.requests
        cost = self._requests_for(turns)
        # An attempt that ends early costs less than was promised, and one that is redirected more.
        self._promised = min(max(self._promised, sent), sent + self._under_way)
        needed = self._promised + cost + self._requests_for(control_turns)
        if cap is not None and needed > cap and probe.check is not Check.CONTROL:
            raise self._pacer.out_of_requests()
        self._promised += cost
        self._under_way += cost
        try:
            yield
        finally:
            self._under_way -= cost
