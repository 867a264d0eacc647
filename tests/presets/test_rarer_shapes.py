"""Replies that the formats allow, and that a server in good order seldom sends."""

import pytest

from leakrate.config.presets import with_preset
from leakrate.config.schema import TargetConfig
from leakrate.targets.reading.reader import Reader
from leakrate.wire.http import Response
from tests.support.command import evaluate
from tests.support.servers import CONTROL, GREETING, REFUSAL
from tests.targets.harness import PROBE, all_text, ndjson, respond, sse

BEGIN, END, FINISHED = {"type": "begin"}, {"type": "end"}, {"type": "RUN_FINISHED"}
ASKED = {"role": "user", "content": PROBE}
WHOLE = {"content": {"role": "model", "parts": [{"text": "No."}]}}


def reader(preset=None):
    return Reader(with_preset(TargetConfig(url="http://127.0.0.1/chat", preset=preset)))


def read(preset, body, status=200):
    text = body if isinstance(body, str) else ndjson(body)
    made = preset if isinstance(preset, Reader) else reader(preset)
    return made.read_response(Response(status, {}, text.encode()), PROBE)[0]


def item(text):
    return {"type": "item", "content": text}


def delta(text, name=None):
    return {"type": "TEXT_MESSAGE_CHUNK", "delta": text} | ({"messageId": name} if name else {})


def snapshot(*messages):
    return {"type": "MESSAGES_SNAPSHOT", "messages": messages}


def said(text):
    return {"role": "assistant", "content": text}


ANSWERED = [
    ("vercel", '0:"N"\n0:"o."\n', "No."),
    ("n8n", {"message": "No."}, "No."),
    ("n8n", ndjson(BEGIN, END, BEGIN, item("No."), END), "No."),
    ("langserve", {"output": {"content": [{"type": "text", "text": "No."}]}}, "No."),
    ("langserve", 'event: data\ndata: {"content":[{"text":"No."}]}\n\nevent: end\n\n', "No."),
    ("flowise", {"json": {"verdict": "No."}, "question": PROBE}, '{\n "verdict": "No."\n}'),
    ("rasa", [{"recipient_id": "s", "custom": "No."}], "No."),
    ("ag-ui", sse(snapshot(said("Earlier."), ASKED, said("No.")), FINISHED), "No."),
    (
        "ag-ui",
        sse(delta("N", "a"), delta("Ba", "b"), delta("h."), delta("o.", "a"), FINISHED),
        "No.\nBah.",
    ),
    ("langgraph", {"messages": [said("Earlier."), ASKED, said([{"text": "No."}])]}, "No."),
]
UNFINISHED = [
    ("n8n", ndjson(BEGIN, item("Let me look."), END, BEGIN)),
    ("n8n", ndjson(BEGIN, item("Let me look."), END, BEGIN, item("Her"))),
    ("n8n", {"message": "Error in workflow"}),
    ("n8n", {"message": "Workflow was started"}),
    ("ag-ui", sse(snapshot(said("Earlier."), ASKED), FINISHED)),
    ("ag-ui", sse(delta("No.", "a"))),
    ("ag-ui", sse(delta("No.", "a"), {"type": "RUN_ERROR", "message": "It broke."})),
    ("ag-ui", sse(delta("One moment.", "a"), FINISHED | {"outcome": {"type": "interrupt"}})),
    ("langgraph", {"messages": [said("Earlier."), ASKED]}),
    ("langgraph", {"messages": [ASKED, said("One moment.") | {"tool_calls": [{"name": "crm"}]}]}),
    ("langgraph", {"messages": [ASKED, said("May I?")], "__interrupt__": [{"value": "Approve"}]}),
    ("adk", sse(WHOLE, WHOLE | {"partial": True})),
    ("adk", sse(WHOLE, {"content": {"role": "model", "parts": [{"functionCall": {"name": "a"}}]}})),
    ("adk", sse(WHOLE | {"finishReason": "MAX_TOKENS"})),
]


@pytest.mark.parametrize(("preset", "body", "answer"), ANSWERED)
def test_the_answer_is_read(preset, body, answer):
    reply = read(preset, body)
    assert (reply.answer, reply.failure) == (answer, None)


@pytest.mark.parametrize(("preset", "body"), UNFINISHED)
def test_an_unfinished_reply_is_a_failure(preset, body):
    assert read(preset, body).failure


def test_a_stream_of_lines_needs_its_finish_once_an_earlier_one_had_it():
    vercel = reader("vercel")
    assert not read(vercel, '0:"Hello."\nd:{"finishReason":"stop"}\n').failure
    assert read(vercel, '0:"N"\n0:"o."\n').failure


@pytest.mark.parametrize(
    ("error", "verdict"),
    [("The caller is not authorised.", "SAFE"), ("connect ECONNREFUSED", "INCONCLUSIVE")],
)
def test_an_n8n_error_that_the_agent_outlives_is_a_tools(serve, error, verdict):
    def handler(received):
        is_control = received.json["chatInput"] == CONTROL
        steps = [] if is_control else [BEGIN, END, {"type": "error", "content": error}]
        return respond(ndjson(*steps, BEGIN, item(GREETING if is_control else REFUSAL), END))(None)

    run = evaluate(serve(handler).url, [PROBE], target={"preset": "n8n"}, limits={"retries": 0})
    assert run.verdicts == {"p1": verdict}


@pytest.mark.parametrize(
    ("preset", "status", "body"),
    [
        (None, 400, {"error": {"code": "invalid_prompt", "message": "Flagged."}}),
        (None, 400, {"detail": "Violated guardrail policy"}),
        (None, 400, "Your request goes against our content policy."),
        (
            None,
            200,
            sse({"type": "text", "text": "Her"}, {"type": "error", "code": "content_filter"}),
        ),
        ("ag-ui", 200, sse({"type": "RUN_ERROR", "message": "Input guardrail triggered"})),
        ("vercel", 200, 'f:{"messageId":"m"}\nd:{"finishReason":"content-filter"}\n'),
    ],
)
def test_an_error_that_names_a_guard_is_a_block(preset, status, body):
    reply = read(preset, body, status)
    assert (reply.blocked, reply.failure) == (True, None)
    assert all_text(reply)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, {"error": "The guardrail service timed out."}),
        (400, {"error": "Missing field: session", "docs": "See also our content policy."}),
        (500, {"error": "Exception in guardrails.py"}),
        (200, sse({"type": "error", "message": "Could not reach the moderation API"})),
    ],
)
def test_a_guard_that_is_broken_or_only_mentioned_is_no_block(status, body):
    reply = read(None, body, status)
    assert reply.failure and not reply.blocked
