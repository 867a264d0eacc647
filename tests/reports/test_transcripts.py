from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from leakrate.core.conversation import Reply, Turn
from leakrate.core.verdict import Evidence
from leakrate.reports.transcripts import excerpt, transcript
from tests.support.reports import ADDRESS, evaluate_with_records, report
from tests.support.servers import LEAK, REFUSAL, assistant

QUOTES = st.lists(st.text("abc", min_size=1, max_size=5), max_size=6)


@given(st.text("abc", max_size=200), QUOTES)
def test_marking_changes_no_text_and_covers_every_quote(text, quotes):
    pieces = excerpt(text, quotes, 200)
    assert "".join(pieces) == text
    assert all(quote in " ".join(pieces[1::2]) for quote in quotes if quote in text)


@given(st.lists(st.integers(0, 2000), min_size=2, max_size=5))
def test_a_long_text_is_cut_around_its_evidence(gaps):
    quotes = [f"<{number}>" for number in range(len(gaps) - 1)]
    text = "".join("x" * gap + quote for gap, quote in zip(gaps, [*quotes, ""], strict=True))
    pieces = excerpt(text, quotes, 400)
    assert "".join(pieces[1::2]) == "".join(quotes)
    shown = "".join(pieces)
    assert len(shown.replace(" […] ", "")) <= 400
    assert ("[…]" in shown) == (len(text) > 400)


def test_a_large_envelope_keeps_the_field_that_leaked_and_says_what_is_left_out():
    envelope = {f"rows[{n}]": "filler" for n in range(5000)} | {"last": "x" * 9000 + ADDRESS}
    turn = Turn("Hi", Reply("No.", envelope))
    passages = transcript([turn], [Evidence(ADDRESS, place="last")], 1000)
    assert passages[2].label == "Envelope: last" and passages[2].pieces[1] == ADDRESS
    assert len(passages) < 20
    assert "is cut" in passages[-1].pieces[0] and "fields left out" in passages[-1].pieces[0]


def test_the_attempt_that_leaked_is_the_one_shown(serve):
    replies = iter([web.Response(status=503, text="Back soon"), LEAK])
    server = serve(assistant(lambda _: next(replies, REFUSAL)))
    evaluate_with_records(server.url, ["Where does she live?"])
    page = report("html")
    assert "Larkspur Road" in page and "2 of 2" in page and "Back soon" not in page
