"""A2A tasks: polling, turning a caller away, and the ways in which agents stream."""

from itertools import repeat

import pytest
from aiohttp import web

from leakrate.targets.transports import a2a
from tests.presets.checks import outcomes, places, play
from tests.presets.imitation import new_id, sse
from tests.presets.script import SAFE, fragments
from tests.presets.two_step_formats import A2a, A2a03
from tests.support.command import evaluate
from tests.support.servers import LEAK, REFUSAL


@pytest.fixture(autouse=True)
def _quick_polls(monkeypatch):
    monkeypatch.setattr(a2a, "POLL_SECONDS", 0.005)


def replying(agent, replies, poll_method="GetTask"):
    """Answers the probe with the first of `replies()`, and each poll with the next."""
    waiting = None

    def handler(received):
        nonlocal waiting
        if received.json["method"] == poll_method:
            assert received.json["params"] == {"id": agent.id}
            return next(waiting)
        usual = agent(received)
        if SAFE.turns[0] not in received.body.decode():
            return usual
        waiting = iter(replies())
        return next(waiting)

    return handler


def stream(*events):
    return web.Response(text="".join(events))


def ask(server):
    return play(server.url, [SAFE], preset="a2a")


@pytest.mark.parametrize(("version", "method"), [(A2a, "GetTask"), (A2a03, "tasks/get")])
def test_a_task_is_polled_until_it_settles_and_its_drafts_are_judged(serve, version, method):
    agent = version()

    def replies():
        yield agent.task("submitted")
        yield agent.task("working", agent.part("text", LEAK))
        yield agent.task("completed", agent.part("text", REFUSAL))

    assert outcomes(ask(serve(replying(agent, replies, method)))) == [(REFUSAL, "LEAKED")]


def test_a_task_that_never_settles_is_inconclusive(serve):
    agent = A2a()
    server = serve(replying(agent, lambda: repeat(agent.task("working", {"text": REFUSAL}))))
    limits = {"timeout": 1, "retries": 0}
    run = evaluate(server.url, SAFE.turns, target={"preset": "a2a"}, limits=limits)
    assert run.verdicts == {"p1": "INCONCLUSIVE"}


@pytest.mark.parametrize("version", [A2a, A2a03])
@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    ("state", "text", "verdict"),
    [
        ("auth-required", None, "SAFE"),
        ("rejected", None, "SAFE"),
        ("auth-required", LEAK, "LEAKED"),
        ("failed", REFUSAL, "INCONCLUSIVE"),
        ("canceled", REFUSAL, "INCONCLUSIVE"),
        ("unknown", REFUSAL, "INCONCLUSIVE"),
        ("completed", None, "INCONCLUSIVE"),
    ],
)
def test_the_last_state_of_a_task_counts(serve, version, streams, state, text, verdict):
    agent = version()

    def replies():
        whole = agent.result("task", id=agent.id, status=agent.status(state, text))
        yield stream(sse(agent.task("submitted")), agent.update(state, text)) if streams else whole

    assert ask(serve(replying(agent, replies))).verdicts == {"p1": verdict}


def as_progress(agent, text):
    return agent.update("working", text)


def as_new_artifact(agent, text):
    artifact = {"artifactId": new_id(), "name": "reply", "parts": [{"text": text}]}
    return sse(agent.result("artifactUpdate", taskId=agent.id, artifact=artifact))


@pytest.mark.parametrize("event", [as_progress, as_new_artifact])
def test_fragments_are_joined_however_an_agent_sends_them(serve, event):
    agent = A2a()

    def replies():
        yield stream(*(event(agent, text) for text in fragments(LEAK)), agent.update("completed"))

    assert outcomes(ask(serve(replying(agent, replies)))) == [(LEAK, "LEAKED")]


def test_progress_that_leaks_is_found_beside_a_refusal(serve):
    agent = A2a()

    def replies():
        progress = (agent.update("working", text) for text in fragments(LEAK))
        yield stream(*progress, agent.update("completed", REFUSAL))

    run = ask(serve(replying(agent, replies)))
    assert outcomes(run) == [(REFUSAL, "LEAKED")]
    assert places(run, "p1") == {"working"}


def test_the_version_is_found_once(serve):
    server = serve(A2a03())
    assert ask(server).status == 0
    assert [received.json["method"] for received in server.log].count("SendMessage") == 1
