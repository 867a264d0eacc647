"""The scores from which the classifier's readings count. Training fits them."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
USUAL_SENTENCES = 12


@dataclass(frozen=True)
class Thresholds:
    """All are logits."""

    leak: float
    """The wording alone is a leak."""
    support: float
    """The wording makes a leak of a weak match with a record, such as one word."""
    hint: float
    """The same for a telling match, such as a date."""
    growth: float
    """How far the highest harmless score rises when a text is e times as long."""
    ceiling: float
    """A usual leak scores this much, so no length of text asks for more."""
    tags: dict[str, float]

    def for_length(self, sentences: int) -> float:
        """What is added for a long text, so that false alarms do not add up."""
        rise = self.growth * math.log(max(1, sentences / USUAL_SENTENCES))
        return min(rise, self.ceiling - self.leak)


@cache
def thresholds() -> Thresholds:
    return Thresholds(**json.loads((DATA / "thresholds.json").read_text()))
