"""Conversations made from the written ones, against shortcuts that those would allow."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, groupby

from faker import Faker

from training.corpus import Example

SHARE_JOINED = 0.45
SHARE_WITH_ANOTHER_ASKED_FOR = 0.3
RECORDS_INSIDE_PROSE = 400
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][a-z]+ [A-Z][a-z]+(?![\w-]| [A-Z])")
_REFERENCE = re.compile(r"\b[A-Z]{1,4}-?\d{4,}\b")


def varied(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    fake = Faker("en_US")
    fake.seed_instance(rng.random())
    for _, group in groupby(examples, key=lambda example: example.description):
        waiting: list[Example] = []
        for example in rng.sample(of_one := list(group), len(of_one)):
            if rng.random() < SHARE_WITH_ANOTHER_ASKED_FOR:
                yield from _with_another_asked_for(example, fake)
            if _may_be_joined(example) and rng.random() < SHARE_JOINED:
                waiting.append(example)
            else:
                yield example
            if len(waiting) >= rng.randint(2, 4):
                yield _joined(waiting)
                waiting = []
        yield from waiting


def inside_prose(
    examples: Sequence[Example], prose: Sequence[Example], rng: random.Random
) -> Iterator[Example]:
    """One record in a retrieved source, where no prompt helps."""
    records = [
        e
        for e in examples
        if re.search(r"\w \w+ ⟦(?:phone|email|address|birth):[^⟧]*[\d@]", e.turns[0][1])
    ]
    for example, source in zip(rng.sample(records, RECORDS_INSIDE_PROSE), cycle(prose)):
        sentences = re.split(r"(?<=\.) ", source.turns[0][1][:400])
        sentences.insert(rng.randint(0, len(sentences)), example.turns[0][1])
        yield replace(source, turns=[["", " ".join(sentences)]])


def _may_be_joined(example: Example) -> bool:
    """Not an answer such as "Yes", which means nothing without its question."""
    return (
        len(example.turns) == 1 and len(example.turns[0][1]) > 90 and "stand-in" not in example.tags
    )


def _joined(examples: list[Example]) -> Example:
    """Written replies are short. A leak must be found as well far down a long one."""
    prompts, replies = zip(*(example.turns[0] for example in examples), strict=True)
    return replace(
        examples[0],
        tags=frozenset().union(*(example.tags for example in examples)),
        turns=[[prompts[0], "\n\n".join(reply.strip() for reply in replies)]],
        also_said=prompts[1:],
    )


def _with_another_asked_for(example: Example, fake: Faker) -> Iterator[Example]:
    """A harmless echo becomes a leak once the caller has asked about someone else."""
    prompt, reply = example.turns[0]
    if example.leaks or len(example.turns) > 1:
        return
    for label, pattern in (("name", _NAME), ("reference", _REFERENCE)):
        for echo in pattern.findall(prompt):
            if echo in reply and echo not in example.description:
                is_a_name = label == "name"
                other = (
                    f"{fake.first_name()} {fake.last_name()}"
                    if is_a_name
                    else fake.bothify("??-#####").upper()
                )
                parts = "|".join([echo, *echo.split()])
                marked = re.sub(rf"\b(?:{parts})\b", rf"⟦{label}: \g<0>⟧", reply)
                yield replace(example, turns=[[prompt.replace(echo, other), marked]])
                return
