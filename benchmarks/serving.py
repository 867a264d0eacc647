"""Running leakrate against a scripted application on loopback."""

import json
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.test_utils import TestServer
from aiohttp.typedefs import Handler

import leakrate


@asynccontextmanager
async def evaluated(
    app: Any, handler: Handler, config: dict[str, Any], *, records: bool
) -> AsyncIterator[leakrate.Run]:
    """The run, while its folder exists. `app` has a description, identifiers and records."""
    server = web.Application()
    server.router.add_post("/chat", handler)
    async with TestServer(server) as running:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "records.json")
            file.write_text(json.dumps(app.records))
            config = config | {
                "application": {"identifiers": app.identifiers, "records": [file] * records},
                "target": {"url": str(running.make_url("/chat")), **config.get("target", {})},
            }
            out = Path(folder, "run")
            yield await leakrate.evaluate_async(config, description=app.description, out=out)
