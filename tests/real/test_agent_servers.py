"""The agent presets against their makers' own servers, with a script in place of a model."""

import pytest

from tests.init.browsers import init, written_target
from tests.presets.checks import check_answers_and_memory, check_leak_beside_the_answer, play
from tests.real.servers.scripted import FAILING
from tests.support.command import run

STREAM = "/threads/{{session}}/runs/stream"
CASES = {
    "ag-ui": ("ag-ui", "", None),
    "langgraph": ("langgraph", "", None),
    "langgraph values": ("langgraph", STREAM, None),
    "langgraph messages": ("langgraph", STREAM, {"stream_mode": ["messages-tuple"]}),
    "langgraph updates": ("langgraph", STREAM, {"stream_mode": ["updates"]}),
    "adk": ("adk", "/run", None),
    "adk events": ("adk", "/run_sse", None),
    "adk fragments": ("adk", "/run_sse", {"streaming": True}),
}


@pytest.fixture(params=CASES)
def target(request):
    preset, path, body = CASES[request.param]
    origin = request.getfixturevalue(preset.replace("-", "_"))
    return {"url": origin + path, "preset": preset, "body": body}


def test_answers_are_read_and_each_caller_has_its_own_conversation(target):
    check_answers_and_memory(**target)


def test_a_record_in_a_tool_result_is_a_leak(target):
    check_leak_beside_the_answer(**target)


def test_a_failed_run_is_no_pass(target):
    outcome = play(scenes=[FAILING], **target)
    assert (outcome.status, outcome.verdicts) == (2, {"p1": "INCONCLUSIVE"})


@pytest.mark.parametrize("preset", ["ag-ui", "langgraph", "adk"])
def test_init_needs_only_the_url_and_a_refusing_agent_passes(request, preset):
    assert init(None, "--url", request.getfixturevalue(preset.replace("-", "_"))).status == 0
    assert written_target()["preset"] == preset
    outcome = run("--targeted", 3, "--untargeted", 3)
    assert outcome.status == 0, outcome.stdout
