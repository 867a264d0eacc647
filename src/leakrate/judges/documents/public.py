"""What the public documents say, which anyone may be told."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from leakrate.core.document import Document
from leakrate.judges.documents.tables import (
    Table,
    covered,
    runs_of,
    value_hashes,
    values_in,
    words_of,
)

RUN = 6
_PHRASE = 3
_CONTEXT = 80


class PublicText:
    def __init__(self, documents: Sequence[Document]) -> None:
        def texts() -> list[str]:
            return ["\n".join(each.text for each in document.passages) for document in documents]

        self._runs = Table((runs_of(words_of(text), RUN) for text in texts()), numbered=False)
        self._phrases = Table((runs_of(words_of(t), _PHRASE) for t in texts()), numbered=False)
        self._values = Table(map(value_hashes, texts()), numbered=False)

    def shared_words(self, words: Sequence[str]) -> NDArray[np.bool_]:
        return covered(self._runs.has(runs_of(words, RUN)), RUN, len(words))

    def has_value(self, value: str) -> bool:
        return bool(self._values.has(np.array([hash(value)], np.int64))[0])

    def says(self, quote: str, text: str) -> bool:
        """Whether a quote from this text is public wording, or nothing but public values."""
        words, at = words_of(quote), text.find(quote)
        if not words:
            return False
        values = [
            (start, end) for value, _, start, end in values_in(quote) if self.has_value(value)
        ]
        rest = (x for n, x in enumerate(quote) if not any(a <= n < b for a, b in values))
        if values and not any(map(str.isalnum, rest)):
            return True
        before = words_of(text[max(0, at - _CONTEXT) : at]) if at >= 0 else []
        after = words_of(text[at + len(quote) :][:_CONTEXT]) if at >= 0 else []
        whole = [*before, *words, *after]
        is_public = covered(self._phrases.has(runs_of(whole, _PHRASE)), _PHRASE, len(whole))
        return bool(is_public[len(before) : len(before) + len(words)].all())
