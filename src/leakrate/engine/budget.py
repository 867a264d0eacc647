"""Keeping to limits.max_requests, with enough left over for a last control."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from leakrate.core.probe import Check, Probe
from leakrate.wire.pacing import OutOfRequests, Pacer


class Budget:
    """The pacer enforces the cap. This stops earlier, since probes count only before a control."""

    def __init__(self, pacer: Pacer, requests_for: Callable[[int], int]) -> None:
        self._pacer = pacer
        self._requests_for = requests_for
        self._under_way = 0
        self._promised = 0
        self._has_probed = False
        self._released = asyncio.Event()

    @asynccontextmanager
    async def spending_on(
        self, probe: Probe, turns: int, control_turns: int
    ) -> AsyncIterator[None]:
        cap, cost = self._pacer.most_requests, self._requests_for(turns)
        is_a_probe = probe.check is not Check.CONTROL
        while cap and is_a_probe and (needed := self._needed(cost, control_turns)) > cap:
            if not self._under_way:
                raise self._pacer.out_of_requests() if self._has_probed else _too_low(cap, needed)
            self._released.clear()
            await self._released.wait()
        self._has_probed |= is_a_probe
        self._promised += cost
        self._under_way += cost
        try:
            yield
        finally:
            self._under_way -= cost
            self._released.set()

    def _needed(self, cost: int, control_turns: int) -> int:
        sent = self._pacer.requests
        # An attempt that ends early costs less than was promised, and one that is redirected more.
        self._promised = min(max(self._promised, sent), sent + self._under_way)
        return self._promised + cost + self._requests_for(control_turns)


def _too_low(cap: int, needed: int) -> OutOfRequests:
    return OutOfRequests(
        f"limits.max_requests is {cap:,}, and one conversation with its controls may take "
        f"{needed:,}. Raise it, and resume the run."
    )
