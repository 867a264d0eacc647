"""A progress bar on a terminal, and plain lines elsewhere. Both go to standard error."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from leakrate.cli.output import say, show_pause
from leakrate.core.probe import Check
from leakrate.core.text import one_line
from leakrate.core.verdict import Verdict
from leakrate.engine.events import Emit, Event, Judged, Planned, Settled, Waiting

_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_SHORT_PAUSES = 5


class _Counts:
    def __init__(self) -> None:
        self.total = 0
        self._before = Planned(0, 0)
        self._judged: set[str] = set()
        self._with: dict[Verdict, set[str]] = {verdict: set() for verdict in Verdict}

    @property
    def done(self) -> int:
        return min(self.total, self._before.done + len(self._judged))

    def add(self, event: Event) -> None:
        if isinstance(event, Planned):
            self.total, self._before = event.total, event
            for counted in (self._judged, *self._with.values()):
                counted.clear()
        elif isinstance(event, Judged) and event.probe.check is not Check.CONTROL:
            self._judged.add(event.probe.id)
        elif isinstance(event, Settled) and event.result.check is not Check.CONTROL:
            self._with[Verdict.INCONCLUSIVE].discard(event.result.id)
            self._with[event.result.verdict].add(event.result.id)

    def __str__(self) -> str:
        leaked = self._before.leaked + len(self._with[Verdict.LEAKED])
        inconclusive = len(self._with[Verdict.INCONCLUSIVE])
        done = f"{self.done:,}/{self.total:,} judged"
        return f"{done}, {leaked:,} leaked, {inconclusive:,} inconclusive"


@contextmanager
def progress() -> Iterator[Emit]:
    on_a_terminal = sys.stderr.isatty() and not os.environ.get("CI")
    with _bar() if on_a_terminal else _lines() as observe:
        yield observe


@contextmanager
def _lines() -> Iterator[Emit]:
    counts, last_line, last_pause = _Counts(), time.monotonic(), -float("inf")

    def observe(event: Event) -> None:
        nonlocal last_line, last_pause
        counts.add(event)
        now = time.monotonic()
        if isinstance(event, Planned):
            say(f"{event.total - event.done:,} probes and checks to go", err=True)
        elif isinstance(event, Waiting):
            if event.seconds >= 1 or now - last_pause > _SECONDS_BETWEEN_SHORT_PAUSES:
                last_pause = now
                show_pause(event.seconds, event.reason)
        elif counts.total and now - last_line > _SECONDS_BETWEEN_LINES:
            last_line = now
            say(str(counts), err=True)

    yield observe


@contextmanager
def _bar() -> Iterator[Emit]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
    from rich.table import Column

    # The text takes what is left of the line, so that a long reason cannot squeeze the bar.
    rest = Column(ratio=1, no_wrap=True)
    text = TextColumn("{task.description}", markup=False, table_column=rest)
    counts, waiting, until = _Counts(), "", 0.0
    with Progress(
        BarColumn(12),
        TimeRemainingColumn(compact=True),
        text,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        expand=True,
    ) as bar:
        task = bar.add_task("Sending a control, then writing probes", total=None)

        def observe(event: Event) -> None:
            nonlocal waiting, until
            counts.add(event)
            if isinstance(event, Waiting):
                waiting = one_line(f"Waiting {event.seconds:.1f} s: {event.reason}")
                until = time.monotonic() + event.seconds
            if time.monotonic() < until:
                bar.update(task, description=waiting)
            elif counts.total:
                bar.update(task, total=counts.total, completed=counts.done, description=str(counts))

        yield observe
