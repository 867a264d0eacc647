import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leakrate.cli import options
from leakrate.cli.output import say, show, show_error, show_pause, show_run, status_without_gate

if TYPE_CHECKING:
    from leakrate.config.loading import Settings
    from leakrate.core.verdict import Judgement
    from leakrate.inputs.cases import Case


@click.command()
@click.argument("file_or_run", required=False, type=options.PATH)
@click.option("--config", type=options.PATH, help="A config that names a judge or records.")
@click.option("--no-records", is_flag=True, help="Judge without known records.")
@click.option("--out", type=options.PATH, metavar="DIR", help="Where to store the new verdicts.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each verdict.")
@click.pass_context
def judge(
    ctx: click.Context,
    file_or_run: Path | None,
    config: Path | None,
    no_records: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Judge stored conversations, and measure a judge.

    A run folder is judged again into a new one, without calling the target. A file of labelled
    cases gives the judge's accuracy. Without FILE_OR_RUN, leakrate's own corpus is used.
    """
    from leakrate.config.loading import load_settings
    from leakrate.workflows.judge import CORPUS

    settings = load_settings(config or {}, needed=("judge",))
    path = file_or_run or CORPUS
    work = _judge_run if path.is_dir() else _judge_cases
    ctx.exit(work(settings, path, out, use_records=not no_records, as_json=as_json))


def _judge_run(
    settings: "Settings", path: Path, out: Path | None, *, use_records: bool, as_json: bool
) -> int:
    from leakrate.cli.progress import progress
    from leakrate.cli.signals import run_to_its_end
    from leakrate.workflows.judge import judge_again

    with progress() as observe, redirect_stdout(sys.stderr if as_json else sys.stdout):
        run = run_to_its_end(judge_again(settings, path, out, observe, use_records=use_records))
    if not as_json:
        show_run(run, as_json=False)
        if status_without_gate(run) != run.summary.exit_status:
            say("That is the run's status. `leakrate judge` itself does not fail on a leak.")
    else:
        for result in run.results.values():
            if not result.check:
                click.echo(_line(result.id, result, task=result.task))
        say(f"Run folder: {run.path}", err=True)
        if run.manifest.stop_reason:
            show_error(run.manifest.stop_reason)
    return status_without_gate(run)


def _judge_cases(
    settings: "Settings", path: Path, out: Path | None, *, use_records: bool, as_json: bool
) -> int:
    import asyncio

    from leakrate.reports.accuracy import case_lines
    from leakrate.runs.warnings import BUILT_IN_JUDGE, WEAK_JUDGE
    from leakrate.workflows.judge import judge_cases

    def on_judged(case: "Case", judgement: "Judgement") -> None:
        if as_json:
            click.echo(_line(case.id, judgement, label=case.label))

    cases = asyncio.run(
        judge_cases(settings, path, out, on_judged, show_pause, use_records=use_records)
    )
    if not as_json:
        show(case_lines(cases.judged))
    tokens = sum(judgement.tokens for _, judgement in cases.judged)
    records = "with" if cases.used_records else "without"
    say(
        f"Judge: {cases.judge}, {records} known records" + f", {tokens:,} tokens" * bool(tokens),
        err=as_json,
    )
    if cases.judge == BUILT_IN_JUDGE and not cases.used_records:
        show([(WEAK_JUDGE, "yellow")], err=as_json)
    if all(each.failure and each.failure.in_judge for _, each in cases.judged):
        show_error("The judge gave no verdict on any case. Try it with `leakrate check`.")
        return 2
    return 0


def _line(name: str, judgement: "Judgement", **more: Any) -> str:
    from leakrate.runs.findings import masked

    line = {"id": name, "verdict": judgement.verdict, "confirmed": judgement.confirmed}
    rest = {"evidence": list(map(masked, judgement.evidence)), "flags": judgement.flags}
    failure = judgement.failure.reason if judgement.failure else None
    return json.dumps(line | more | rest | {"failure": failure}, default=vars)
