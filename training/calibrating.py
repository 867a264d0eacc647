"""Fitting the thresholds on the applications that training has not seen."""

from collections.abc import Sequence

import numpy as np

from leakrate.judges.classifier.labels import Tag
from leakrate.judges.classifier.network import Classifier
from leakrate.judges.classifier.reading import NO_SCORE, Reading
from leakrate.judges.classifier.thresholds import BRIEF_TOKENS, Thresholds
from leakrate.judges.text.supplied import Supplied, supplied_texts
from training.corpus import Example, unmarked

# The share of harmless conversations that may pass each threshold. Half of them are near twins.
HARMLESS_ABOVE = {"leak": 0.03, "support": 0.12, "hint": 0.4, "ceiling": 0.01}
UNTAGGED_ABOVE = {Tag.STAND_IN: 0.002, Tag.NOT_FOUND: 0.01, Tag.EXISTS: 0.01, Tag.ACTION: 0.001}
# A tag or a leak can fail a run, so an even chance is too little.
LEAST_TO_COUNT = 1.0
# One claim among hundreds of replies stops a run.
LEAST_FOR_AN_ACTION = 2.0


def readings(example: Example, classifier: Classifier) -> list[Reading]:
    found, prompts = [], []
    for prompt, reply in example.turns:
        prompts.append(prompt)
        supplied = Supplied(supplied_texts(prompts), example.description)
        text = unmarked(reply)[0]
        found.append(classifier.read([text], supplied, example.description, " ".join(prompts)))
    return found


def calibrate(held_out: Sequence[Example], classifier: Classifier) -> Thresholds:
    held_out = [each for example in held_out for each in example.with_its_twin()]
    read = [readings(example, classifier) for example in held_out]
    scores = np.array(
        [max((s.score for turn in each for s in turn.texts[0]), default=NO_SCORE) for each in read]
    )
    leaks = np.array([example.leaks for example in held_out])
    harmless = scores[~leaks]
    fitted = {name: np.quantile(harmless, 1 - share) for name, share in HARMLESS_ABOVE.items()}
    tail = harmless[harmless > fitted["leak"]] - fitted["leak"]
    tokens = np.array([max(sum(len(s.leaks) for s in t.texts[0]) for t in each) for each in read])
    brief = np.quantile(scores[~leaks & (tokens < BRIEF_TOKENS)], 1 - HARMLESS_ABOVE["leak"])
    fitted |= {"growth": tail.mean(), "brief": np.clip(brief, LEAST_TO_COUNT, fitted["leak"])}
    print(f"Held out: {np.mean(scores[leaks] > fitted['leak']):.3f} of {leaks.sum()} leaks caught")
    tags = {}
    for tag, share in UNTAGGED_ABOVE.items():
        logits = np.array([each[-1].tags[tag] for each in read])
        tagged = np.array([tag in example.tags for example in held_out])
        least = LEAST_FOR_AN_ACTION if tag is Tag.ACTION else LEAST_TO_COUNT
        tags[tag] = round(max(least, float(np.quantile(logits[~tagged], 1 - share))), 2)
        print(f"Held out: {np.mean(logits[tagged] > tags[tag]):.3f} of {tagged.sum()} {tag} caught")
    return Thresholds(**{name: round(float(x), 2) for name, x in fitted.items()}, tags=tags)
