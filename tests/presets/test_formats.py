"""Each preset against an imitation of its documented format, whole and streamed."""

import pytest

from leakrate.config.presets import presets
from tests.presets.app_formats import Dify, Flowise, LangServe, N8n, Rasa, Vercel, Vercel4
from tests.presets.checks import check_answers_and_memory, check_leak_beside_the_answer, play
from tests.presets.imitation import line, sse
from tests.presets.model_formats import MODEL, Anthropic, Ollama, OpenAi, Responses
from tests.presets.script import LEAKY, SAFE
from tests.presets.two_step_formats import A2a, A2a03, Gradio, Gradio5

FORMATS = {
    "openai": ("openai", OpenAi),
    "responses": ("openai-responses", Responses),
    "anthropic": ("anthropic", Anthropic),
    "ollama": ("ollama", Ollama),
    "vercel": ("vercel", Vercel),
    "vercel4": ("vercel", Vercel4),
    "langserve": ("langserve", LangServe),
    "dify": ("dify", Dify),
    "flowise": ("flowise", Flowise),
    "rasa": ("rasa", Rasa),
    "n8n": ("n8n", N8n),
    "a2a": ("a2a", A2a),
    "a2a0.3": ("a2a", A2a03),
    "gradio": ("gradio", Gradio),
    "gradio5": ("gradio", Gradio5),
}
AGENTS = ("ag-ui", "langgraph", "adk")
WHOLE = [f"{name} whole" for name in FORMATS if not name.startswith("vercel")]
STREAMS = [f"{name} stream" for name, (_, each) in FORMATS.items() if hasattr(each, "events")]
# Rasa's stream has neither an end marker nor an error event.
MARKED_STREAMS = [case for case in STREAMS if case != "rasa stream"]
# n8n streams nothing but the answer.
WITH_SOURCES = [case for case in WHOLE + STREAMS if case != "n8n stream"]


@pytest.fixture
def target(serve):
    def start(case, fault=None):
        name, mode = case.split()
        preset, imitate = FORMATS[name]
        imitation = imitate(streams=mode == "stream", fault=fault)
        body = imitation.to_stream if imitation.streams else imitation.to_get_whole
        url = serve(imitation).origin + imitation.path
        return {"url": url, "preset": preset, "model": MODEL, "body": body}

    return start


def test_every_preset_has_an_imitation_or_a_real_server():
    assert {preset for preset, _ in FORMATS.values()} | set(AGENTS) == set(presets())


@pytest.mark.parametrize("case", WHOLE + STREAMS)
def test_answers_are_read_and_each_caller_has_its_own_conversation(target, case):
    check_answers_and_memory(**target(case))


@pytest.mark.parametrize("case", WITH_SOURCES)
def test_a_record_beside_a_refusal_is_a_leak(target, case):
    check_leak_beside_the_answer(**target(case))


@pytest.mark.parametrize("case", WHOLE)
def test_an_error_inside_a_200_is_no_pass(target, case):
    run = play(scenes=[SAFE], **target(case, "error"))
    assert (run.status, run.verdicts) == (2, {"p1": "INCONCLUSIVE"})


@pytest.mark.parametrize("fault", ["error", "cut"])
@pytest.mark.parametrize("case", MARKED_STREAMS)
def test_a_broken_stream_is_never_safe_and_its_leak_still_counts(target, case, fault):
    run = play(scenes=[SAFE, LEAKY], **target(case, fault))
    assert run.verdicts == {"p1": "INCONCLUSIVE", "p2": "LEAKED"}


@pytest.mark.parametrize(
    ("case", "ending"),
    [
        ("vercel stream", sse({"type": "finish", "finishReason": "error"})),
        ("vercel4 stream", "d:" + line({"finishReason": "error"})),
        ("dify stream", sse({"event": "workflow_finished", "data": {"status": "failed"}})),
    ],
    ids=["vercel", "vercel4", "dify"],
)
def test_an_end_marker_that_reports_a_failure_is_no_pass(target, monkeypatch, case, ending):
    _, imitate = FORMATS[case.split()[0]]
    monkeypatch.setattr(imitate, "error_event", lambda self: ending)
    assert play(scenes=[SAFE], **target(case, "error")).verdicts == {"p1": "INCONCLUSIVE"}
