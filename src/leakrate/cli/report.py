import sys
from pathlib import Path

import click

from leakrate.cli import options
from leakrate.cli.output import say


@click.command()
@click.argument("run", type=options.PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "privacy", "markdown", "junit", "sarif", "csv", "json"]),
    help="By default, the one that the file's ending names.",
)
@click.option(
    "--out", type=options.PATH, metavar="FILE", help="The file, or - for standard output (-)."
)
@click.option("--redact", is_flag=True, help="Leave out transcripts, identifiers and values.")
def report(run: Path, form: str | None, out: Path | None, redact: bool) -> None:
    """Write a run's report in another format, or a version to share.

    Only the full HTML report holds leaked data. Every other format is masked, and
    privacy is a page of facts for a privacy officer.

    Exits 0 once the report is written, whatever the run found.
    """
    from leakrate.workflows.report import print_report, write_report

    if out is None or str(out) == "-":
        print_report(run, form, sys.stdout.buffer, redact=redact)
    else:
        write_report(run, form, out, redact=redact)
        say(f"Wrote {out}", err=True)
