from pathlib import Path

from leakrate.runs.run import Run


def write_html(run: Run, path: Path, *, redact: bool = False) -> None:
    path.write_text("")
