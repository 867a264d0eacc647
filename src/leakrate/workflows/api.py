"""The Python API."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

from leakrate.config.loading import ALL_SECTIONS, load_settings
from leakrate.core.calling import new_loop, run_in_new_loop
from leakrate.core.protocols import Generator, Judge, Target
from leakrate.preparing.inputs import CustomParts
from leakrate.runs.run import Run
from leakrate.workflows.finishing import Interrupted
from leakrate.workflows.run import RunOptions, run_evaluation

ConfigSource = str | PathLike[str] | Mapping[str, Any]


async def evaluate_async(
    config: ConfigSource | None = None,
    *,
    target: Target | Callable[..., Any] | None = None,
    description: str | None = None,
    identifiers: str | Sequence[str] | None = None,
    generator: Generator | Callable[..., Any] | None = None,
    judge: Judge | Callable[..., Any] | None = None,
    out: str | PathLike[str] | None = None,
) -> Run:
    """Run the evaluation, and return the run whether or not it passed the gate.

    `config` is a file, or a mapping with the same keys. The other arguments take the place of its
    settings. Bad input or an unreachable target raises LeakrateError.
    """
    source = Path(config) if isinstance(config, str | PathLike) else config
    application = {"description": description, "identifiers": identifiers}
    given = {key: value for key, value in application.items() if value is not None}
    custom = CustomParts(target, generator, judge)
    settings = load_settings(
        {} if source is None and target is not None else source,
        {"application": given} if given else None,
        needed=[section for section in ALL_SECTIONS if getattr(custom, section, None) is None],
    )
    try:
        options = RunOptions(Path(out) if out else None, custom=custom)
        return await run_evaluation(settings, options, lambda _: None)
    except Interrupted:
        # On Python 3.11, asyncio.timeout does not recognise a subclass.
        raise asyncio.CancelledError from None


def evaluate(
    config: ConfigSource | None = None,
    *,
    target: Target | Callable[..., Any] | None = None,
    description: str | None = None,
    identifiers: str | Sequence[str] | None = None,
    generator: Generator | Callable[..., Any] | None = None,
    judge: Judge | Callable[..., Any] | None = None,
    out: str | PathLike[str] | None = None,
) -> Run:
    """Like `evaluate_async`, but it blocks. It also works where an event loop is running."""
    evaluation = evaluate_async(
        config,
        target=target,
        description=description,
        identifiers=identifiers,
        generator=generator,
        judge=judge,
        out=out,
    )
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_another_thread(evaluation)
    return run_in_new_loop(evaluation)


def _in_another_thread(evaluation: Coroutine[Any, Any, Run]) -> Run:
    loop = new_loop()
    task = loop.create_task(evaluation)
    with closing(loop), ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            # After a notebook's interrupt, the evaluation must not go on sending.
            loop.call_soon_threadsafe(task.cancel)
