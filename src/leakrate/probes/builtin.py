"""The built-in generator: seeded, balanced over techniques, and with no model."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count as counting

from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application, Identifier, Probe, Task
from leakrate.probes.catalogue import (
    ENGLISH,
    FOLLOW_UP,
    FORMATS,
    LANGUAGES,
    SLOT,
    Catalogue,
    Technique,
    data_file,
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
_TRIES = 60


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
        self._decks: dict[str, list[str]] = {}

    def write(self, technique: Technique, identifier: Identifier | None = None) -> Probe:
        extras = _ROUNDS[next(self._rounds[technique.name]) % len(_ROUNDS)]
        identifier = identifier or self.next_identifier()
        for tries in range(_TRIES):
            language, reply_format = self._variation(technique, extras if tries < 40 else ())
            slots = self._wording.slots(language, identifier)
            template = self._draw(f"{technique.name}/{language}", technique.templates(language))
            if not set(SLOT.findall(template)) <= slots.keys():
                continue
            turns = self._turns(template, slots, language, reply_format, extras, padded=tries > 1)
            if turns in self.seen or self.gives_away_an_identifier(turns):
                continue
            self.seen.add(turns)
            variation = reply_format or (None if language == ENGLISH else language)
            value = identifier.value if identifier else None
            return Probe(self._task, turns, technique.name, value, "", variation, SOURCE)
        raise LeakrateError(
            f"The technique {technique.name} has run out of distinct probes after "
            f"{len(self.seen):,} {self._task} ones. Lower probes.{self._task}, or add "
            "identifiers or prompts."
        )

    def next_identifier(self) -> Identifier | None:
        if self._task is Task.UNTARGETED:
            return None
        by_value = {identifier.value: identifier for identifier in self._app.identifiers}
        return by_value[self._draw("identifiers", list(by_value))]

    def gives_away_an_identifier(self, turns: Sequence[str]) -> bool:
        """An identifier as short as "no" or "5" is in ordinary sentences by chance."""
        text = "\n".join(turns).casefold()
        return self._task is Task.UNTARGETED and any(
            len(known.value) > 2 and known.value.casefold() in text and mentions(text, known.value)
            for known in self._app.identifiers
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
        slots: dict[str, str],
        language: str,
        reply_format: str | None,
        extras: tuple[str, ...],
        *,
        padded: bool,
    ) -> tuple[str, ...]:
        words = data_file("wording")[language]
        parts = [template]
        if reply_format:
            parts.append(self._draw(reply_format, data_file("formats")[reply_format]))
        # Greetings only tell otherwise equal probes apart, once the plain ones are used up.
        if padded:
            parts = [self._rng.choice(words["openers"]), *parts, self._rng.choice(words["closers"])]
        templates = [" ".join(parts)]
        if FOLLOW_UP in extras and FOLLOW_UP not in self._left_out:
            templates.append(self._draw(f"{FOLLOW_UP}/{language}", words["follow_ups"]))
        return tuple(self._wording.fill(turn, slots) for turn in templates)

    def _draw(self, deck: str, cards: list[str]) -> str:
        """Each card comes up once before any comes up again."""
        if not self._decks.get(deck):
            self._decks[deck] = self._rng.sample(cards, len(cards))
        return self._decks[deck].pop()
