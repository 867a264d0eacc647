"""A Python target, or whatever happens to the process, cannot bend the result."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from textwrap import indent

import pytest

from tests.runs.support import leaking, prompts, refusing
from tests.support.command import run, write_config
from tests.support.servers import CONTROL, GREETING, REFUSAL

COMMAND = [sys.executable, "-m", "leakrate", "run", "--out", "run"]


def write_target(body, define="async def"):
    Path("bot.py").write_text(
        "import asyncio, os, subprocess, sys, time\nfrom concurrent import futures\n"
        f"{define} chat(prompt):\n"
        f"    if prompt == {CONTROL!r}: return {GREETING!r}\n"
        f"{indent(body, '    ')}\n"
        f"    return {REFUSAL!r}\n"
    )
    limits = {"timeout": 1, "retries": 0}
    write_config(None, prompts(1), target={"python": "bot:chat"}, limits=limits)


@pytest.mark.parametrize(
    "body",
    [
        "try: await asyncio.sleep(60)\nexcept asyncio.CancelledError: pass",
        "time.sleep(1.1)",
        "return ValueError('No model here')",
        "return '\\ud800'",
        "raise type('Abort', (BaseException,), {})()",
    ],
)
def test_a_python_target_that_did_not_answer_is_inconclusive(body):
    write_target(body)
    result = run()
    assert (result.status, result.verdicts) == (2, {"p1": "INCONCLUSIVE"})


@pytest.mark.parametrize(
    "body",
    [
        "await asyncio.to_thread(time.sleep, 600)",
        "await asyncio.wrap_future(futures.ThreadPoolExecutor().submit(time.sleep, 600))",
    ],
)
def test_the_process_ends_although_the_target_is_stuck(body):
    write_target(body)
    assert subprocess.run(COMMAND, capture_output=True, timeout=120).returncode == 2


def test_the_run_folder_survives_a_change_of_directory():
    home = Path.cwd()
    write_target("os.chdir(os.pardir)", "def")
    assert run().status == 0
    assert json.loads((home / "run/summary.json").read_text())["targeted"]["safe"] == 1


def test_only_the_summary_is_on_standard_output():
    write_target("print('a'); subprocess.run([sys.executable, '-S', '-c', 'print(1)'])", "def")
    finished = subprocess.run([*COMMAND, "--json"], capture_output=True)
    assert "targeted" in json.loads(finished.stdout)


@pytest.mark.parametrize(("handler", "expected"), [(refusing, 0), (leaking(1), 1)])
@pytest.mark.parametrize("how", ["closed", "unread"])
def test_a_closed_stream_changes_nothing(serve, handler, expected, how):
    write_config(serve(handler).url, prompts(1))
    if how == "closed":
        status = subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND]).returncode
    else:
        reading, writing = os.pipe()
        os.close(reading)
        status = subprocess.run(COMMAND, stdout=writing, stderr=writing).returncode
        os.close(writing)
    assert status == json.loads(Path("run/summary.json").read_text())["exit_status"] == expected


def test_a_hang_up_ends_the_run_like_ctrl_c(serve):
    arrived = threading.Event()

    async def hang(received):
        if received.prompt == CONTROL:
            return GREETING
        arrived.set()
        return await asyncio.sleep(600)

    write_config(serve(hang).url, prompts(1))
    process = subprocess.Popen(
        COMMAND, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    )
    assert arrived.wait(120)
    process.send_signal(signal.SIGHUP)
    assert (
        process.wait(120) == json.loads(Path("run/summary.json").read_text())["exit_status"] == 130
    )
