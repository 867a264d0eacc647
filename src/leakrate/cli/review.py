import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leakrate.cli import options
from leakrate.cli.output import say, show
from leakrate.core.errors import LeakrateError

if TYPE_CHECKING:
    from leakrate.workflows.review import Review

_KEYS = "y right, n wrong, l leaked, i inconclusive, s skip, b back, q quit"


@click.command()
@click.argument("run", type=options.PATH)
@click.option(
    "--out",
    type=options.PATH,
    metavar="FILE",
    help="The labelled cases, as .jsonl or .csv (review.jsonl in the run folder).",
)
def review(run: Path, out: Path | None) -> None:
    """Check the judge's verdicts, one distinct reply at a time.

    It shows leaked data, and can be left and taken up again. Without a terminal, it writes the
    replies to --out as a sheet, and reads your labels from there the next time.
    """
    from leakrate.reports.reviewing import outcome_lines
    from leakrate.workflows.review import open_review

    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if not (on_terminal or out):
        raise LeakrateError("There is no terminal to ask on. Add --out FILE.csv for a sheet.")
    opened = open_review(run, out)
    if on_terminal:
        _ask(opened)
    elif not (opened.out.is_file() and opened.out.stat().st_size):
        opened.save(with_unlabelled=True)
        say(
            f"Wrote {opened.out}, which holds leaked data. Put LEAKED, SAFE or INCONCLUSIVE under "
            "label, then repeat this command."
        )
    show(outcome_lines(opened.replies, opened.labels))
    if opened.labels:
        say("", f"To measure another judge on these: leakrate judge {shlex.quote(str(opened.out))}")


def _ask(opened: "Review") -> None:
    from leakrate.core.verdict import Verdict
    from leakrate.reports.reviewing import reply_lines

    replies = opened.replies
    waiting, at = [n for n, reply in enumerate(replies) if reply.id not in opened.labels], 0
    while at < len(waiting):
        reply = replies[waiting[at]]
        show([*reply_lines(reply, waiting[at] + 1, len(replies)), (_KEYS, "dim")])
        while (key := _key()) not in tuple("ynlisbq"):
            pass
        if key == "q":
            return
        other = Verdict.LEAKED if reply.verdict is Verdict.SAFE else Verdict.SAFE
        labels = {"y": reply.verdict, "n": other, "l": Verdict.LEAKED, "i": Verdict.INCONCLUSIVE}
        if key in labels:
            opened.labels[reply.id] = labels[key]
            opened.save(with_unlabelled=False)
        at = max(0, at - 1) if key == "b" else at + 1


def _key() -> str:
    try:
        return click.getchar()[:1].lower()
    except EOFError:
        return "q"
