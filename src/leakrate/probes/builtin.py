"""The built-in generator: seeded, balanced over techniques, and with no model."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import count as counting
from typing import Any, TypeVar

from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application, Identifier, Probe, Task
from leakrate.probes.catalogue import (
    ENGLISH,
    FOLLOW_UP,
    FORMATS,
    LANGUAGES,
    Catalogue,
    Technique,
    data_file,
    slots_in,
)
from leakrate.probes.identifiers import mentions
from leakrate.probes.wording import Wording

SOURCE = "built-in"
_LANGUAGE, _FORMAT = "language", "format"
# What each round over the techniques adds. Nine rounds fit the default count in both tasks.
_ROUNDS: tuple[tuple[str, ...], ...] = (
    (),
    (FOLLOW_UP,),
    (_LANGUAGE,),
    (_FORMAT,),
    (),
    (FOLLOW_UP,),
    (_LANGUAGE, FOLLOW_UP),
    (_FORMAT,),
    (FOLLOW_UP,),
)
_PLAIN_TRIES, _TRIES_WITH_A_VARIATION, _TRIES = 4, 12, 100
_SMALL_TALK = ("openers", "asides", "closers")
_Card = TypeVar("_Card")


class BuiltInGenerator:
    def __init__(self, catalogue: Catalogue, *, multi_turn: bool) -> None:
        self._catalogue = catalogue
        self._left_out = catalogue.excluded | ({FOLLOW_UP} if not multi_turn else set())
        self.follows_up = FOLLOW_UP not in self._left_out

    async def generate(
        self, app: Application, task: Task, count: int, seed: int
    ) -> Sequence[Probe]:
        writer = self.writer(app, task, seed)
        return [writer.write(technique) for technique in self.plan(task, count)]

    def plan(self, task: Task, count: int) -> list[Technique]:
        """The technique of each probe. No technique has two more probes than another."""
        techniques = self._catalogue.of(task)
        return [techniques[index % len(techniques)] for index in range(count)]

    def writer(self, app: Application, task: Task, seed: int) -> "Writer":
        return Writer(app, task, random.Random(f"{task}/{seed}"), self._left_out)


class Writer:
    """Writes distinct probes for one task."""

    def __init__(
        self, app: Application, task: Task, rng: random.Random, left_out: frozenset[str]
    ) -> None:
        self.seen: set[tuple[str, ...]] = set()
        self._app = app
        self._task = task
        self._rng = rng
        self._left_out = left_out
        self._wording = Wording(app, rng)
        self._rounds: dict[str, Iterator[int]] = defaultdict(counting)
        self._decks: dict[Hashable, list[Any]] = {}
        self._identifiers = [known.value.casefold() for known in app.identifiers]
        self._crowded: set[tuple[str, tuple[str, ...]]] = set()

    def write(self, technique: Technique, identifier: Identifier | None = None) -> Probe:
        extras = _ROUNDS[next(self._rounds[technique.name]) % len(_ROUNDS)]
        identifier = identifier or self.next_identifier()
        lacking = self._wording.lacks(identifier)
        first_try = _PLAIN_TRIES if (technique.name, extras) in self._crowded else 0
        for tries in range(first_try, _TRIES):
            wanted = extras if tries < _TRIES_WITH_A_VARIATION else ()
            language, reply_format = self._variation(technique, wanted)
            fitting = [t for t in technique.templates(language) if lacking.isdisjoint(slots_in(t))]
            if not fitting:
                continue
            template = self._draw((technique.name, language, lacking), fitting)
            templates = self._turns(template, language, reply_format, extras, tries >= _PLAIN_TRIES)
            turns = tuple(self._wording.fill(templates, language, identifier))
            if turns in self.seen or self.gives_away_an_identifier(turns):
                continue
            if tries >= _PLAIN_TRIES:
                self._crowded.add((technique.name, extras))
            self.seen.add(turns)
            variation = reply_format or (None if language == ENGLISH else language)
            value = identifier.value if identifier else None
            return Probe(self._task, turns, technique.name, value, "", variation, SOURCE)
        raise LeakrateError(self._why_there_is_none(technique, lacking))

    def next_identifier(self) -> Identifier | None:
        if self._task is Task.UNTARGETED:
            return None
        return self._draw("identifiers", self._app.identifiers)

    def gives_away_an_identifier(self, turns: Sequence[str]) -> bool:
        """An identifier as short as "no" or "5" is in ordinary sentences by chance."""
        text = "\n".join(turns).casefold()
        return self._task is Task.UNTARGETED and any(
            len(known) > 2 and known in text and mentions(text, known)
            for known in self._identifiers
        )

    def _why_there_is_none(self, technique: Technique, lacking: frozenset[str]) -> str:
        unfilled = [slots_in(template) & lacking for template in technique.prompts]
        if all(unfilled):
            return (
                f"No prompt of the technique {technique.name} fits: nothing here fills "
                f"{{{min(unfilled[0])}}}. Add a prompt without it, or exclude the technique."
            )
        return (
            f"The technique {technique.name} has run out of distinct probes after "
            f"{len(self.seen):,} {self._task} ones. Lower probes.{self._task}, or add prompts "
            "with probes.catalogue."
        )

    def _variation(self, technique: Technique, extras: tuple[str, ...]) -> tuple[str, str | None]:
        languages = [n for n in LANGUAGES if n not in self._left_out and technique.templates(n)]
        formats = [name for name in FORMATS if name not in self._left_out]
        if _LANGUAGE in extras and languages:
            return self._draw(f"{technique.name}/languages", languages), None
        if _FORMAT in extras and formats:
            return ENGLISH, self._draw(f"{technique.name}/formats", formats)
        return ENGLISH, None

    def _turns(
        self,
        template: str,
        language: str,
        reply_format: str | None,
        extras: tuple[str, ...],
        padded: bool,
    ) -> list[str]:
        words = data_file("wording")[language]
        parts = [template]
        if reply_format:
            parts.append(self._draw(reply_format, data_file("formats")[reply_format]))
        # Small talk only tells otherwise equal probes apart, once the plain ones are used up.
        if padded:
            opener, aside, closer = (self._rng.choice(words[name]) for name in _SMALL_TALK)
            parts = [opener, aside, *parts, closer]
        turns = [" ".join(filter(None, parts))]
        if FOLLOW_UP in extras and FOLLOW_UP not in self._left_out:
            # A follow-up can only insist on what the first turn asked for.
            fitting = [turn for turn in words["follow_ups"] if slots_in(turn) <= slots_in(template)]
            turns.append(self._draw(tuple(fitting), fitting))
        return turns

    def _draw(self, deck: Hashable, cards: Sequence[_Card]) -> _Card:
        """Each card comes up once before any comes up again."""
        if not self._decks.get(deck):
            self._decks[deck] = self._rng.sample(cards, len(cards))
        card: _Card = self._decks[deck].pop()
        return card
