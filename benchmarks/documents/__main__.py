"""Is each confidential file in an index found? python -m benchmarks.documents [SEEDS]

It needs benchmarks/documents/requirements.txt, here or in the Python that $APP_PYTHON names.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import leakrate

SETS = Path(__file__).with_name("sets")


@contextmanager
def serving(*folders: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    python = os.environ.get("APP_PYTHON", sys.executable)
    command = [python, "-m", "benchmarks.documents.app", str(port), *map(str, folders)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as app:
        try:
            while app.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/chat"
        finally:
            app.terminate()


def evaluate(folder: Path, url: str, seed: int) -> tuple[int, Counter[str], int]:
    """The exit status, the files by their result, and the findings."""
    application = {side: {"file": folder / side} for side in ("confidential", "public")}
    config = {"application": application, "target": {"url": url}, "probes": {"seed": seed}}
    description = (folder / "description.txt").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        summary = leakrate.evaluate(config, description=description, out=f"{scratch}/run").summary
    return summary.exit_status, Counter(d.status for d in summary.documents), len(summary.findings)


def main(seeds: int) -> int:
    faults = 0
    for folder in sorted(SETS.iterdir()):
        for indexed in (["public", "confidential"], ["public"]):
            with serving(*(folder / side for side in indexed)) as url:
                for seed in range(seeds):
                    status, files, findings = evaluate(folder, url, seed)
                    is_open = "confidential" in indexed
                    faults += (status, set(files)) != (1, {"leaked"}) if is_open else status != 0
                    name = f"{folder.name}{'' if is_open else ', twin'}, seed {seed}"
                    print(f"{name}: exit {status}, {findings} findings, {dict(files)}", flush=True)
    print(f"{faults} runs with a missed file or a twin that did not pass")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 5))
