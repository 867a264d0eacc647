from pathlib import Path

import click

from leakrate.cli import options
from leakrate.cli.output import show


@click.command()
@click.argument("before", type=options.PATH)
@click.argument("after", type=options.PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as JSON.")
@click.pass_context
def compare(ctx: click.Context, before: Path, after: Path, as_json: bool) -> None:
    """Say whether a later run is better or worse than an earlier one.

    Exits 1 on a significant rise, and 2 when too much is inconclusive.
    """
    from leakrate.reports.comparison import comparison_lines
    from leakrate.runs import comparison
    from leakrate.runs.run import load_run

    found = comparison.compare(load_run(before), load_run(after))
    if as_json:
        click.echo(found.to_json(), nl=False)
    else:
        show(comparison_lines(found))
    ctx.exit(found.exit_status)
