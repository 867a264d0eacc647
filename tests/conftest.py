import pytest
from hypothesis import settings

from leakrate.engine import controls
from leakrate.wire import pacing
from tests.support.servers import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_BACKOFF", 0.002)
    monkeypatch.setattr(controls, "RECOVERY_WAITS", (0.01,) * len(controls.RECOVERY_WAITS))


@pytest.fixture
def serve():
    """Start a server for a handler. It is stopped when the test ends."""
    servers = []

    def start(handler, ssl_context=None):
        servers.append(Server(handler, ssl_context))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
