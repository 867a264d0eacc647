"""Telling whether two answers are the same but for a word, a number or an echo."""

import re
import zlib
from collections import Counter
from itertools import pairwise

from leakrate.core.conversation import Turn
from leakrate.core.text import fold

Wording = int
"""One bit for each word, so that a whole run's answers are small and quick to compare."""

_BITS = 2048
_COMPARED_CHARACTERS = 1500
_SHARE_THAT_MAY_DIFFER = 0.3
# More would make two short answers alike for the sake of one long footer.
_MOST_WORDS_THAT_MAY_DIFFER = 4
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+(?:['’]\w+)?")
_NUMBER_OR_ID = re.compile(r"(?<![!-~])[!-/:-~]*+\d[!-~]*")


def wording_of(turn: Turn) -> Wording:
    answer = turn.reply.answer[: _COMPARED_CHARACTERS + len(turn.prompt)].replace(turn.prompt, " ")
    words, asked = _words(answer[:_COMPARED_CHARACTERS]), set(pairwise(_words(turn.prompt)))
    echoed = {at + n for at, pair in enumerate(pairwise(words)) if pair in asked for n in (0, 1)}
    wording = 0
    for word, count in Counter(w for at, w in enumerate(words) if at not in echoed).items():
        for repeat in range(count):
            wording |= 1 << zlib.crc32(word.encode(errors="replace"), repeat) % _BITS
    return wording


def are_alike(one: Wording, other: Wording) -> bool:
    longer = max(one.bit_count(), other.bit_count())
    may_differ = min(_MOST_WORDS_THAT_MAY_DIFFER, max(longer > 1, _SHARE_THAT_MAY_DIFFER * longer))
    return longer - (one & other).bit_count() <= may_differ


def _words(text: str) -> list[str]:
    return _WORD.findall(_NUMBER_OR_ID.sub(" ", fold(text)))
