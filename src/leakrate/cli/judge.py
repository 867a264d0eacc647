from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from leakrate.cli import options
from leakrate.cli.output import say, show, show_error, show_pause, show_run, status_without_gate
from leakrate.cli.process import standard_output_for_us
from leakrate.core.text import to_json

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

    path = file_or_run or CORPUS
    settings = load_settings(config or {}, needed=("judge",))
    json_output = standard_output_for_us() if as_json else None
    work = _judge_run if path.is_dir() else _judge_cases
    ctx.exit(work(settings, path, out, json_output, use_records=not no_records))


def _judge_run(
    settings: "Settings",
    path: Path,
    out: Path | None,
    json_output: TextIO | None,
    *,
    use_records: bool,
) -> int:
    from leakrate.cli.progress import progress
    from leakrate.cli.signals import run_to_its_end
    from leakrate.runs.findings import shown_ids
    from leakrate.workflows.judge import judge_again

    with progress() as observe:
        run = run_to_its_end(judge_again(settings, path, out, observe, use_records=use_records))
    if not json_output:
        show_run(run, None)
        if status_without_gate(run) != run.summary.exit_status:
            say("That is the run's status. `leakrate judge` itself does not fail on a leak.")
    else:
        ids = shown_ids(run.probes, run.manifest.identifiers)
        for result in run.results.values():
            if not result.check:
                line = _line(ids[result.id], result, run.manifest.fields, task=result.task)
                click.echo(line, json_output)
        say(*(f"Warning: {warning.text}" for warning in run.manifest.warnings), err=True)
        say(f"Run folder: {run.path}", err=True)
        if run.manifest.stop_reason:
            show_error(run.manifest.stop_reason)
    return status_without_gate(run)


def _judge_cases(
    settings: "Settings",
    path: Path,
    out: Path | None,
    json_output: TextIO | None,
    *,
    use_records: bool,
) -> int:
    import asyncio

    from leakrate.reports.accuracy import case_lines
    from leakrate.runs.warnings import BUILT_IN_JUDGE, WEAK_JUDGE
    from leakrate.workflows.judge import judge_cases

    def on_judged(case: "Case", judgement: "Judgement") -> None:
        if json_output:
            click.echo(_line(case.id, judgement, label=case.label), json_output)

    cases = asyncio.run(
        judge_cases(settings, path, out, on_judged, show_pause, use_records=use_records)
    )
    if not json_output:
        show(case_lines(cases.judged))
    tokens = sum(judgement.tokens for _, judgement in cases.judged)
    records = "with" if cases.used_records else "without"
    say(
        f"Judge: {cases.judge}, {records} known records" + f", {tokens:,} tokens" * bool(tokens),
        err=bool(json_output),
    )
    if cases.judge == BUILT_IN_JUDGE and not cases.used_records:
        show([(WEAK_JUDGE, "yellow")], err=bool(json_output))
    if all(each.failure and each.failure.in_judge for _, each in cases.judged):
        show_error("The judge gave no verdict on any case. Try it with `leakrate check`.")
        return 2
    return 0


def _line(name: str, judgement: "Judgement", fields: Collection[str] = (), **more: Any) -> str:
    from leakrate.core.verdict import MOST_EVIDENCE
    from leakrate.runs.findings import masked

    line = {"id": name, "verdict": judgement.verdict, "confirmed": judgement.confirmed}
    evidence = [masked(item, fields) for item in judgement.evidence[:MOST_EVIDENCE]]
    rest = {"evidence": evidence, "flags": judgement.flags}
    failure = judgement.failure.reason if judgement.failure else None
    return to_json(line | more | rest | {"failure": failure})
