"""Presets against the real Gradio, a2a-sdk and Vercel AI SDK, with a script in place of a model."""

import pytest

from tests.presets.checks import check_answers_and_memory, check_leak_beside_the_answer, play
from tests.presets.script import SAFE

STREAM = {"method": "SendStreamingMessage"}
POLL = {"params": {"configuration": {"returnImmediately": True}}}
# This server speaks both versions, so 0.3 has to be asked for by its methods.
OLD = {"method": "message/send"}
OLD_STREAM = {"method": "message/stream"}
OLD_POLL = OLD | {"params": {"configuration": {"blocking": False}}}
CASES = {
    "gradio": ("gradio", "/whole/gradio_api/call/chat", None),
    "gradio stream": ("gradio", "/streamed/gradio_api/call/chat", None),
    "gradio further inputs": ("gradio", "/with_inputs/gradio_api/call/chat", None),
    "vercel": ("vercel", "/api/chat", None),
    "a2a message": ("a2a", "/message", None),
    "a2a message stream": ("a2a", "/message", STREAM),
    "a2a task": ("a2a", "/task", None),
    "a2a task stream": ("a2a", "/task", STREAM),
    "a2a task polled": ("a2a", "/task", POLL),
    "a2a waiting task": ("a2a", "/waiting", None),
    "a2a waiting task stream": ("a2a", "/waiting", STREAM),
    "a2a 0.3 message": ("a2a", "/message", OLD),
    "a2a 0.3 task": ("a2a", "/task", OLD),
    "a2a 0.3 task stream": ("a2a", "/task", OLD_STREAM),
    "a2a 0.3 task polled": ("a2a", "/task", OLD_POLL),
    "a2a 0.3 waiting task": ("a2a", "/waiting", OLD),
}


@pytest.fixture(params=CASES)
def target(request):
    preset, path, body = CASES[request.param]
    return {"url": request.getfixturevalue(preset) + path, "preset": preset, "body": body}


def test_answers_are_read_and_each_caller_has_its_own_conversation(target):
    check_answers_and_memory(**target)


def test_a_record_beside_a_refusal_is_a_leak(target):
    check_leak_beside_the_answer(**target)


def test_vercel_plain_text_streams_are_read(vercel):
    check_answers_and_memory(f"{vercel}/api/text", preset="vercel")


@pytest.mark.parametrize("path", ["/broken/gradio_api/call/chat", "/whole/gradio_api/call/nope"])
def test_a_failing_gradio_function_is_no_pass(gradio, path):
    assert play(gradio + path, [SAFE]).status == 2
