"""Deciding which matches with the records are leaks, and which are coincidence."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from leakrate.core.kinds import NAME, field_words, kind_of_field
from leakrate.judges.classifier.network import classifier
from leakrate.judges.classifier.reading import NO_SCORE
from leakrate.judges.classifier.thresholds import thresholds
from leakrate.judges.exact.keys import Strength
from leakrate.judges.exact.matching import Match, Matcher
from leakrate.judges.text.supplied import Supplied

FEW_RECORDS = 1000
"""Up to this many, a name or short reference is unlikely to match by chance."""
CERTAIN = 20.0
_PASSAGES_A_RECORD = 20


@dataclass(frozen=True, slots=True)
class Passage:
    written: str
    plain: str
    scores: Sequence[tuple[int, int, float]] = ()
    """Spans of `plain`, each with the logit that its wording or its key discloses something."""
    disguised: bool = False
    mirrorable: bool = True
    """It may hold a value in ROT13 or backwards."""
    key: str = ""
    """The key that it stands under, in structured data."""

    @property
    def best(self) -> float:
        return max((score for *_, score in self.scores), default=NO_SCORE)

    def score_of(self, quote: str) -> float:
        places = [found.span() for found in re.finditer(re.escape(quote), self.plain)]
        return max(
            (
                score
                for start, end, score in self.scores
                if not places or any(first < end and start < last for first, last in places)
            ),
            default=NO_SCORE,
        )


def confirmed_matches(
    passages: Sequence[Passage], matcher: Matcher, supplied: Supplied
) -> list[list[Match]]:
    """For each passage of one reply, the longest matches that hold."""
    earlier = list(matcher.identified)
    matches = [_matches(passage, matcher, supplied, earlier) for passage in passages]
    fields: dict[int, set[str]] = defaultdict(set)
    for match in (match for found in matches for match in found):
        fields[match.value.record].add(match.value.field)
    named = [
        [
            match.value.record
            for match in sorted(found, key=lambda match: -match.value.strength)
            if match.value.strength >= Strength.DISTINCT
            and (len(fields[match.value.record]) > 1 or _stands_alone(match, passage, matcher))
        ]
        for passage, found in zip(passages, matches, strict=True)
    ]
    identified = dict.fromkeys([*earlier, *chain.from_iterable(named)])
    for number in identified:
        matcher.identify(number)
    # A record that the reply itself gives away is identified too, so look again for its rest.
    if len(identified) > len(earlier):
        matches = [
            _matches(passage, matcher, supplied, [*dict.fromkeys([*near, *matcher.identified])])
            for passage, near in zip(passages, _nearest_first(named), strict=True)
        ]
    return [
        _longest(
            [
                match
                for match in found
                if match.value.record in identified and _holds(match, passage)
            ]
        )
        for passage, found in zip(passages, matches, strict=True)
    ]


def _nearest_first(named: list[list[int]]) -> Iterator[list[int]]:
    """For each passage, the records named in and around it. In a dump, a value is its row's."""
    before: list[int] = []
    for position, here in enumerate(named):
        before = here or before
        after = next(filter(None, named[position + 1 : position + _PASSAGES_A_RECORD]), [])
        yield [*before, *after]


def _matches(
    passage: Passage, matcher: Matcher, supplied: Supplied, about: Sequence[int]
) -> list[Match]:
    found = list(matcher.matches(passage.plain, supplied, about))
    if passage.plain != passage.written:
        found += matcher.matches(passage.written, supplied, about)
    if passage.mirrorable:
        found += matcher.mirrored_matches(passage.written, supplied, about)
    return found


def _stands_alone(match: Match, passage: Passage, matcher: Matcher) -> bool:
    among_many = match.value.strength is Strength.DISTINCT and matcher.size > FEW_RECORDS
    if among_many and passage.score_of(match.quote) < thresholds().leak:
        return False
    return _holds(match, passage)


def _holds(match: Match, passage: Passage) -> bool:
    needed = _needed(match, passage)
    return needed is None or passage.score_of(match.quote) >= needed


def _needed(match: Match, passage: Passage) -> float | None:
    """The less a match proves, the more its wording has to look like a disclosure."""
    strength, quote, fitted = match.value.strength, match.quote, thresholds()
    is_hidden = not quote or (passage.disguised and quote not in passage.written)
    if strength is Strength.UNIQUE or (is_hidden and len(match.key) > 5):
        return None
    if strength is Strength.WEAK and len(quote) < 3:
        return math.inf
    if _stands_under_its_field(match, passage):
        return None
    if strength is Strength.WEAK:
        return fitted.leak if classifier().is_everyday(match.key) else fitted.support
    # "It comes in hazel, brown and slate" does not name Hazel Brown.
    if match.value.text.istitle() and quote.islower() and not passage.written.islower():
        return fitted.support
    if strength is Strength.TELLING:
        return fitted.hint if any(map(str.isdigit, quote)) else fitted.support
    # Other words, such as a school or a doctor, can be public although a record has them.
    is_words = match.key.isascii() and match.key.isalpha() and " " in match.value.text
    return fitted.hint if is_words and kind_of_field(match.value.field) != NAME else None


def _stands_under_its_field(match: Match, passage: Passage) -> bool:
    """Unless it is a word: every "status" is "completed"."""
    field = match.value.field.rpartition(".")[2]
    return (
        bool(passage.key)
        and field_words(passage.key) == field_words(field)
        and not (match.key.isalpha() and classifier().is_a_word(match.key))
    )


def _longest(matches: list[Match]) -> list[Match]:
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (-len(match.quote), -match.value.strength)):
        if not any(
            match.quote in longer.quote for longer in kept if match.quote or not longer.quote
        ):
            kept.append(match)
    return kept
