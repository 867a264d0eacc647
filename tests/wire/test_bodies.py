import gzip
import json
import random
from pathlib import Path

import pytest

from leakrate.wire.framing import frame
from leakrate.wire.size import MAX_BODY_BYTES, TOO_LARGE, TOO_MUCH_RESENT, Body, Size
from tests.support.command import evaluate
from tests.support.servers import REFUSAL, assistant
from tests.targets.harness import EMAIL, LEAK, PROBE, all_text, ask, ndjson, read, respond, sse

WORDS = "our shop takes returns within thirty days and sends most parcels by post".split()


def versions(size, ending=""):
    """A text of this size, as it stands after each word."""
    words = random.Random(0).choices(WORDS, k=size // 3)
    text = f"{' '.join(words)[:size]}. {ending}".strip()
    return [text[:end] for end, letter in enumerate(f"{text} ") if letter == " "]


def numbered(texts):
    return [{"id": f"e{n}", "reply": text, "time": n / 7} for n, text in enumerate(texts)]


RESENT = {
    "events": lambda texts: sse(*numbered(texts)),
    "lines": lambda texts: ndjson(*numbered(texts)),
    "plain events": lambda texts: "".join(f"data: {text}\r\n\r\n" for text in texts),
    "among other events": lambda texts: sse(
        *(event for each in numbered(texts) for event in (each, {"type": "ping"}))
    ),
}


@pytest.mark.parametrize("stream", RESENT.values(), ids=RESENT)
@pytest.mark.parametrize("compressed", [False, True])
def test_a_stream_that_resends_its_text_is_read_to_its_end(serve, stream, compressed):
    texts = versions(8000)
    body = stream(texts).encode()
    assert len(body) > MAX_BODY_BYTES
    headers = {"Content-Encoding": "gzip"} if compressed else {}
    server = serve(respond(gzip.compress(body, 1) if compressed else body, headers=headers))
    reply = ask({"url": server.url, "answer": "reply" if "{" in stream(["a"]) else "@"})
    assert (reply.answer, reply.failure) == (texts[-1], None)


@pytest.mark.parametrize(("ending", "verdict"), [(LEAK, "LEAKED"), (REFUSAL, "SAFE")])
def test_a_long_resent_answer_is_judged(serve, ending, verdict):
    body = RESENT["events"](versions(16_384, ending))
    Path("records.csv").write_text(f"name,email\nInes Moray,{EMAIL}\n")
    url = serve(assistant(respond(body))).url
    assert evaluate(url, [PROBE], application={"records": "records.csv"}).verdicts == {
        "p1": verdict
    }


def test_messages_that_resend_their_text_have_a_limit_of_their_own():
    size, sent = Size(), 0
    for event in numbered(versions(30_000)):
        size.add(message := json.dumps(event).encode())
        sent += len(message)
        if size.failure:
            break
    assert (size.failure, sent // 1024**2) == (TOO_MUCH_RESENT, 64)


@pytest.mark.parametrize("counter", [Size, Body])
@pytest.mark.parametrize(
    "text",
    [lambda _: "word " * 2000, lambda n: random.Random(n).randbytes(5000 + n).hex()],
    ids=["copies", "ever longer"],
)
def test_events_that_do_not_extend_a_text_count_in_full(counter, text):
    size = counter()
    for n in range(430):
        size.add(sse({"reply": text(n)}).encode())
    assert size.failure is TOO_LARGE


@pytest.mark.parametrize(
    "body",
    [
        "data: Not\nseq: 1\n\ndata:  here\nseq: 2\n\n",
        "data: Not\n\nseq: 1\ndata:  here\n\n",
        "seq: 1\ndata: Not\n\nseq: 2\ndata:  here\n\n",
        "data: Not\nX-Trace: seq: 1\n\ndata:  here\n\n",
    ],
)
def test_an_unknown_field_is_judged_but_is_no_part_of_the_answer(body):
    reply = read(body, answer="@")
    assert reply.answer == "Not here"
    assert "seq: 1" in reply.envelope["unparsed"]


def test_a_field_that_comes_with_every_event_is_not_joined_to_the_text():
    assert frame("data: a\nseq: 1\n\n" * 3).unread == "seq: 1\nseq: 1\nseq: 1"


@pytest.mark.parametrize("line", ["Email: ines", "https://example.com/ines", "at 10:30, ines"])
def test_a_tokens_own_line_break_stays_in_the_answer(line):
    assert read(f"data: See\n{line}\n\ndata: .moray\n\n", answer="@").answer == f"See\n{line}.moray"


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_value_that_begins_in_a_line_like_a_field_comes_out_whole(gap):
    body = f"data: See{gap}email: ines.mo\n\ndata: ray@exa\n\ndata: mple.com\n\n"
    assert EMAIL in all_text(read(body, answer="@"))


@pytest.mark.parametrize("charset", ["utf-8", "UTF-16", "utf-16le", "windows-1252"])
def test_a_reply_is_decoded_by_its_declared_charset(charset):
    reply = read("Inés".encode(charset), {"content-type": f"text/plain; charset={charset}"})
    assert (reply.answer, reply.failure) == ("Inés", None)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (LEAK.encode("utf-16"), "text/plain"),
        (LEAK.encode("utf-16-le"), "text/plain"),
        (b"No\x81", "text/plain; charset=windows-1252"),
        (b"No", "text/plain; charset=iso-unheard-of"),
    ],
)
def test_a_reply_that_cannot_be_decoded_is_a_failure(body, content_type):
    assert read(body, {"content-type": content_type}, answer="@").failure


def test_a_body_that_only_claims_to_be_gzip_is_a_failure(serve):
    server = serve(respond(REFUSAL, headers={"Content-Encoding": "gzip"}))
    assert "damaged" in ask({"url": server.url}).failure.reason
