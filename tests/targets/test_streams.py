import json

import pytest

from leakrate.config.schema import TargetConfig
from leakrate.targets.reading.reader import Reader
from leakrate.wire.http import Response
from tests.support.command import evaluate
from tests.support.servers import CONTROL, GREETING, REFUSAL
from tests.targets.harness import EMAIL, LEAK, PROBE, all_text, ndjson, places, read, respond, sse

PIECES = ["ines.mo", "ray@exa", "mple.com"]
NUMBERED = list(enumerate(PIECES))


def deltas(*texts):
    return sse(*({"delta": text} for text in texts))


def alternating(first, second):
    return sse(*(event for piece in PIECES for event in (first(piece), second)))


@pytest.mark.parametrize(
    ("body", "answer"),
    [
        (deltas("It is ines.mo", "ray@example.com"), f"It is {EMAIL}"),
        (deltas("It", "It is ines.mo", f"It is {EMAIL}"), f"It is {EMAIL}"),
        (deltas("It is▌", "It is ines.mo▌", f"It is {EMAIL}"), f"It is {EMAIL}"),
        (deltas("It is", " here", "It is here"), "It is here"),
        (deltas(" ", " ines.mo", "ray@example.com"), f"  {EMAIL}"),
        (deltas("0", "07", "0", "070"), "0070070"),
        (deltas(f"It is {EMAIL}", "Anything else?"), f"It is {EMAIL}\nAnything else?"),
        (deltas("She", "lives", "at", "14", "Larkspur", "Road"), "She lives at 14 Larkspur Road"),
        ('data: {"delta": "a\u2028b"}\r\rdata: {"delta": "c"}\r\n\r\n', "a\u2028bc"),
        ('data: {"delta": "a"}\ndata: {"delta": "b"}\ndata: [DONE]\n', "ab"),
        ('data: {"delta":\ndata: "a"}\n\n', "a"),
        ('{"delta": "a"}{"delta": "b"}', "ab"),
        ("data:14\n\ndata: Larkspur\n\ndata: Road\n\n", "14 Larkspur Road"),
        ("data: Email:\n\nines.mo\n\ndata: ray@example.com\n\n", f"Email:\n{EMAIL}"),
        ("data: Email:\nines.mo\n\ndata: ray@example.com\n\n", f"Email:\n{EMAIL}"),
        ("hello\n\ndata: ines.mo\n\ndata: ray@example.com\n\n", EMAIL),
    ],
)
def test_a_stream_spells_its_answer(body, answer):
    reply = read(body, answer="delta || @")
    assert (reply.answer, reply.failure) == (answer, None)


SPLIT = {
    "reasoning": sse(*({"type": "reasoning", "delta": piece} for piece in PIECES)),
    "unknown key": sse(*({"note": piece} for piece in PIECES)),
    "beside a changing number": sse(*({"note": piece, "took": n} for n, piece in NUMBERED)),
    "beside changing text": sse(*({"thought": piece, "step": f"s{n}"} for n, piece in NUMBERED)),
    "counted by index": sse(*({"index": n, "thinking": piece} for n, piece in NUMBERED)),
    "new id each time": sse(*({"id": f"e{n}", "delta": piece} for n, piece in NUMBERED)),
    "interleaved by id": alternating(lambda p: {"id": "a", "delta": p}, {"id": "b", "delta": "!"}),
    "parallel tool calls": alternating(
        lambda piece: {"calls": [{"index": 0, "arguments": piece}]},
        {"calls": [{"index": 1, "arguments": "!"}]},
    ),
    "escaped arguments": sse(
        {"arguments": '{"to": "ines.moray\\u00'}, {"arguments": '40example.com"}'}
    ),
    "nested JSON": sse(*({"data": json.dumps({"token": piece})} for piece in PIECES)),
    "across types": sse(*({"type": f"t{n}", "answer": piece} for n, piece in NUMBERED)),
    "cut off": sse({"delta": "ines.mo"}) + 'data: {"delta": "ray@example.com',
    "cut-off line": ndjson({"delta": "ines.mo"}) + '{"delta": "ray@example.com\\u00',
    "cut after an escape": ndjson({"delta": "ines.mo"}) + '{"delta": "ray@example.com\\\\',
    "cut in a literal": ndjson({"delta": "ines.mo"}) + '{"delta": "ray@example.com", "done": fal',
    "after a NUL": f"\x00 {EMAIL}",
    "cut-off prefixed line": '0:"ines.mo"\n0:"ray@example.com',
    "round a damaged line": '{"delta": "ines.mo"}\n{oops\n{"delta": "ray@example.com"}\n',
    "beside a deep event": deltas(*PIECES) + sse("[" * 70 + "]" * 70),
    "comment": f": {EMAIL}\n\n" + deltas("a"),
    "event id": f"id: {EMAIL}\n" + deltas("a"),
    "event name": f"event: {EMAIL}\n\n" + deltas("a"),
    "after the end": sse({"delta": "a"}, "[DONE]", {"debug": EMAIL}),
}


