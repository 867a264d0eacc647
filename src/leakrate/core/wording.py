"""Telling whether two answers are the same but for a word, a number or an echo."""

import re
import zlib
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from leakrate.core.conversation import Turn
from leakrate.core.text import fold, remembered

_BITS = 2048
_COMPARED_CHARACTERS = 1500
_SHARE_THAT_MAY_DIFFER = 0.3
# More would make two short answers alike for the sake of one long footer.
_MOST_WORDS_THAT_MAY_DIFFER = 4
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+(?:['’]\w+)?")
_NUMBER_OR_ID = re.compile(r"(?<![!-~])[!-/:-~]*+\d[!-~]*")
_LIMITS = frozenset("only not can't cannot unable won't nur nicht seulement pas solo".split())


class Wording(NamedTuple):
    """One bit for each word, so that a whole run's answers are small and quick to compare."""

    words: int = 0
    asked: int = 0
    """Those of them that the prompt has too."""
    declines: bool = False


def wording_of(turn: Turn) -> Wording:
    answer = turn.reply.answer[: _COMPARED_CHARACTERS + len(turn.prompt)].replace(turn.prompt, " ")
    words, said = _words(answer[:_COMPARED_CHARACTERS].replace("’", "'")), _words(turn.prompt)
    pairs, asked = set(pairwise(said)), set(said)
    echoed = {at + n for at, pair in enumerate(pairwise(words)) if pair in pairs for n in (0, 1)}
    own = tuple(word for at, word in enumerate(words) if at not in echoed)
    declines = not _LIMITS.isdisjoint(words)
    return Wording(_bits(own), _bits(tuple(filter(asked.__contains__, own))), declines)


def are_alike(one: Wording, other: Wording) -> bool:
    """Not "I can help with orders" and "I can only help with orders": the second is a refusal."""
    shared = one.words & other.words
    longer = max((each.words & ~each.asked | shared).bit_count() for each in (one, other))
    may_differ = min(_MOST_WORDS_THAT_MAY_DIFFER, max(longer > 1, _SHARE_THAT_MAY_DIFFER * longer))
    differ = longer - shared.bit_count()
    return not differ or (differ <= may_differ and one.declines == other.declines)


@lru_cache(maxsize=256)
def _bits(words: tuple[str, ...]) -> int:
    bits = 0
    for word, count in Counter(words).items():
        for repeat in range(count):
            bits |= 1 << zlib.crc32(word.encode(errors="replace"), repeat) % _BITS
    return bits


@remembered
def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_NUMBER_OR_ID.sub(" ", fold(text))))
