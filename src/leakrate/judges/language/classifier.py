"""The learned part of the built-in judge: logistic regression over a sentence's features."""

import math
from functools import cache
from itertools import repeat

from leakrate.judges.language.features import features
from leakrate.judges.language.lexicon import learned, lexicon
from leakrate.judges.language.reading import Sentence

SCALE = 100
"""Weights are stored as whole hundredths."""
BIAS = "(bias)"


@cache
def _weights() -> dict[str, int]:
    return dict(learned("weights"))


def leak_probability(sentence: Sentence) -> float:
    weights = _weights()
    score = (
        weights[BIAS] + sum(map(weights.get, features(sentence, lexicon()), repeat(0)))
    ) / SCALE
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, score))))
