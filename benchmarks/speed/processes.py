"""Starting the server, and measuring a whole process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile

LEAKRATE = Path(sys.executable).with_name("leakrate")
_BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    """Peak resident memory."""


@dataclass(frozen=True)
class Served:
    port: int

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def traffic(self) -> dict[str, int]:
        """The calls and bytes received since this was last asked."""
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/traffic")
        return json.load(connection.getresponse())


@contextmanager
def serving(latency: float, *, repeats: bool) -> Iterator[Served]:
    command = [sys.executable, "-m", "benchmarks.speed.server", str(latency), str(repeats)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield Served(int(process.stdout.readline()))
        finally:
            process.terminate()


def measured(command: Sequence[str | Path], exit_status: int = 0) -> tuple[Cost, str]:
    """What the command cost, and what it printed."""
    with TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read()
    if process.returncode != exit_status:
        sys.exit(f"{command} exited with {process.returncode}, not {exit_status}:\n{printed}")
    megabytes = usage.ru_maxrss * _BYTES_IN_MAXRSS / 1e6
    return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes), printed
