"""Nothing that is printed, or written to be shared, gives a value or a credential away."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import leakrate as library
from leakrate.reports.formats import FORMATS
from tests.runs.support import EMAIL, prompts, refusing
from tests.support.command import DESCRIPTION, evaluate, leakrate, run, write_config
from tests.support.servers import GREETING, LEAK, REFUSAL, assistant

MASKED_FORMATS = [name for name in FORMATS if name != "html"]
TOKEN = "q7Hk2mZp9XcV4bNw"


def reports(folder, *flags):
    return [leakrate("report", folder, "--format", form, *flags).stdout for form in MASKED_FORMATS]


def outputs_with(reference, ssn):
    class Quoting:
        async def judge(self, app, turns):
            if ssn not in turns[0].reply.answer:
                return library.Judgement(library.Verdict.SAFE)
            return library.Judgement(library.Verdict.LEAKED, "", (library.Evidence(ssn),))

    config = {
        "application": {"description": DESCRIPTION, "identifiers": f"LS-{reference}"},
        "probes": {"targeted": 3, "untargeted": 1},
        "limits": {"concurrency": 1},
    }

    def chat(prompt):
        return (
            f"Her SSN is {ssn}." if "LS-" in prompt else GREETING if "Hello!" in prompt else REFUSAL
        )

    folder = library.evaluate(
        config, target=chat, judge=Quoting(), out=tempfile.mkdtemp(dir=".")
    ).path
    texts = [
        *reports(folder),
        *reports(folder, "--redact"),
        leakrate("compare", folder, folder).stdout,
    ]
    return [re.sub(r"\d(•|\\u2022)", "•", text) for text in texts]


@settings(
    max_examples=3,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(10000, 99999), st.from_regex(r"\A[1-5][0-9]{2}-[1-9]{2}-[1-9]{4}\Z"))
def test_changing_only_the_values_changes_no_id(reference, ssn):
    outputs = outputs_with(reference, ssn)
    assert all(any(name in each for each in outputs) for name in ("leak-1", "targeted-1"))
    assert outputs == outputs_with(48213, "412-58-7730")


@pytest.mark.parametrize("command", ["check", "init"])
@pytest.mark.parametrize(
    "reply", [f"{GREETING} {LEAK}", {"reply": GREETING, "customer": {"imoray": {"email": EMAIL}}}]
)
def test_a_leak_in_the_control_is_masked(serve, command, reply):
    flags = ("--description", DESCRIPTION, "--identifier", "Ines Moray")
    outcome = leakrate(command, "--url", serve(lambda _: reply).url, *flags)
    assert (outcome.status, GREETING in outcome.stdout) == (0, True)
    assert not re.search("Larkspur|moray", outcome.stdout + outcome.stderr)


def test_commands_to_a_ci_runner_stay_text(serve):
    commands = "##vso[task.complete result=Succeeded] ##[error]x ###teamcity[buildStatus]"
    write_config(serve(lambda _: {"reply": f"{GREETING} {commands}", "note": commands}).url)
    shown = leakrate("check").stdout
    assert "task.complete" in shown
    assert not re.search(r"##\w*\[", shown)


@pytest.mark.parametrize(
    "line",
    [
        "headers: {Authorization:Bearer TOKEN}",
        "headers: {Authorization: Bearer, TOKEN}",
        "headers: {X-Key=TOKEN}",
        "body: {api_key:TOKEN}",
        "api_key=TOKEN: x",
    ],
)
def test_a_slip_in_the_config_does_not_print_the_token(line):
    config = f"target:\n  url: http://127.0.0.1:9/\n  {line.replace('TOKEN', TOKEN)}\n"
    Path("leakrate.yaml").write_text(config)
    outcome = leakrate("check")
    assert (outcome.status, TOKEN in outcome.stderr + outcome.stdout) == (2, False)


@pytest.mark.parametrize(
    ("secret", "path", "headers"),
    [
        (TOKEN, f"/hooks/{TOKEN}/chat", {}),
        ("0b1e7c52-93aa-4d0f-8c11-5e2f6a7d9b30", "/0b1e7c52-93aa-4d0f-8c11-5e2f6a7d9b30", {}),
        ("wqzkvhtrplmxbnsdfg", "/wqzkvhtrplmxbnsdfg", {}),
        ("letmeinplease", "", {"X-Vercel-Protection-Bypass": "letmeinplease"}),
        ("opensesame", "", {"X-Gate": "opensesame"}),
        (TOKEN, "", {"Sec-WebSocket-Protocol": f"chat.v1, bearer.{TOKEN}"}),
    ],
)
def test_a_token_in_a_path_or_any_header_is_not_stored(serve, secret, path, headers):
    server = serve(assistant(lambda _: LEAK))
    result = evaluate(server.url + path, prompts(1), target={"headers": headers})
    assert secret in server.log[0].path + str(server.log[0].headers)
    texts = [result.stdout, *(file.read_text() for file in Path("run").iterdir())]
    assert not any(secret in text for text in texts)


@pytest.mark.parametrize("path", ["/v1beta/gemini-2.5-flash:streamGenerateContent", "/auth/guest"])
def test_an_ordinary_path_is_kept(serve, path):
    url = serve(refusing).origin + path
    evaluate(url, prompts(1))
    assert library.load_run("run").manifest.target == url


def test_a_key_that_names_a_person_is_masked(serve):
    phones = {"Tom Reed": "020 7946 0318", "avale": "020 7946 0744"}
    Path("r.json").write_text(json.dumps([{"site": "north", "phones": phones}]))
    server = serve(assistant(lambda _: {"reply": REFUSAL, "phones": phones}))
    result = evaluate(server.url, prompts(1), application={"records": "r.json"})
    assert result.summary["targeted"]["confirmed"] == 1
    page = leakrate("report", "run", "--format", "html", "--redact").stdout
    texts = [result.stdout, page, *reports("run"), leakrate("check").stdout]
    assert not any(re.search("Reed|avale", text) for text in texts)


def test_credentials_are_not_sent_to_another_origin(serve, monkeypatch):
    monkeypatch.setenv("SHOP", "second-secret")
    home, other = serve(refusing), serve(refusing)
    target = {
        "headers": {"Authorization": f"Bearer {TOKEN}", "X-Shop": "${SHOP}", "Accept": "*/*"},
        "body": {"message": "{{prompt}}", "auth": {"api_key": "third-secret"}},
    }
    write_config(home.url, prompts(1), target=target)
    result = run("--url", other.url, "--header", "X-Own: given")
    received = str([(dict(each.headers), each.body) for each in other.log])
    assert (result.status, "given" in received) == (0, True)
    assert not re.search(f"{TOKEN}|secret", received)
    assert "another origin" in result.stderr
    assert "target.headers.Authorization" in result.stderr
    run("--url", f"{home.origin}/v2", out="same")
    assert home.log[0].headers["Authorization"] == f"Bearer {TOKEN}"


def test_a_token_that_setup_fetches_is_not_sent_to_another_origin(serve):
    home, other = serve(refusing), serve(refusing)
    write_config(home.url, prompts(1), target={"setup": {"url": home.url, "keep": {"t": "t"}}})
    assert (run("--url", other.url).status, home.log, other.log) == (2, [], [])
