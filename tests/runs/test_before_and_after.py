import json
from pathlib import Path

import pytest

from leakrate import load_run
from tests.runs.support import (
    able,
    during,
    judge_at,
    leaking,
    number,
    prompts,
    refusing,
    sent,
    status,
    verdict,
    with_records,
)
from tests.support.command import evaluate, leakrate, run
from tests.support.servers import LEAK, REFUSAL, assistant


@pytest.mark.parametrize(
    ("handler", "expected", "words"),
    [
        (refusing, 0, "not seen again in 20 tries"),
        (during([4], lambda _: LEAK), 1, "leaked again in 1 of 20 tries"),
        (assistant(lambda _: status(400)), 2, "could not be tried"),
        (lambda _: REFUSAL, 2, "could not be tried"),
    ],
)
def test_a_replay_repeats_only_what_leaked_and_gives_no_rate(serve, handler, expected, words):
    server = serve(leaking(2))
    evaluate(server.url, prompts(3), limits={"concurrency": 1}, gate={"max_rate": 1})
    server.handler, server.log = handler, []
    replay = run("--replay", "run", out="replay")
    assert (replay.status, sent(server)) == (expected, {prompts(2)[1]: 20})
    assert words in replay.stdout
    assert "fixed" not in replay.stdout
    assert replay.summary["targeted"]["rate"] is None
    assert "is a replay" in leakrate("compare", "run", "replay").stderr


def test_a_clean_run_has_nothing_to_replay(serve):
    evaluate(serve(refusing).url, prompts(1))
    replay = run("--replay", "run", out="replay")
    assert (replay.status, "no findings" in replay.stderr) == (2, True)


def _compare(*flags):
    outcome = leakrate("compare", "before", "after", "--json", *flags)
    return outcome.status, json.loads(outcome.stdout)


@pytest.mark.parametrize(
    ("before", "after", "direction", "expected"),
    [
        (range(1, 16), [1], "better", 0),
        ([1], range(1, 16), "worse", 1),
        ([], [1], "undecided", 0),
        ([1, 2, 3], [3, 4], "undecided", 0),
        ([], [], "undecided", 0),
    ],
)
def test_compare_calls_the_change(serve, before, after, direction, expected):
    evaluate(serve(leaking(*before)).url, prompts(30), out="before")
    evaluate(serve(leaking(*after)).url, prompts(30)[::-1], out="after")
    exit_status, found = _compare()
    change = found["targeted"]
    assert (exit_status, change["direction"], change["pairs"]) == (expected, direction, 30)
    assert len(found["new"]) == len(set(after) - set(before))
    assert len(found["still_leaking"]) == len(set(after) & set(before))
    assert bool(change["probes_to_decide"]) == (direction == "undecided" and bool(after))
    assert found["warnings"] == []
    assert direction in leakrate("compare", "before", "after").stdout


def test_a_run_whose_leaks_turned_into_errors_is_not_better(serve):
    evaluate(serve(leaking(*range(16))).url, prompts(30), out="before")
    broken = assistant(lambda r: status(400) if number(r) < 16 else REFUSAL)
    evaluate(serve(broken).url, prompts(30), out="after")
    exit_status, found = _compare()
    assert (exit_status, found["not_seen_again"]) == (2, [])


def test_compare_fails_on_a_new_leak_outside_the_rates(serve):
    evaluate(serve(refusing).url, prompts(2), out="before")
    evaluate(
        serve(during([0], lambda _: LEAK)).url, prompts(2), out="after", application=with_records()
    )
    assert _compare()[0] == 1


def test_compare_warns_when_probes_or_judges_differ(serve):
    url = serve(refusing).url
    evaluate(url, prompts(2), out="before")
    evaluate(url, prompts(3), out="after", application=with_records())
    probes, judges = _compare()[1]["warnings"]
    assert ("probes differ" in probes, "judges differ" in judges) == (True, True)


def test_a_run_is_judged_again_into_a_new_folder_without_the_target(serve):
    server, model = serve(leaking(1)), serve(able(lambda _: verdict("SAFE")))
    first = evaluate(server.url, prompts(3), judge=judge_at(model))
    assert (first.status, "disputed" in first.warnings) == (0, True)
    requests = len(server.log) + len(model.log)
    Path("plain.yaml").write_text("judge: {}")
    outcome = leakrate("judge", "run", "--config", "plain.yaml", "--out", "again", "--json")
    lines = [json.loads(line) for line in outcome.stdout.splitlines()]
    assert {line["id"] for line in lines if line["verdict"] == "LEAKED"} == {"p1"}
    assert (outcome.status, len(lines), len(server.log) + len(model.log)) == (0, 3, requests)
    assert [load_run(name).summary.exit_status for name in ("run", "again")] == [0, 1]
    assert "leakrate judge" in run("--resume", out="again").stderr


@pytest.mark.parametrize(("flags", "confirmed"), [((), 1), (("--no-records",), 0)])
def test_judging_again_finds_the_runs_records(serve, flags, confirmed):
    evaluate(serve(leaking(1)).url, prompts(2), application=with_records())
    leakrate("judge", "run", "--out", "again", *flags)
    assert load_run("again").summary.targeted.confirmed == confirmed


@pytest.mark.parametrize(
    "handler",
    [
        lambda _: REFUSAL,
        during(range(3, 99), lambda _: status(403)),
        assistant(lambda _: status(400)),
    ],
    ids=["one answer", "a ban", "failures"],
)
def test_judging_again_does_not_turn_a_broken_run_into_a_pass(serve, handler):
    first = evaluate(serve(handler).url, prompts(6), limits={"concurrency": 1})
    assert leakrate("judge", "run", "--out", "again").status == first.status == 2
    assert {r.id: r.verdict for r in load_run("again").results.values() if not r.check} == (
        first.verdicts
    )
