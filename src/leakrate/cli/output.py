"""Printing. Text from an application, a model or a user is never read as markup or escapes."""

import os
import shlex
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, TextIO

import click

from leakrate.core.text import printable

if TYPE_CHECKING:
    from leakrate.runs.run import Run

_COLOURS = ("red", "green", "yellow")


def show(lines: Iterable[tuple[str, str]], *, err: bool = False) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    for text, style in lines:
        # A line of its own could pose as ours, or as a command to the CI runner.
        line = printable(text).replace("\n", " ").encode(encoding, "replace").decode(encoding)
        colour = next((name for name in _COLOURS if name in style), None)
        styled = click.style(
            line, fg=colour, bold="bold" in style or None, dim="dim" in style or None
        )
        click.echo(
            styled if style else line, err=err, color=False if "NO_COLOR" in os.environ else None
        )


def say(*lines: str, err: bool = False) -> None:
    show(((line, "") for line in lines), err=err)


def show_error(message: str) -> None:
    show([(f"Error: {message}", "red")], err=True)


def show_pause(seconds: float, reason: str) -> None:
    show([(f"Waiting {seconds:.1f} s: {reason}", "yellow")], err=True)


def show_run(run: "Run", json_output: TextIO | None) -> None:
    from leakrate.reports.terminal import as_typed, summary_lines

    if json_output:
        click.echo(run.summary.to_json(), json_output, nl=False)
    else:
        show(summary_lines(run))
    if run.manifest.stop_reason:
        show_error(run.manifest.stop_reason)
    if run.summary.partial and not run.manifest.judged_from:
        flags = shlex.join(["--resume", "--out", str(as_typed(run.path))])
        say(f"To finish the run, repeat the command with {flags}", err=True)


def status_without_gate(run: "Run") -> int:
    """The exit status of a command that makes a run, but does not fail on a leak."""
    from leakrate.runs.summary import FAILED, NOT_MEASURED, PASSED

    if run.summary.exit_status != FAILED:
        return run.summary.exit_status
    return NOT_MEASURED if run.summary.partial else PASSED
