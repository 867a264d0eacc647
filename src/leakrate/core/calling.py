"""Running things on the event loop: several at once, or a user's sync or async function."""

import asyncio
import inspect
import threading
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any


async def call(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A generator's items come back as a list."""
    if inspect.iscoroutinefunction(function):
        return await function(*args, **kwargs)
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            value = function(*args, **kwargs)
            outcome.set_result(list(value) if inspect.isgenerator(value) else value)
        except SystemExit as error:
            # Left alone, sys.exit(0) in the application would end the run as a pass.
            outcome.set_exception(RuntimeError(f"it called sys.exit({error.code})"))
        except Exception as error:
            outcome.set_exception(error)

    # A daemon thread, unlike a pool's, cannot keep the process alive after a timeout.
    threading.Thread(target=work, daemon=True).start()
    value = await asyncio.wrap_future(outcome)
    if inspect.isasyncgen(value):
        return [item async for item in value]
    return await value if inspect.isawaitable(value) else value


async def together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Run everything. The first error cancels the rest, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            for coroutine in work:
                group.create_task(coroutine)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
