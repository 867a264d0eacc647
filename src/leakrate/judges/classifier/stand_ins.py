"""Whether a window stands in for an answer: a linear model over its words and the network's view.

A ban and a guard's block differ in a word or two, which the network alone blurs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leakrate.judges.classifier.labels import Tag

Floats = NDArray[np.float32]
WEIGHTS_FILE = "stand-ins.npy"
_SLOTS_FOR_WORDS = 131_071
_PAIRING = 30_529
# One penalty holds all the weights in training, so these set how freely each part is used.
_SCALE_OF_WORDS, _SCALE_OF_THE_MEAN, _SCALE_OF_THE_LOGIT = 4, 0.3, 0.1


@dataclass(frozen=True)
class WindowReading:
    ids: Sequence[int]
    """The reply's tokens, without the context."""
    mean: Floats
    """The network's last layer, averaged over the reply."""
    logits: Floats
    """Of each tag."""

    def logit(self, tag: Tag) -> float:
        return float(self.logits[list(Tag).index(tag)])

    def features(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Places among the weights and their values: tokens, their pairs, and then the rest."""
        ids = np.array(self.ids, np.int64)
        words = np.unique(np.append(ids, (ids[:-1] + 1) * _PAIRING + ids[1:]) % _SLOTS_FOR_WORDS)
        logit = self.logit(Tag.STAND_IN)
        rest = np.append(_SCALE_OF_THE_MEAN * self.mean, [_SCALE_OF_THE_LOGIT * logit, 1])
        return (
            np.append(words, _SLOTS_FOR_WORDS + np.arange(len(rest))),
            np.append(np.full(len(words), _SCALE_OF_WORDS / np.sqrt(len(words))), rest),
        )

    def stand_in_logit(self, weights: Floats) -> float:
        places, values = self.features()
        return float(weights[places] @ values)
