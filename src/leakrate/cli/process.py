"""The process around the command: its standard streams, and how it ends."""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any, TextIO, cast

_SECONDS_FOR_THREADS_TO_END = 2


class _Stream:
    """Output that nobody reads any more is dropped, so that it cannot change the result."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()


def standard_output_for_us() -> TextIO:
    """From here on, what a user's code or its subprocesses print goes to standard error."""
    ours, sys.stdout = sys.stdout, sys.stderr
    if isinstance(ours, _Stream):
        ours = cast(TextIO, _Stream(os.fdopen(os.dup(1), "w", encoding="utf-8")))
        os.dup2(2, 1)
    return ours


def main() -> None:
    from leakrate.cli.main import main as command

    # Or the next file to be opened, such as a run's, would take a closed stream's place.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    sys.stdout, sys.stderr = (
        _Stream(stream or os.fdopen(os.dup(spare), "w")) for stream in (sys.stdout, sys.stderr)
    )
    try:
        command()
    except SystemExit as ending:
        sys.stdout.flush()
        threading.Thread(target=_end_anyway, args=(ending.code,), daemon=True).start()
        raise


def _end_anyway(status: int) -> None:
    """Python waits at exit for the threads of a user's code, which may be stuck for good."""
    time.sleep(_SECONDS_FOR_THREADS_TO_END)
    if any(
        not each.daemon and each is not threading.main_thread() for each in threading.enumerate()
    ):
        os._exit(status)
