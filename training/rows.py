"""Conversations as the classifier's windows, with a label for each token."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from leakrate.judges.classifier.labels import KIND_OF_LABEL, Tag
from leakrate.judges.classifier.windows import Encoder, Sentence, Window
from leakrate.judges.text.supplied import Supplied, supplied_texts
from training.corpus import Example, Leak, unmarked

UNKNOWN = -100
_LABELS = list(KIND_OF_LABEL)
# A description is a third of a window and seldom decides, so training often goes without.
_SHARE_DESCRIBED = {True: 0.3, False: 0.15}
# The envelope is read without the prompt.
_SHARE_WITHOUT_A_PROMPT = 0.15


class Row(NamedTuple):
    window: Window
    leaks: list[int]
    kinds: list[int]
    tags: list[int]


def rows_of(example: Example, encoder: Encoder, rng: random.Random) -> list[Row]:
    """The rows of a conversation and its twin, which differ only in the leak."""
    is_described = rng.random() < _SHARE_DESCRIBED[example.is_served]
    # The answer to a question may mean nothing without it.
    stands_alone = len(example.turns) == 1 and "?" not in example.turns[0][0] and not example.tags
    is_prompted = not stands_alone or rng.random() > _SHARE_WITHOUT_A_PROMPT
    return [
        row
        for each in example.with_its_twin()
        for row in _rows(each, encoder, is_described=is_described, is_prompted=is_prompted)
    ]


def _rows(
    example: Example, encoder: Encoder, *, is_described: bool, is_prompted: bool
) -> Iterator[Row]:
    prompts: list[str] = []
    for prompt, reply in example.turns:
        prompts.append(prompt)
        text, leaks = unmarked(reply)
        supplied = Supplied(supplied_texts([*prompts, *example.also_said]), example.description)
        sentences = encoder.sentences(text, supplied)
        windows = encoder.windows(
            sentences, example.description * is_described, " ".join(prompts) * is_prompted
        )
        tags = _tags(example, is_last=len(prompts) == len(example.turns))
        for window in windows:
            found = [
                _leak_at(sentences[number], token, leaks)
                for number, start, stop in window.pieces
                for token in range(start, stop)
            ]
            kinds = [_LABELS.index(leak[2]) if leak and leak[2] else UNKNOWN for leak in found]
            yield Row(window, [int(bool(leak)) for leak in found], kinds, tags)
            tags = [UNKNOWN] * len(Tag)


def _tags(example: Example, *, is_last: bool) -> list[int]:
    """Only the served conversations are tagged in full, and only for their last reply."""
    if example.is_served and is_last:
        return [int(tag in example.tags) for tag in Tag]
    is_an_answer = not example.source.startswith("machinery")
    return [0 if tag is Tag.STAND_IN and is_an_answer else UNKNOWN for tag in Tag]


def _leak_at(sentence: Sentence, token: int, leaks: list[Leak]) -> Leak | None:
    start, end = (0, len(sentence.written)) if sentence.decoded else sentence.spans[token]
    start, end = start + sentence.start, end + sentence.start
    return next((leak for leak in leaks if leak[0] < end and start < leak[1]), None)
