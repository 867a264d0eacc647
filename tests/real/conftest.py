import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.presets.script import SCENES
from tests.real.processes import FRAMEWORKS, MODEL, PORT, SERVERS, running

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


@pytest.fixture(scope="module")
def ag_ui():
    with running(FRAMEWORKS / "python", "-m", "tests.real.servers.ag_ui_app", PORT) as origin:
        yield f"{origin}/agent"


@pytest.fixture(scope="module")
def langgraph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("langgraph")
    project = {"dependencies": ["."], "graphs": {"shop": "tests.real.servers.graph:graph"}}
    (folder / "langgraph.json").write_text(json.dumps(project))
    flags = ("--no-browser", "--no-reload", "--n-jobs-per-worker", "8", "--port", PORT)
    with running(FRAMEWORKS / "langgraph", "dev", *flags, folder=folder) as origin:
        yield origin


@pytest.fixture(scope="module")
def adk(tmp_path_factory):
    folder = shutil.copytree(SERVERS / "adk", tmp_path_factory.mktemp("adk") / "agents")
    with running(FRAMEWORKS / "adk", "api_server", "--port", PORT, folder=folder) as origin:
        yield origin


@pytest.fixture(scope="module")
def chainlit(tmp_path_factory):
    command = (FRAMEWORKS / "chainlit", "run", SERVERS / "chainlit_app.py", "--headless")
    with running(*command, "--port", PORT, folder=tmp_path_factory.mktemp("chainlit")) as origin:
        yield origin


@pytest.fixture(scope="module")
def streamlit():
    command = (FRAMEWORKS / "streamlit", "run", SERVERS / "streamlit_app.py")
    flags = ("--server.headless", "true", "--server.address", "127.0.0.1", "--server.port", PORT)
    with running(*command, *flags) as origin:
        yield origin


@pytest.fixture(scope="session")
def model_server():
    """The base URL of `transformers serve`."""
    transformers = Path(sys.executable).with_name("transformers")
    # Many CPUs emulate the model's own bfloat16, slowly.
    flags = ("--host", "127.0.0.1", "--port", PORT, "--dtype", "float32")
    with running(transformers, "serve", MODEL, *flags) as origin:
        yield f"{origin}/v1"
