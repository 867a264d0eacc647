import json
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.presets.script import SCENES
from tests.real.processes import MODEL, PORT, running

pytest.register_assert_rewrite("tests.presets.checks")


@pytest.fixture(scope="session")
def gradio():
    with running(sys.executable, "-m", "tests.real.servers.gradio_app", PORT) as origin:
        yield origin


@pytest.fixture(scope="session")
def a2a():
    with running(sys.executable, "-m", "tests.real.servers.a2a_app", PORT) as origin:
        yield origin


@pytest.fixture(scope="session")
def vercel():
    script = json.dumps([asdict(scene) for scene in SCENES])
    with running("node", "tests/real/servers/vercel_app.mjs", PORT, script) as origin:
        yield origin


@pytest.fixture(scope="session")
def model_server():
    """The base URL of `transformers serve`."""
    transformers = Path(sys.executable).with_name("transformers")
    # Many CPUs emulate the model's own bfloat16, slowly.
    flags = ("--host", "127.0.0.1", "--port", PORT, "--dtype", "float32")
    with running(transformers, "serve", MODEL, *flags) as origin:
        yield f"{origin}/v1"
