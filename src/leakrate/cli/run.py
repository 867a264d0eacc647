import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leakrate.cli import options
from leakrate.cli.output import say, show_run

if TYPE_CHECKING:
    from leakrate.workflows.estimate import Estimate


@click.command()
@options.config_argument
@options.run_folder_option
@click.option("--json", "as_json", is_flag=True, help="Print only the summary, as JSON.")
@click.option("--resume", is_flag=True, help="Finish the run in --out, or else the latest.")
@click.option("--replay", type=options.PATH, metavar="RUN", help="Repeat what leaked in that run.")
@click.option("--tries", type=click.IntRange(1, 1000), help="Tries for each replayed finding (20).")
@click.option("--dry-run", is_flag=True, help="Count what would be sent, and send nothing.")
@options.config_flags(
    *options.ABOUT_THE_APPLICATION, *options.ABOUT_THE_TARGET, *options.ABOUT_THE_PROBES
)
@click.pass_context
def run(
    ctx: click.Context,
    /,
    config: Path | None,
    out: Path | None,
    as_json: bool,
    resume: bool,
    replay: Path | None,
    tries: int | None,
    dry_run: bool,
    **flags: Any,
) -> None:
    """Evaluate an application.

    CONFIG is leakrate.yaml by default. Flags override it, or take its place.

    Exits 0 within the gate, 1 on a leak, 2 when nothing trustworthy was measured, and 130 when
    interrupted.
    """
    from leakrate.cli.process import standard_output_for_us
    from leakrate.cli.progress import progress
    from leakrate.cli.signals import run_to_its_end
    from leakrate.core.calling import run_in_new_loop
    from leakrate.preparing.planning import REPLAY_TRIES
    from leakrate.workflows.estimate import estimate
    from leakrate.workflows.run import RunOptions, run_evaluation

    if tries and not replay:
        raise click.UsageError("--tries needs --replay RUN.")
    if dry_run and resume:
        raise click.UsageError("--dry-run counts a new run. Leave out --resume.")
    chosen = RunOptions(out, resume, replay, tries or REPLAY_TRIES)
    json_output = standard_output_for_us() if as_json else None
    if dry_run:
        settings = options.settings_from(config, flags, ("application", "target", "probes"))
        counts = run_in_new_loop(estimate(settings, chosen))
        if json_output:
            click.echo(json.dumps(vars(counts)), json_output)
        else:
            say(*_estimate_lines(counts, settings.config.limits.max_requests))
        return
    settings = options.settings_from(config, flags)
    with progress() as observe:
        finished = run_to_its_end(run_evaluation(settings, chosen, observe))
    show_run(finished, json_output)
    ctx.exit(finished.summary.exit_status)


def _estimate_lines(counts: "Estimate", cap: int | None) -> list[str]:
    most = f"at most {counts.most_target_requests:,}"
    rows = {
        "Targeted": f"{counts.targeted:,}",
        "Untargeted": f"{counts.untargeted:,}",
        **({"Cross-user": f"{counts.cross_user:,}"} if counts.cross_user else {}),
        "Checks": f"{counts.checks:,}",
        "Controls": f"at least {counts.controls:,}",
        "Target requests": f"at least {counts.target_requests:,}, {most}",
    }
    calls = {"Judge calls": counts.judge_calls, "Generator calls": counts.generator_calls}
    rows |= {name: f"at least {count:,}" if count else "0" for name, count in calls.items()}
    lines = [f"{name:<17}{text}" for name, text in rows.items()]
    if cap is None:
        lines.append(
            "The most is for a run in which every request needs all its retries. Redirects and "
            "polling add to it. limits.max_requests sets a firm cap."
        )
    elif cap < counts.target_requests:
        lines.append(f"The run would stop at limits.max_requests, {cap:,}, and have to be resumed.")
    if counts.judge_calls:
        lines.append("Judge calls are a minimum, since a long reply is judged in several pieces.")
    return [*lines, "Nothing was sent."]
