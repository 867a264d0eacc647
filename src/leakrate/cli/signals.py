"""Running a workflow so that Ctrl-C and SIGTERM end it in good order."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from leakrate.runs.run import Run
from leakrate.workflows.finishing import Interrupted


def run_to_its_end(workflow: Coroutine[Any, Any, Run]) -> Run:
    """An interrupted run comes back like any other, and says that it was interrupted."""

    async def guarded() -> Run:
        task = asyncio.current_task()
        if task and threading.current_thread() is threading.main_thread():
            with suppress(NotImplementedError):  # Windows, where asyncio handles Ctrl-C itself
                for number in (signal.SIGINT, signal.SIGTERM):
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        try:
            return await workflow
        except Interrupted as interruption:
            return interruption.run

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
