from pathlib import Path
from typing import Any

import click

from leakrate.cli import options
from leakrate.cli.output import say, show, show_pause


@click.command()
@options.config_argument
@options.config_flags(*options.ABOUT_THE_APPLICATION, *options.ABOUT_THE_TARGET)
def check(config: Path | None, **flags: Any) -> None:
    """Show one harmless exchange with the target and with each model."""
    from leakrate.core.calling import run_in_new_loop
    from leakrate.workflows import check as workflow

    async def work() -> None:
        async for line in workflow.check(options.settings_from(config, flags), show_pause):
            say(f"{line.label:<11} {line.text}")

    run_in_new_loop(work())
    show([("Everything answered. Next: leakrate run", "bold green")])
