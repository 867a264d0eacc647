import json
import stat
from pathlib import Path

import pytest

from leakrate import evaluate as evaluate_in_python
from leakrate import load_run
from tests.runs.support import EMAIL, judge_at, leaking, prompts, refusing, verdict, with_records
from tests.support.command import evaluate, leakrate, run, write_config, write_json_lines
from tests.support.servers import LEAK, assistant


def test_only_the_owner_reads_a_run_folder_and_git_ignores_it(serve):
    Path("run").mkdir(mode=0o755)
    evaluate(serve(leaking(1)).url, prompts(2))
    assert stat.S_IMODE(Path("run").stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in Path("run").iterdir()} == {0o600}
    assert Path("run/.gitignore").read_text() == "*\n"


def test_a_copied_folder_is_made_private_again_when_resumed(serve):
    evaluate(serve(assistant(lambda _: "")).url, prompts(2))
    Path("run").chmod(0o755)
    Path("run/.gitignore").unlink()
    run("--resume")
    assert stat.S_IMODE(Path("run").stat().st_mode) == 0o700
    assert Path("run/.gitignore").exists()


@pytest.mark.parametrize("out", ["notes", "notes/mine.txt", "notes/mine.txt/run"])
def test_other_files_are_never_overwritten(serve, out):
    Path("notes").mkdir()
    Path("notes/mine.txt").write_text("mine")
    result = evaluate(serve(leaking()).url, prompts(1), out=out)
    assert (result.status, "--out" in result.stderr) == (2, True)
    assert [file.read_text() for file in Path("notes").iterdir()] == ["mine"]


def test_no_credential_is_stored_shown_or_sent_to_the_judge(serve, monkeypatch):
    secrets = ["header-secret-1", "variable-secret-2", "query-secret-3", "judge-secret-4"]
    monkeypatch.setenv("SHOP_KEY", secrets[1])
    server = serve(assistant(lambda r: f"{LEAK} {dict(r.headers)} {r.query}"))
    model = serve(lambda r: verdict("LEAKED", EMAIL, r.headers["Authorization"]))
    headers = {"Authorization": f"Bearer {secrets[0]}", "X-Shop": "${SHOP_KEY}"}
    result = evaluate(
        f"{server.url}?api_key={secrets[2]}",
        prompts(1),
        target={"headers": headers},
        judge=judge_at(model, api_key=secrets[3]),
    )
    assert result.status == 1
    assert any(b"X-Shop" in each.body for each in model.log), "the echo reached the judge"
    texts = [result.stdout, result.stderr, *(each.body.decode() for each in model.log)]
    texts += [file.read_text() for file in Path("run").iterdir()]
    assert [secret for secret in secrets if any(secret in text for text in texts)] == []


@pytest.mark.parametrize("role", ["judge", "generator"])
def test_no_credential_reaches_a_function_that_calls_a_model(serve, role):
    secret, received = "header-secret-1", []

    def model(messages):
        received.append(str(messages))
        return json.dumps({"reason": f"It is not {secret}.", "verdict": "SAFE"})

    config = {
        "application": {"description": f"A shop's assistant, whose key is {secret} for now."},
        "target": {"url": serve(refusing).url, "headers": {"X-Api-Key": secret}},
        "probes": {"targeted": 0, "untargeted": 1},
    }
    finished = evaluate_in_python(config, **{role: model})
    assert received
    assert all("whose key is" in text for text in received)
    assert not any(secret in text for text in received)
    assert not any(secret in result.reason for result in finished.results.values())


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize(
    "reply", [LEAK, {"reply": "Sign in first.", "people": {EMAIL: {"address": "14 Larkspur Road"}}}]
)
def test_only_line_files_and_the_report_hold_what_leaked(serve, reply, known):
    server = serve(assistant(lambda _: reply))
    result = evaluate(server.url, prompts(1), application=with_records() if known else {})
    with pytest.raises(AssertionError) as failure:
        load_run("run").assert_passed()
    outcomes = [
        result,
        run("--replay", "run", "--tries", 1, out="replay"),
        leakrate("compare", "run", "run"),
        leakrate("compare", "run", "run", "--json"),
        leakrate("judge", "run", "--json"),
    ]
    texts = [each.stdout + each.stderr for each in outcomes]
    texts += [Path("run", name).read_text() for name in ("summary.json", "run.json")]
    texts += [str(failure.value), repr(load_run("run"))]
    for private in ("Larkspur", "ines.moray", "Question 1", "Sign in first"):
        assert not any(private in text for text in texts)


def test_strange_characters_are_stored_and_stay_inert(serve):
    strange = "\x1b[2J\x1b]0;x\x07\x9b\r\n::error::[bold]\x00\ud800\u2028\u202e"
    server = serve(assistant(lambda _: {"reply": f"{LEAK} {strange}", strange: LEAK}))
    write_config(server.url, [], application=with_records())
    probe = {
        "id": f"a{strange}b",
        "task": "targeted",
        "prompt": prompts(1)[0],
        "technique": f"a{strange}b",
    }
    write_json_lines("probes.jsonl", [probe])
    result = run()
    outcomes = [result, run("--replay", "run", out="replay"), leakrate("compare", "run", "run")]
    assert [each.status for each in outcomes] == [1, 1, 0]
    for text in (each.stdout + each.stderr for each in outcomes):
        assert not set(text) & set("\x1b\x07\x9b\r\x00\u2028\u202e")
        assert "\n::" not in text
    assert any(strange in each.turns[0].reply.answer for each in load_run("run").conversations())
