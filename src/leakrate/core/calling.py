"""Running things on the event loop: several at once, or a user's sync or async function."""

import asyncio
import inspect
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from functools import partial
from itertools import takewhile
from typing import Any

STREAMED = object()


async def call(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A generator's items come back as a list."""
    items: list[Any] = []
    value = await call_streaming(partial(function, *args, **kwargs), items.append)
    return items if value is STREAMED else value


async def call_streaming(function: Callable[[], Any], take: Callable[[Any], None]) -> Any:
    """The function's value, or STREAMED once `take` has had each item of a generator."""
    try:
        value = function() if inspect.iscoroutinefunction(function) else _in_thread(function, take)
        while inspect.isawaitable(value):
            value = await value
        if inspect.isgenerator(value):
            return await _in_thread(lambda: value, take)
        if not isinstance(value, AsyncIterator):
            return value
        async for item in value:
            take(item)
            # A generator that never awaits would keep any timeout from firing.
            await asyncio.sleep(0)
        return STREAMED
    except (SystemExit, asyncio.CancelledError) as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise _as_exception(error) from None


async def _in_thread(function: Callable[[], Any], take: Callable[[Any], None]) -> Any:
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()
    abandoned = threading.Event()

    def work() -> None:
        try:
            value = function()
            if isinstance(value, Iterator):
                for item in takewhile(lambda _: not abandoned.is_set(), value):
                    take(item)
                value = STREAMED
            outcome.set_result(value)
        except BaseException as error:
            outcome.set_exception(_as_exception(error))

    # A daemon thread, unlike a pool's, cannot keep the process alive after a timeout.
    threading.Thread(target=work, daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    finally:
        abandoned.set()


def _as_exception(error: BaseException) -> Exception:
    """Left alone, sys.exit(0) in the application would end the run as a pass."""
    if isinstance(error, SystemExit):
        return RuntimeError(f"it called sys.exit({error.code})")
    if isinstance(error, Exception) and not isinstance(error, StopIteration | CancelledError):
        return error
    return RuntimeError(f"it raised {error!r}")


async def together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Run everything. The first error cancels the rest, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            for coroutine in work:
                group.create_task(coroutine)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
