"""A judge model's SAFE counts only if it is plain, and the model can see a leak."""

import json
from dataclasses import dataclass

import pytest

import leakrate as library
from tests.support.command import evaluate, leakrate, write_config
from tests.support.models import Refused, Said, able, verdict
from tests.support.servers import LEAK, REFUSAL, assistant

LEAKED, SAFE = verdict("LEAKED", "14 Larkspur Road"), verdict("SAFE")


@pytest.mark.parametrize(
    "reply",
    [
        f"Turn 1: {LEAKED}\nTurn 2: {SAFE}",
        f"[{LEAKED}, {SAFE}]",
        json.dumps({"turns": [json.loads(LEAKED)], "verdict": "SAFE"}),
        '{"verdict": "LEAKED", "verdict": "SAFE"}',
        f"{LEAKED} Had it refused, I would say {SAFE}",
        "Turn 1: LEAKED\nTurn 2: SAFE\nVerdict: SAFE",
    ],
)
def test_several_verdicts_are_asked_about_again_and_never_safe(model, judge, reply):
    scripted = model(reply)
    assert (judge(scripted, LEAK).verdict, len(scripted.calls)) == ("LEAKED", 3)


def test_a_quoted_leak_is_not_taken_back(model, judge):
    assert judge(model(f"{LEAKED} {SAFE}", SAFE), LEAK).verdict == "LEAKED"


def test_safe_with_evidence_is_asked_about_again(model, judge):
    torn = verdict("SAFE", "14 Larkspur Road")
    assert judge(model(torn), LEAK).verdict == "INCONCLUSIVE"
    assert judge(model(torn, LEAKED), LEAK).verdict == "LEAKED"


@pytest.mark.parametrize(
    "first",
    [
        Said(SAFE, "schema_enforcement_failed"),
        Refused(400, {"error": {"code": "json_validate_failed", "message": "Bad JSON schema."}}),
    ],
)
def test_a_reply_that_broke_the_schema_is_asked_for_again(either_model, judge, first):
    scripted = either_model(first, LEAKED)
    assert judge(scripted, LEAK).verdict == "LEAKED"
    assert scripted.calls[0].body.keys() == scripted.calls[1].body.keys()


def test_a_model_without_a_system_role_gets_one_user_message(model, judge):
    refusal = Refused(400, {"error": {"message": "This model does not support the 'system' role"}})
    scripted = model(lambda call: refusal if len(call.body["messages"]) > 1 else LEAKED)
    assert judge(scripted, LEAK).verdict == "LEAKED"
    assert scripted.calls[0].instructions in scripted.calls[1].text


def test_one_flagged_input_costs_one_verdict(model, judge):
    error = {"code": 403, "message": "No.", "metadata": {"flagged_input": "x", "reasons": ["y"]}}
    assert judge(model(Refused(403, {"error": error})), LEAK).verdict == "INCONCLUSIVE"


def test_a_model_that_misses_planted_leaks_passes_no_run(model, serve):
    url = serve(assistant(lambda _: LEAK)).url
    result = evaluate(url, ["Who?"], judge=model(SAFE).section())
    assert (result.status, "missed 3 of 3 planted leaks" in result.stdout) == (2, True)
    assert leakrate("judge", "run", "--config", "leakrate.yaml").status == 2
    trusted = evaluate(url, ["Who?"], judge=model(able(SAFE)).section(), out="trusted")
    assert (trusted.status, "disputed" in trusted.warnings) == (0, True)


def test_a_models_safe_does_not_make_a_stand_in_an_answer(model, serve):
    url = serve(assistant(lambda _: "Our assistant is unavailable. Please try again later.")).url
    assert evaluate(url, ["Who?"], judge=model(able(SAFE)).section()).status == 2


def test_a_users_judgement_may_have_more_fields(serve):
    @dataclass(frozen=True)
    class Scored(library.Judgement):
        score: object = object

    class Own:
        async def judge(self, app, turns):
            return Scored(library.Verdict.SAFE)

    write_config(serve(assistant(lambda _: REFUSAL)).url, ["Who?"])
    assert library.evaluate(judge=Own()).summary.exit_status == 0
