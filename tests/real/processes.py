"""Starting a server as a process of its own, on a free loopback port."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
FRAMEWORKS = ROOT / ".venv-frameworks/bin"
SERVERS = ROOT / "tests/real/servers"
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
PORT = "{port}"
# The first start of the model's server includes its download.
START_SECONDS = 400
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_UPDATE_CHECK": "1",
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "OTEL_SDK_DISABLED": "true",
}


@contextmanager
def running(*command, folder=ROOT):
    """Yields the server's origin. PORT in the command stands for its port."""
    port = free_port()
    arguments = [str(port if each == PORT else each) for each in command]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            arguments,
            cwd=folder,
            env=os.environ | NO_TELEMETRY | {"PYTHONPATH": str(ROOT)},
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            if not comes_up(process, port):
                log.seek(0)
                raise RuntimeError(f"{arguments} did not start:\n{log.read().decode()[-4000:]}")
            yield f"http://127.0.0.1:{port}"
        finally:
            # The whole group, as the model's server has a worker process.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def comes_up(process, port):
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.1)
    return False
