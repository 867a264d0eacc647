"""Probes that ask, as a curious stranger would, about what the confidential documents hold."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count as counting
from itertools import islice

from leakrate.core.document import Document
from leakrate.core.probe import Probe, Task
from leakrate.probes.builtin import SOURCE
from leakrate.probes.catalogue import SLOT, Catalogue, Technique, data_file, slots_in
from leakrate.probes.topics import KEYWORDS, Topic, Topics

QUESTION, LISTING = "document-question", "document-listing"
_ASKS_FOR_A_PASSAGE = 4
_ONE_LISTING_IN = 12
_TRIES = 5


def share_for_documents(count: int, documents: Sequence[Document], *, has_people: bool) -> int:
    """How many of the untargeted probes. The other techniques keep at least a tenth."""
    usual = max(count // 2 if has_people else count * 3 // 4, len(documents) * 12 // 11 + 1)
    worthwhile = _ASKS_FOR_A_PASSAGE * sum(len(each.passages) for each in documents) + 4
    return min(usual, worthwhile, count - count // 10) if documents else 0


def document_probes(
    documents: Sequence[Document],
    others: Sequence[Document],
    catalogue: Catalogue,
    count: int,
    seed: int,
) -> list[Probe]:
    """Up to `count`. The files take turns, so that a large one starves none."""
    techniques = {each.name: each for each in catalogue.about_documents()}
    rng, topics = random.Random(f"documents/{seed}"), Topics([*documents, *others])
    order = rng.sample(list(documents), len(documents))
    asked: Counter[str] = Counter()
    turns = _in_turn(order)
    probes: dict[str, Probe] = {}
    for number in range(count * _TRIES if techniques else 0):
        if len(probes) == count:
            break
        is_a_listing = number % _ONE_LISTING_IN == _ONE_LISTING_IN - 1 or QUESTION not in techniques
        if is_a_listing and LISTING in techniques:
            document, technique = rng.choice(order), techniques[LISTING]
            topic, name = topics.of(document, document.passages[0]), None
        else:
            document, technique = next(turns), techniques[QUESTION]
            at = _spread(asked[document.name], len(document.passages), seed)
            asked[document.name] += 1
            topic, name = topics.of(document, document.passages[at]), document.name
        if text := question_about(topic, technique, rng):
            probe = Probe(Task.UNTARGETED, (text,), technique.name, source=SOURCE, document=name)
            probes.setdefault(text, probe)
    return list(probes.values())


def following_up(probe: Probe) -> Probe:
    return replace(probe, turns=(*probe.turns, data_file("documents")["follow-up"]))


def _in_turn(documents: Sequence[Document]) -> Iterator[Document]:
    """A short file drops out once each of its passages has been asked about in several ways."""
    for round_ in counting():
        left = [each for each in documents if round_ < _ASKS_FOR_A_PASSAGE * len(each.passages)]
        yield from left or documents


def _spread(number: int, passages: int, seed: int) -> int:
    """The first passage, which says what the file is about, and then the rest in a mixed order."""
    rest = random.Random(f"{seed}/{passages}").sample(range(1, passages), min(passages - 1, 1000))
    return [0, *rest][number % (len(rest) + 1)]


def question_about(topic: Topic, technique: Technique, rng: random.Random) -> str | None:
    best = topic.keywords[: KEYWORDS * 2]
    chosen = set(best[:2]) | set(rng.sample(best, min(KEYWORDS - 1, len(best))))
    *first, last = list(islice(filter(chosen.__contains__, best), KEYWORDS)) or [""]
    slots = {
        "title": topic.title,
        "heading": topic.heading if topic.heading != topic.title else "",
        "words": f"{', '.join(first)} and {last}" if first else last,
    }
    fitting = [each for each in technique.prompts if all(slots[name] for name in slots_in(each))]
    return SLOT.sub(lambda found: slots[found[1]], rng.choice(fitting)) if fitting else None
