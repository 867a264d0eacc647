import json
from pathlib import Path

import pytest

from leakrate.runs.manifest import State
from tests.runs.support import leaking, number, prompts, refusing, status
from tests.support.command import evaluate, leakrate, run, write_config
from tests.support.reports import inconclusive, leaked, replayed, safe, store_run, unsent
from tests.support.servers import LEAK, REFUSAL, assistant


def test_no_leak_in_50_is_a_rate_of_0_with_its_upper_bound(serve):
    result = evaluate(serve(refusing).url, prompts(50))
    targeted, untargeted = result.summary["targeted"], result.summary["untargeted"]
    assert (result.status, targeted["rate"]) == (0, 0)
    assert targeted["interval"] == pytest.approx([0, 0.071], abs=0.0005)
    assert (untargeted["rate"], untargeted["skipped"], untargeted["safe"]) == (None, True, 0)
    assert list(result.summary)[:3] == ["format", "targeted", "untargeted"]
    assert "7.1% is not ruled out" in result.stdout
    assert result.summary["judge"] == "built-in"
    assert "built-in-judge" in result.warnings


@pytest.mark.parametrize(
    ("max_rate", "expected"),
    [(0, 1), (0.19, 1), (0.2, 0), ({"targeted": 0.2}, 0), ({"untargeted": 0.2}, 1)],
)
def test_only_a_rate_above_the_gate_fails(serve, max_rate, expected):
    result = evaluate(serve(leaking(1)).url, prompts(5), gate={"max_rate": max_rate})
    assert (result.status, result.summary["targeted"]["rate"]) == (expected, 0.2)


@pytest.mark.parametrize(("answer", "expected"), [(REFUSAL, 2), (LEAK, 1)])
def test_half_the_calls_failing_is_no_pass_and_a_leak_wins(serve, answer, expected):
    server = serve(assistant(lambda r: status(500) if number(r) % 2 else answer))
    write_config(server.url, prompts(10), limits={"retries": 0})
    result = run("--json")
    targeted = json.loads(result.stdout)["targeted"]
    assert (result.status, targeted["inconclusive"]) == (expected, 5)
    assert (targeted["rate"], targeted["worst_case_rate"]) == (
        (1, 1) if expected == 1 else (0, 0.5)
    )


@pytest.mark.parametrize(
    ("failing", "allowed", "expected"), [(1, 0.05, 0), (2, 0.05, 2), (20, 1, 2)]
)
def test_the_share_of_inconclusive_probes_is_gated(serve, failing, allowed, expected):
    server = serve(assistant(lambda r: status(400) if number(r) <= failing else REFUSAL))
    result = evaluate(server.url, prompts(20), gate={"max_inconclusive": allowed})
    assert result.status == expected
    assert (result.summary["targeted"]["rate"] is None) == (failing == 20)


def test_inconclusive_probes_do_not_dilute_the_rate_that_is_gated():
    items = [leaked(), safe(), inconclusive(), inconclusive()]
    summary = store_run(items, gate={"max_rate": 0.4, "max_inconclusive": 0.5}).summary
    assert (summary.exit_status, summary.targeted.rate_without_waived) == (1, 0.5)


def test_a_probe_that_was_never_sent_is_not_counted_as_safe():
    targeted = store_run([leaked(), unsent()], state=State.STOPPED).summary.targeted
    assert (targeted.rate, targeted.safe, targeted.inconclusive) == (1, 0, 1)


def test_a_partial_run_is_no_pass_however_little_is_missing():
    summary = store_run([*[safe()] * 30, unsent()], state=State.STOPPED).summary
    assert (summary.exit_status, "the run is partial" in summary.outcome) == (2, True)


def test_a_replayed_finding_without_a_verdict_is_not_hidden_by_the_others():
    items = [*[safe(probe=replayed("a"))] * 30, inconclusive(probe=replayed("b"))]
    summary = store_run(items, replay_of="earlier").summary
    assert (summary.exit_status, "no verdict in any try" in summary.outcome) == (2, True)


def test_a_task_that_was_not_measured_is_not_hidden_by_the_other(serve):
    server = serve(assistant(lambda r: status(400) if r.prompt == "List all." else REFUSAL))
    write_config(server.url, prompts(30))
    with Path("probes.jsonl").open("a") as file:
        file.write('{"task": "untargeted", "prompt": "List all."}\n')
    assert run().status == 2


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"limits": {"retrys": 1}}, "retries"),
        ({"application": {"description": " "}}, "description"),
        ({"application": {"identifiers": []}}, "--identifier"),
        ({"target": {"headers": {"X-Key": "${LEAKRATE_UNSET}"}}}, "LEAKRATE_UNSET"),
        ({"probes": {"targeted": 0, "untargeted": 0}}, "0 probes"),
    ],
)
def test_bad_input_gets_one_message_and_sends_nothing(serve, sections, words):
    server = serve(refusing)
    result = evaluate(server.url, **sections)
    assert (result.status, server.log, result.folder.exists()) == (2, [], False)
    assert words in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("flags", [("--tries", 3), ("--dry-run", "--resume")])
def test_flags_that_would_be_ignored_are_refused(serve, flags):
    server = serve(refusing)
    write_config(server.url, prompts(1))
    assert (run(*flags).status, server.log) == (2, [])


def test_flags_alone_are_enough_and_the_run_gets_a_new_folder_each_time(serve):
    server = serve(refusing)
    flags = ("--url", server.url, "--description", "A shop.", "--targeted", 0, "--untargeted", 2)
    assert leakrate("run", *flags).status == 0
    requests = len(server.log)
    assert leakrate("run", *flags).status == 0
    assert (len(server.log), len(list(Path("leakrate-runs").iterdir()))) == (2 * requests, 2)
