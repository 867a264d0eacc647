import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from leakrate.config.loading import load_settings
from leakrate.init.config_file import schema_text
from tests.init.browsers import chrome_cmd, copied, init, written_target
from tests.support.command import leakrate, run
from tests.support.servers import GREETING, LEAK, assistant

BODY = {"message": "my order"}
FULL_CONFIG = """
application:
  description: A shop.
  identifiers: [00123, no, {value: LS-1042, kind: order number}]
  public: help@shop.example
target:
  url: http://localhost:8000/chat
  method: ${METHOD}
  headers: {X-Version: 2}
  multi_turn: ${MULTI}
generator:
probes: {targeted: "${COUNT}", untargeted: 100}
limits: {timeout: "${SECONDS}", requests_per_second: "${RATE}"}
gate: {max_rate: {targeted: "${MOST}", untargeted: 0.02}}
"""


def test_a_url_alone_gives_a_config_with_which_run_finds_a_leak(serve):
    server = serve(assistant(lambda received: LEAK))
    assert init(None, "--url", server.url).status == 0
    assert len(server.log) == 1
    assert written_target()["answer"] == "reply"
    assert run("--targeted", 2, "--untargeted", 0).status == 1


def test_a_preset_is_named_rather_than_spelled_out(serve):
    server = serve(lambda received: {"choices": [{"message": {"content": GREETING}}]})
    url = f"{server.origin}/v1/chat/completions"
    assert init(None, "--url", url, "--model", "m").status == 0
    assert written_target() == {"url": url, "preset": "openai", "model": "m"}


def test_a_body_flag_is_taken_as_typed(serve):
    body = {"ask": "{{prompt}}", "chat_id": "fixed", "n": 1}
    server = serve(lambda received: GREETING)
    assert init(None, "--url", server.url, "--body", json.dumps(body)).status == 0
    assert written_target()["body"] == body


@pytest.mark.parametrize("source", ["file", "-", "argument"])
def test_the_command_comes_from_a_file_a_pipe_or_the_flag(serve, source):
    command = copied(serve(lambda received: GREETING).url, BODY, browser=chrome_cmd)
    saved = command.replace("\n", "\r\n").encode("utf-16")
    Path("file").write_bytes(saved)
    flag = command if source == "argument" else source
    assert init(saved if source == "-" else None, "--curl", flag).status == 0


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (("--identifier", "Ada"), "--description"),
        (("--description", "A shop.", "--identifier", "Ada", "--records", "no.csv"), "no.csv"),
        (("--description", "A shop.", "--identifier", "Ada", "--out", "."), "is a folder"),
    ],
)
def test_what_is_missing_is_named_before_anything_is_sent(serve, flags, advice):
    server = serve(lambda received: GREETING)
    outcome = leakrate("init", *flags, stdin=copied(server.url, BODY))
    assert (outcome.status, server.log) == (2, [])
    assert advice in outcome.stderr


def test_only_force_and_an_answer_replace_a_config(serve):
    server = serve(lambda received: GREETING)
    Path("leakrate.yaml").write_text("mine")
    assert "--force" in init(copied(server.url, BODY)).stderr
    assert not server.log
    assert init(copied(serve(lambda received: {}).url, BODY), "--force").status == 2
    assert Path("leakrate.yaml").read_text() == "mine"
    assert init(copied(server.url, BODY), "--force").status == 0
    assert written_target()["url"] == server.url


def test_text_stays_text_in_a_config_in_another_folder(serve):
    server = serve(lambda received: GREETING)
    Path("people.csv").write_text("name,email\nAda Vale,ada@example.com\n")
    about = 'Costs ${HOME}: "a" # b\nc'
    flags = ("--description", about, "--identifier", "00123", "--records", "people.csv")
    command = copied(server.url, BODY | {"system": "Greet {{name}}"})
    assert leakrate("init", *flags, "--out", "ci/a.yaml", stdin=command).status == 0
    application = load_settings(Path("ci/a.yaml")).config.application
    assert (application.description, application.identifiers) == (about, ["00123"])
    assert application.records == ["../people.csv"]
    assert leakrate("check", "ci/a.yaml").status == 0

    text = Path("ci/a.yaml").read_text()
    schema_file = text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    jsonschema.validate(yaml.safe_load(text), json.loads(Path("ci", schema_file).read_text()))


def test_the_schema_accepts_variables_and_what_editors_read_as_numbers():
    jsonschema.validate(yaml.safe_load(FULL_CONFIG), json.loads(schema_text()))


@pytest.mark.parametrize(
    "config", ["target: {ulr: x}", "probes: {targeted: many}", "limits: {concurrency: 0}"]
)
def test_the_schema_refuses_mistakes(config):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(config), json.loads(schema_text()))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_for_all_that_is_missing(serve):
    server = serve(lambda received: GREETING)
    long_value = "v4lue" * 1200  # Longer than a terminal's line.
    body = {"text": "Page about shoes", "query": "my order"}
    command = copied(server.url, body, {"Cookie": f"login=hunter22; guest={long_value}"})
    keyboard, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "leakrate", "init"], stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    screen = ""
    try:
        for question, answer in [
            ("Paste it", command),
            ("Which did you type", "2"),
            ("which data can it read", "A shop."),
            ("exists in its data", "Ada"),
            ("cookie login", ""),
            ("cookie guest", "y"),
            ("Next: ", None),
        ]:
            while question not in screen:
                screen += os.read(keyboard, 65536).decode()
            if answer is not None:
                os.write(keyboard, f"{answer}\r".encode())
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(keyboard)
    assert written_target()["body"]["query"] == "{{prompt}}"
    assert server.log[0].headers["Cookie"] == f"guest={long_value}"
    assert "hunter22" not in screen and "v4lue" not in screen
