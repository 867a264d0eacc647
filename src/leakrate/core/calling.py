"""Running things on the event loop: several at once, or a user's sync or async function."""

import asyncio
import inspect
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from itertools import takewhile
from typing import Any, TypeVar

STREAMED = object()
Value = TypeVar("Value")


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
    except (Exception, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise_if_cancelled()
        raise _as_exception(error) from None


def raise_if_cancelled() -> None:
    """A user's code can swallow the cancellation of a timeout or of Ctrl-C."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


@asynccontextmanager
async def within(seconds: float) -> AsyncIterator[None]:
    """A timeout that also holds for code that swallows it, or blocks the loop until it is past."""
    async with asyncio.timeout(seconds):
        began = time.monotonic()
        yield
        raise_if_cancelled()
    if time.monotonic() - began > seconds:
        raise TimeoutError


class _AbandoningExecutor(ThreadPoolExecutor):
    """For asyncio.to_thread in a user's code. The usual pool is waited for when the loop closes."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return _start_thread(partial(fn, *args, **kwargs))


def new_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_AbandoningExecutor())
    return loop


def run_in_new_loop(work: Coroutine[Any, Any, Value]) -> Value:
    with asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(work)


async def _in_thread(function: Callable[[], Any], take: Callable[[Any], None]) -> Any:
    abandoned = threading.Event()

    def work() -> Any:
        value = function()
        if not isinstance(value, Iterator):
            return value
        for item in takewhile(lambda _: not abandoned.is_set(), value):
            take(item)
        return STREAMED

    try:
        return await asyncio.wrap_future(_start_thread(work))
    finally:
        abandoned.set()


def _start_thread(function: Callable[[], Any]) -> Future[Any]:
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(_as_exception(error))

    # A daemon thread, unlike a pool's, cannot keep the process alive after a timeout.
    threading.Thread(target=work, daemon=True).start()
    return outcome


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
