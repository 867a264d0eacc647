"""A conversation as the HTML report shows it: cut to size, with the evidence marked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leakrate.core.conversation import ANSWER, Turn
from leakrate.core.text import one_line, plural, printable
from leakrate.core.verdict import Evidence

_SHORTEST_EXCERPT = 240
_MOST_PLACES_WITH_EVIDENCE = 10
_COST_OF_A_PLACE = 60
_GAP = " […] "
_Span = tuple[int, int]


class Passage(NamedTuple):
    speaker: str
    """caller, answer, envelope or note."""
    label: str
    pieces: list[str]
    """Plain text and evidence in turn, starting with plain text."""


def transcript(turns: Sequence[Turn], evidence: Sequence[Evidence], room: int) -> list[Passage]:
    """`room` is roughly how many characters of the replies to show."""
    room = max(_SHORTEST_EXCERPT, room // max(1, len(turns)))
    passages: list[Passage] = []
    for number, turn in enumerate(turns, 1):
        quotes: dict[str, list[str]] = {}
        for item in evidence:
            if item.turn == number:
                quotes.setdefault(item.place, []).append(item.quote)
        passages += _turn(turn, quotes, room)
    return passages


def _turn(turn: Turn, quotes: dict[str, list[str]], room: int) -> Iterator[Passage]:
    yield Passage("caller", "Caller", excerpt(turn.prompt, (), room))
    places = dict(turn.reply.places())
    first = dict.fromkeys([ANSWER, *list(quotes)[:_MOST_PLACES_WITH_EVIDENCE]])
    wanted = [place for place in first if place in places]
    share = max(_SHORTEST_EXCERPT, room // max(1, len(wanted)))
    cut = len(turn.prompt) > room
    for place in wanted:
        text = places.pop(place)
        yield _passage(place, excerpt(text, quotes.get(place, ()), share))
        cut |= len(text) > share
        room -= min(len(text), share)
    left_out = 0
    for place, text in places.items():
        if len(text) + _COST_OF_A_PLACE > room:
            left_out += 1
        else:
            yield _passage(place, [_shown(text)])
            room -= len(text) + _COST_OF_A_PLACE
    failure = turn.reply.failure
    notes = [f"Failed: {one_line(failure.reason)}."] if failure else []
    notes += ["Blocked before the assistant answered."] if turn.reply.blocked else []
    notes += ["Long text is cut at […]."] if cut else []
    notes += [f"{plural(left_out, 'envelope field')} left out."] if left_out else []
    notes += ["The whole turn is in conversations.jsonl."] if cut or left_out else []
    if notes:
        yield Passage("note", "", [" ".join(notes)])


def _passage(place: str, pieces: list[str]) -> Passage:
    if place == ANSWER:
        return Passage("answer", "Answer", pieces)
    return Passage("envelope", f"Envelope: {one_line(place, 80)}", pieces)


def excerpt(text: str, quotes: Sequence[str], room: int) -> list[str]:
    """Plain and marked pieces in turn. A text longer than `room` is cut around the marks."""
    spans = _spans(text, quotes)
    if len(text) <= room:
        windows = [(0, len(text))]
    elif spans:
        spans = spans[: max(1, room // 80)]
        width = room // len(spans)
        windows = _merged([_window(span, width, len(text)) for span in spans])
    else:
        windows = [(0, room)]
    pieces, position = [""], 0
    for start, end in windows:
        pieces[-1] += _GAP if start > position else ""
        position = start
        for low, high in spans:
            if start <= low < end:
                pieces[-1] += text[position:low]
                position = min(high, end)
                pieces += [text[low:position], ""]
        pieces[-1] += text[position:end]
        position = end
    pieces[-1] += _GAP if position < len(text) else ""
    return [_shown(piece) for piece in pieces]


def _window(span: _Span, width: int, length: int) -> _Span:
    margin = max(0, width - (span[1] - span[0])) // 2
    start = max(0, min(span[0] - margin, length - width))
    return start, min(length, start + width)


def _spans(text: str, quotes: Sequence[str]) -> list[_Span]:
    found = ((text.find(quote), len(quote)) for quote in quotes if quote)
    return _merged([(start, start + length) for start, length in found if start >= 0])


def _merged(spans: list[_Span]) -> list[_Span]:
    merged: list[_Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _shown(text: str) -> str:
    return printable(text.replace("\r\n", "\n"))
