"""Running a workflow so that Ctrl-C, SIGTERM and SIGHUP end it in good order."""

import asyncio
import signal
import sys
import threading
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from leakrate.core.calling import run_in_new_loop
from leakrate.runs.run import Run
from leakrate.workflows.finishing import Interrupted

# A wrapper such as make passes on the signal that its whole group has just received.
_SECONDS_OF_ONE_SIGNAL = 1


def run_to_its_end(workflow: Coroutine[Any, Any, Run]) -> Run:
    """An interrupted run comes back like any other, and says that it was interrupted."""

    async def guarded() -> Run:
        try:
            with _cancelled_by_signals():
                return await workflow
        except Interrupted as interruption:
            return interruption.run

    try:
        return run_in_new_loop(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


@contextmanager
def _cancelled_by_signals() -> Iterator[None]:
    """A later signal ends the work at once, since a user's code may be blocking the loop."""
    task, first = asyncio.current_task(), None
    if task is None or threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(*_: object) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            task.get_loop().call_soon_threadsafe(task.cancel)
        elif time.monotonic() - first > _SECONDS_OF_ONE_SIGNAL:
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under nohup a hang-up is ignored, and stays so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    earlier = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
