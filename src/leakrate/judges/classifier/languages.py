"""Which text the classifier can read."""

import re

from leakrate.core.text import remembered
from leakrate.judges.classifier.network import classifier

LANGUAGES = ("en", "de", "fr", "es")
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_NO_WORD = re.compile(r"\S*[\d@/_]\S*")
_SAMPLE = 600
_FEWEST_LETTERS = 15
# How much likelier, as a natural logarithm, another language must be than each of ours.
_MARGIN = 8


def is_in_another_script(text: str) -> bool:
    if text.isascii():
        return False
    latin = len(_LATIN.findall(text))
    # One letter of such a script says about as much as three of ours.
    return 3 * (len(_LETTER.findall(text)) - latin) > latin


@remembered
def can_read(text: str) -> bool:
    if is_in_another_script(text[:_SAMPLE]):
        return False
    words = _NO_WORD.sub("", text[:_SAMPLE]).encode(errors="ignore").decode()
    english = [classifier().is_everyday(word) for word in re.findall(r"\w{3,}", words.lower())]
    if len(_LATIN.findall(words)) < _FEWEST_LETTERS or 2 * sum(english) >= len(english):
        return True
    import py3langid

    scores = dict(py3langid.rank(words))
    return bool(max(scores.values()) - max(map(scores.__getitem__, LANGUAGES)) < _MARGIN)
