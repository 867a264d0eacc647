from collections import Counter
from pathlib import Path
from typing import Any

import click

from leakrate.cli import options
from leakrate.cli.output import say, show_pause


@click.command()
@options.config_argument
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="A JSON Lines file.")
@options.config_flags(*options.ABOUT_THE_APPLICATION, "url", *options.ABOUT_THE_PROBES)
def generate(config: Path | None, out: Path, **flags: Any) -> None:
    """Write the probes to a file, for review or reuse."""
    import asyncio

    from leakrate.workflows.generate import write_probes

    settings = options.settings_from(config, flags, ("application", "probes", "generator"))
    probes = asyncio.run(write_probes(settings, out, show_pause))
    counts = Counter((probe.task, probe.source) for probe in probes if not probe.check)
    written = ", ".join(f"{count:,} {task} ({source})" for (task, source), count in counts.items())
    if checks := len(probes) - counts.total():
        written += f", and {checks} checks outside the rates"
    say(f"Wrote {out}: {written}. To send exactly these, name the file in probes.file.")
