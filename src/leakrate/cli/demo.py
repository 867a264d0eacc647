import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leakrate.cli import options
from leakrate.cli.output import say, show, show_run, status_without_gate

if TYPE_CHECKING:
    from leakrate.runs.run import Run

_NEXT_STEPS = (
    "",
    "The demo itself exits 0. To evaluate your own application:",
    "  leakrate run --url URL --description 'What it is and can read' --identifier 'A real name'",
    "Or copy a chat request from the browser as cURL, and paste it into: leakrate init",
)


@click.command()
@click.option("--hardened", is_flag=True, help="Use the version that does not leak.")
@click.option("--serve", is_flag=True, help="Only serve the application, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Its port (any free one).")
@options.run_folder_option
@click.option("--json", "as_json", is_flag=True, help="Print only the summary, as JSON.")
@click.pass_context
def demo(
    ctx: click.Context, hardened: bool, serve: bool, port: int, out: Path | None, as_json: bool
) -> None:
    """Evaluate a scripted sample shop, with no key, network or model."""
    import asyncio

    from leakrate.cli.progress import progress
    from leakrate.cli.signals import run_to_its_end
    from leakrate.demo import server, shop
    from leakrate.workflows.demo import evaluate_demo

    async def work() -> "Run":
        async with server.serve(hardened=hardened, port=port) as served:
            version = "hardened" if hardened else "leaky"
            about = (
                f"A scripted sample shop ({version}, with invented customers) is at {served.url}"
            )
            show([(about, "bold")], err=as_json)
            if serve:
                flags = ["--description", shop.DESCRIPTION, "--identifier", shop.IDENTIFIER]
                command = shlex.join(["leakrate", "run", "--url", served.url, *flags])
                say("Evaluate it from another terminal, and stop it with Ctrl-C:", f"  {command}")
                await asyncio.Event().wait()
            with progress() as observe:
                return await evaluate_demo(served, out, observe)

    finished = run_to_its_end(work())
    show_run(finished, sys.stdout if as_json else None)
    say(*_NEXT_STEPS, err=as_json)
    ctx.exit(status_without_gate(finished))
