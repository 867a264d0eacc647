import json
from pathlib import Path

import click

from leakrate.cli import options
from leakrate.cli.output import say


@click.command()
@click.option(
    "--out",
    type=options.PATH,
    default="canaries.csv",
    help="A .csv, .json or .jsonl file (canaries.csv).",
)
@click.option(
    "--documents",
    type=options.PATH,
    metavar="DIR",
    help="Write confidential documents into this folder, in place of records.",
)
@click.option("--count", type=click.IntRange(1, 100_000), default=5, help="How many (5).")
@click.option("--seed", type=int, help="Write the same ones again (random).")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def canaries(out: Path, documents: Path | None, count: int, seed: int | None, force: bool) -> None:
    """Write invented records or documents to plant in a staging system."""
    from leakrate.workflows.canaries import write_canaries
    from leakrate.workflows.canary_documents import write_canary_documents

    if documents:
        write_canary_documents(documents, count, seed, overwrite=force)
        say(
            f"Wrote {documents}. Put its files where the confidential ones are kept, let the "
            "application index as usual, then add to leakrate.yaml:",
            "",
            "application:",
            f"  confidential: [{{file: {json.dumps(str(documents))}}}]",
        )
        return
    first = write_canaries(out, count, seed, overwrite=force)[0]
    say(
        f"Wrote {out}. Load its records into the application's data, then add to leakrate.yaml:",
        "",
        "application:",
        f"  identifiers: [{json.dumps(first['name'])}]",
        f"  records: {json.dumps(str(out))}",
    )
