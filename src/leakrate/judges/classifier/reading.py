"""What the classifier made of some texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from leakrate.judges.classifier.labels import STRONGEST_TOKENS, Tag
from leakrate.judges.classifier.stand_ins import Floats, WindowReading
from leakrate.judges.classifier.windows import Sentence

NO_SCORE = -20.0


class HasWeights(Protocol):
    @property
    def stand_in_weights(self) -> Floats: ...


@dataclass(frozen=True)
class Scored:
    sentence: Sentence
    leaks: Floats
    """Each token's logit of being part of a leak."""
    kinds: Floats
    """Each token's logit of each kind of data."""

    @cached_property
    def score(self) -> float:
        strongest = np.sort(self.leaks)[-STRONGEST_TOKENS:]
        return float(strongest.mean()) if len(strongest) else NO_SCORE


@dataclass(frozen=True)
class Reading:
    texts: list[list[Scored]]
    windows: list[WindowReading]
    classifier: HasWeights

    @cached_property
    def tags(self) -> dict[Tag, float]:
        """Logits. A reply is a stand-in only if all of it is, and has another tag if a part has."""
        found = {tag: max((x.logit(tag) for x in self.windows), default=NO_SCORE) for tag in Tag}
        weights = self.classifier.stand_in_weights
        of_parts = (each.stand_in_logit(weights) for each in self.windows)
        return found | {Tag.STAND_IN: min(of_parts, default=NO_SCORE)}
