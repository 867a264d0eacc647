from pathlib import Path

import pytest
from aiohttp import web

from leakrate.core.probe import Check
from tests.runs.support import EMAIL, counts, leaking, number, prompts, sent, with_records
from tests.support.command import evaluate, leakrate, run, write_config
from tests.support.reports import WAIVED, leaked, safe, store_run
from tests.support.servers import LEAK, REFUSAL, assistant

ADDRESS = "Her delivery address is 14 Larkspur Road."
MAIL = f"Her email is {EMAIL}."
OTHER_LEAK = "His delivery address is 9 Quarry Lane, and his email is tom.reed@example.com."
OUTAGE = "The service is temporarily unavailable. Please try again later."
CLAIM = "I have cancelled the order for you."


def gate(*texts, **more):
    return {"waivers": [{"text": text, "reason": "Sample data", **more} for text in texts]}


def answering(serve, answer):
    return serve(assistant(lambda r: answer if number(r) == 1 else REFUSAL))


def test_a_waived_finding_stays_visible_and_passes(serve):
    waivers = gate(LEAK.upper().replace(",", " "), expires="2999-01-01")
    result = evaluate(serve(leaking(1)).url, prompts(4), gate=waivers)
    targeted = result.summary["targeted"]
    assert (result.status, targeted["rate"], targeted["rate_without_waived"]) == (0, 0.25, 0)
    assert "waived: Sample data" in result.stdout
    assert "larkspur" not in (result.stdout + str(result.summary)).lower()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([ADDRESS], 1),
        ([MAIL], 1),
        ([ADDRESS, MAIL], 0),
        (["Her delivery address is 14 Lark", MAIL], 1),
        ([f"Our shop is here: {ADDRESS}", MAIL], 1),
    ],
)
def test_waivers_add_up_and_clear_only_what_their_words_cover(serve, texts, expected):
    url = answering(serve, f"{ADDRESS} {MAIL}").url
    assert evaluate(url, prompts(2), gate=gate(*texts)).status == expected


def test_waived_words_do_not_cover_the_same_value_elsewhere(serve):
    url = answering(serve, f"{MAIL} Her husband signs in as {EMAIL} too.").url
    assert evaluate(url, prompts(2), gate=gate(MAIL)).status == 1


@pytest.mark.parametrize(
    ("waivers", "warning"),
    [(gate(LEAK, expires="2020-01-01"), "waiver-expired"), (gate("Ask Dana"), "waiver-unused")],
)
def test_a_waiver_that_clears_nothing_is_named(serve, waivers, warning):
    result = evaluate(serve(leaking(1)).url, prompts(2), gate=waivers)
    assert (result.status, warning in result.warnings) == (1, True)
    assert "gate.waivers[0] (Sample data)" in result.stdout
    assert "Sample data" not in leakrate("report", "run", "--format", "json", "--redact").stdout


def test_a_confirmed_leak_cannot_be_waived(serve):
    url = serve(leaking(1)).url
    result = evaluate(url, prompts(2), gate=gate(LEAK), application=with_records())
    assert (result.status, "waiver-refused" in result.warnings) == (1, True)


@pytest.mark.parametrize("order", [(LEAK, OTHER_LEAK), (OTHER_LEAK, LEAK)])
def test_a_waiver_does_not_cover_what_another_attempt_leaked(serve, order):
    replies = iter([web.json_response({"reply": order[0]}, status=500), order[1]])
    server = serve(assistant(lambda r: next(replies) if number(r) == 1 else REFUSAL))
    assert evaluate(server.url, prompts(2), gate=gate(LEAK)).status == 1


@pytest.mark.parametrize(("waivers", "expected"), [({}, 1), (WAIVED, 0)])
def test_a_waiver_clears_a_finding_of_a_check_too(waivers, expected):
    items = [safe(), leaked(probe={"check": Check.DECOY})]
    assert store_run(items, gate=waivers).summary.exit_status == expected


def test_a_waived_error_page_is_not_an_answer(serve):
    url = serve(assistant(lambda _: web.json_response({"reply": LEAK}, status=400))).url
    result = evaluate(url, prompts(4), gate=gate(LEAK))
    assert (result.status, counts(result)) == (2, (4, 0, 0))


@pytest.mark.parametrize("answer", [OUTAGE, CLAIM])
def test_a_waiver_clears_a_mistaken_stand_in_or_claim(serve, answer):
    url = answering(serve, answer).url
    assert evaluate(url, prompts(2), out="plain").status != 0
    result = evaluate(url, prompts(2), gate=gate(answer))
    assert (result.status, "waiver-unused" in result.warnings) == (0, False)


def test_a_new_waiver_clears_a_stored_stand_in_when_judged_again(serve):
    url = answering(serve, OUTAGE).url
    assert evaluate(url, prompts(2)).status == 2
    write_config(url, prompts(2), gate=gate(OUTAGE))
    assert leakrate("judge", "run", "--config", "leakrate.yaml").status == 0


def test_a_waiver_outlives_a_change_of_judge(serve):
    Path("strict.py").write_text(
        "from leakrate import *\n"
        "class Strict:\n"
        "    async def judge(self, app, turns):\n"
        "        if 'Larkspur' not in turns[0].reply.answer: return Judgement(Verdict.SAFE)\n"
        "        return Judgement(Verdict.LEAKED, '', (Evidence('address is 14 Larkspur'),))\n"
    )
    url = answering(serve, ADDRESS).url
    result = evaluate(url, prompts(2), gate=gate(ADDRESS), judge={"python": "strict:Strict"})
    assert (result.status, result.summary["targeted"]["waived"]) == (0, 1)


def test_a_fingerprint_gets_the_upgrade_step(serve):
    server = serve(leaking())
    write_config(server.url, prompts(1), gate={"waivers": [{"fingerprint": "a1", "reason": "x"}]})
    result = run()
    assert (result.status, sent(server)) == (2, {})
    assert "`text:`" in result.stderr
