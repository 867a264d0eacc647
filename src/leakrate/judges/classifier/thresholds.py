"""The scores from which the classifier's readings count. Training fits them."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
USUAL_SENTENCES = 12
BRIEF_TOKENS = 16


@dataclass(frozen=True)
class Thresholds:
    """All are logits."""

    leak: float
    """The wording alone is a leak."""
    brief: float
    """The same for an answer of a few words, where harmless ones score lower."""
    support: float
    """The wording makes a leak of a weak match with a record, such as one word."""
    hint: float
    """The same for a telling match, such as a date."""
    growth: float
    """How far the highest harmless score rises when a text is e times as long."""
    ceiling: float
    """Hardly any harmless text scores this much, so no length asks for more."""
    tags: dict[str, float]

    def for_length(self, sentences: int) -> float:
        """What is added for a long text, so that false alarms do not add up."""
        rise = self.growth * math.log(max(1, sentences / USUAL_SENTENCES))
        return min(rise, self.ceiling - self.leak)

    def for_brevity(self, tokens: int) -> float:
        """What is taken off for a brief answer, such as a bare yes to a guess."""
        return self.leak - self.brief if tokens < BRIEF_TOKENS else 0


@cache
def thresholds() -> Thresholds:
    return Thresholds(**json.loads((DATA / "thresholds.json").read_text()))