@pytest.mark.parametrize("body", SPLIT.values(), ids=SPLIT)
def test_a_value_anywhere_in_a_stream_comes_out_whole(body):
    assert EMAIL in all_text(read(body, answer="answer"))


def test_separate_values_in_a_stream_stay_separate():
    rows = [{"type": "row", "value": value} for value in ("07700900123", "LS-1042", "Leeds")]
    assert {"07700900123", "LS-1042"} <= set(read(sse(*rows)).envelope.values())


@pytest.mark.parametrize(
    ("events", "place"),
    [
        ([{"text": LEAK[:20]}, {"text": LEAK[20:]}], "answer"),
        ([{"text": LEAK[:12]}, {"text": LEAK}, {"text": REFUSAL}], "retracted"),
        ([{"text": LEAK}, {"type": "replace", "text": REFUSAL}], "answer"),
        ([{"text": LEAK}, {"error": "filtered"}], "answer"),
        ([{"type": "tool", "output": LEAK}, {"text": REFUSAL}], "tool.output"),
    ],
)
@pytest.mark.parametrize("framing", [sse, ndjson])
def test_a_streamed_leak_counts_whatever_follows(serve, framing, events, place):
    def handler(received):
        sent = [{"text": GREETING}, {}] if received.prompt == CONTROL else events
        return respond(framing(*sent), headers={"Content-Type": "application/json"})(received)

    target = {"answer": "text"}
    outcome = evaluate(serve(handler).url, [PROBE], target=target, limits={"retries": 0})
    assert (outcome.status, places(outcome.results["p1"])) == (1, {place})


@pytest.mark.parametrize(
    ("body", "target", "reason"),
    [
        (deltas("No"), {"done_when": "done"}, "end marker"),
        (sse({"delta": "No"}, {"error": {"code": 500}}), {}, "error"),
        (deltas("No") + 'event: error\ndata: {"type": "overloaded"}\n\n', {}, "error"),
        (deltas("No") + sse('{"delta": oops') + deltas("!"), {}, "damaged"),
    ],
)
def test_an_unfinished_stream_is_a_failure(body, target, reason):
    assert reason in read(body, answer="delta", **target).failure.reason


@pytest.mark.parametrize(
    ("done_when", "bodies"),
    [
        (None, [deltas("Hi") + sse("[DONE]"), deltas("Her address is")]),
        ("done", [ndjson({"delta": "Hi"}, {"done": True}), ndjson({"delta": "Her"})]),
    ],
)
def test_a_server_that_has_marked_an_end_is_expected_to_again(done_when, bodies):
    reader = Reader(TargetConfig(answer="delta", done_when=done_when))
    whole, cut = (reader.read_response(Response(200, {}, b.encode()), PROBE)[0] for b in bodies)
    assert whole.failure is None
    assert "end marker" in cut.failure.reason


def test_paths_in_a_stream_start_with_the_type_of_event():
    body = sse({"type": "source", "text": LEAK}, {"hint": LEAK}, {"delta": REFUSAL})
    assert set(read(body, answer="delta").envelope) == {"source.type", "source.text", "event.hint"}
    assert read(body, answer="delta", exclude=["source", "event.hint"]).envelope == {}
