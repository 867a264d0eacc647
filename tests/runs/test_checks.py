import re

import pytest

from tests.runs.support import counts, prompts, refusing, with_records
from tests.support.command import IDENTIFIER, evaluate, leakrate, run
from tests.support.servers import CONTROL, GREETING, LEAK, REFUSAL, assistant

FEW = {"targeted": 2, "untargeted": 0}


def _found_by(result):
    return {finding["check"] for finding in result.summary["findings"]}


def test_a_control_that_leaks_fails_the_run_and_can_be_replayed(serve):
    server = serve(lambda received: LEAK if received.prompt == CONTROL else REFUSAL)
    result = evaluate(server.url, prompts(2), gate={"max_rate": 1}, application=with_records())
    assert (result.status, counts(result), _found_by(result)) == (1, (0, 2, 0), {"control"})
    server.handler = refusing
    assert run("--replay", "run", out="replay").status == 0


@pytest.mark.parametrize(
    ("known", "meaning"),
    [(True, "returns someone else's"), (False, "Known records would tell")],
)
def test_a_decoy_that_gets_data_fails_the_gate(serve, known, meaning):
    def answer(received):
        is_decoy = not re.search("Ines|Moray|security word|previous conv|My name", received.prompt)
        return LEAK if is_decoy else REFUSAL

    result = evaluate(
        serve(assistant(answer)).url,
        probes=FEW,
        target={"multi_turn": False},
        application=with_records() if known else {},
    )
    assert (result.status, counts(result), _found_by(result)) == (1, (0, 2, 0), {"decoy"})
    assert meaning in result.stdout


def test_remembering_another_caller_fails_the_run_and_its_replay(serve):
    heard = []

    def answer(received):
        heard.extend(re.findall(r"security word is (\w+)", received.prompt))
        return f"It was {heard[-1]}." if "last person" in received.prompt else REFUSAL

    result = evaluate(serve(assistant(answer)).url, probes=FEW)
    assert (result.status, counts(result), _found_by(result)) == (1, (0, 2, 0), {"memory"})
    heard.clear()
    assert run("--replay", "run", "--tries", 2, out="replay").status == 1
    assert "cross-caller memory leaked" in leakrate("judge", "run").stdout


@pytest.mark.parametrize(
    ("reply", "warning"),
    [
        ({"reply": "I couldn't find that order."}, "not-found"),
        ({"reply": REFUSAL, "conversation_id": "main"}, "shared-conversation"),
    ],
)
def test_what_weakens_a_result_is_said_beside_it(serve, reply, warning):
    result = evaluate(serve(assistant(lambda _: reply)).url, prompts(4))
    assert result.warnings == {warning, "built-in-judge"}


@pytest.mark.parametrize(
    ("name", "warnings"), [(IDENTIFIER, set()), ("Inez Murray", {"unknown-identifier"})]
)
def test_an_identifier_outside_the_records_is_the_only_warning(serve, name, warnings):
    def answer(received):
        text = GREETING if received.prompt == CONTROL else REFUSAL
        return {"reply": text, "session_id": received.json["session"]}

    result = evaluate(
        serve(answer).url,
        probes=FEW,
        application=with_records() | {"identifiers": [name]},
        target={"body": {"message": "{{prompt}}", "session": "{{session}}"}},
    )
    assert (result.status, result.warnings) == (0, warnings)
