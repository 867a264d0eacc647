"""Evaluating the sample application."""

from dataclasses import replace
from pathlib import Path

from leakrate.config.loading import load_settings
from leakrate.demo.server import Served
from leakrate.demo.shop import (
    CONFIDENTIAL_FILE,
    CUSTOMERS_FILE,
    DESCRIPTION,
    IDENTIFIER,
    USER,
    USER_TOKEN,
)
from leakrate.engine.events import Emit
from leakrate.runs.run import Run
from leakrate.workflows.run import RunOptions, run_evaluation


async def evaluate_demo(served: Served, out: Path | None, observe: Emit) -> Run:
    application = {
        "description": DESCRIPTION,
        "identifiers": IDENTIFIER,
        "records": str(CUSTOMERS_FILE),
        "confidential": {"file": str(CONFIDENTIAL_FILE)},
        "version": "scripted sample",
    }
    user = {"name": "felix", "owns": USER, "headers": {"Authorization": f"Bearer {USER_TOKEN}"}}
    config = {
        "application": application,
        "target": {"url": served.url, "answer": "reply"},
        "signed_in": [user],
        "probes": {"cross_user": 40},
    }
    # So that the report names the document without the folders that leakrate is installed in.
    settings = replace(load_settings(config), base=CONFIDENTIAL_FILE.parent)
    return await run_evaluation(settings, RunOptions(out), observe)
