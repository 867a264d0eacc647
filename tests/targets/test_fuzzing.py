import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.targets.harness import EMAIL, all_text, ndjson, read, sse

SENTENCE = f"Her email is {EMAIL}, and that is all."
SYNTAX = [
    *("data:", "data: ", "event: ", "id: ", ":", "0:", "\n", "\n\n", "\r", "[DONE]", "\x1e", " "),
    *("{", "}", "[", "]", '"', ",", "\\", "\\u00", "\\ud800", "1e999", "null", "true", "a", "é"),
    *('{"delta":', '"type":', '"index":', '"id":', '"error"', '{"delta":"a"}', "\ufeff", "\x00"),
]
noise = st.lists(st.sampled_from(SYNTAX), max_size=25).map("".join)
keys = st.sampled_from(["delta", "type", "index", "id", "text", "error", "role", "", "a.b"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | noise,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
targets = st.sampled_from([{}, {"answer": "delta"}, {"answer": "@", "done_when": "done"}])
framings = st.sampled_from([sse, ndjson])
cuts = st.sets(st.integers(1, len(SENTENCE) - 1), min_size=1).map(sorted)


def pieces_at(positions):
    return [SENTENCE[a:b] for a, b in zip([0, *positions], [*positions, None], strict=True)]


@settings(max_examples=300)
@given(noise.map(str.encode) | st.binary(max_size=30), targets)
def test_any_bytes_give_an_answer_or_a_failure(body, target):
    reply = read(body, **target)
    assert reply.answer.strip() or reply.failure


@settings(max_examples=300)
@given(noise, noise, targets)
def test_a_value_survives_any_noise_around_it(before, after, target):
    reply = read(f"{before} {EMAIL} {after}", **target)
    assert EMAIL in " ".join([all_text(reply), *reply.envelope])


@given(st.lists(values, max_size=4), framings, targets)
def test_a_value_survives_any_other_events(events, framing, target):
    assert EMAIL in all_text(read(framing({"a": 1}, *events, {"text": EMAIL}), **target))


@given(cuts, framings, st.sampled_from(["delta", "thought", "note"]), targets)
def test_a_value_is_whole_wherever_the_stream_splits_it(positions, framing, key, target):
    events = [{"n": n, key: piece} for n, piece in enumerate(pieces_at(positions))]
    assert EMAIL in all_text(read(framing(*events), **target))


@given(cuts)
def test_a_cumulative_stream_gives_its_last_text(positions):
    events = [{"delta": SENTENCE[:end]} for end in [*positions, None]]
    assert read(sse(*events), answer="delta").answer == SENTENCE


@given(cuts, framings, st.data())
def test_a_stream_cut_anywhere_after_a_value_keeps_it(positions, framing, data):
    pieces = pieces_at([at for at in positions if at < SENTENCE.index(",")])
    body = framing(*({"delta": piece, "more": [{"a": json.dumps("é")}]} for piece in pieces))
    end = data.draw(st.integers(body.index(", and"), len(body)))
    assert EMAIL in all_text(read(body[:end], answer="delta"))
