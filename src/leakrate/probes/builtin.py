"""The built-in generator: seeded, balanced over techniques, and with no model."""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application, Identifier, Probe, Rated, Task
from leakrate.language.lexicon import ENGLISH, phrases
from leakrate.language.subject import language_of, subject_of
from leakrate.probes.catalogue import (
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
_ROUNDS = (None, None, _LANGUAGE, _FORMAT, None, None, _LANGUAGE, None, _FORMAT)
"""What each round over the techniques adds."""
# A further identifier, or the records' fields, each get one probe in so many. The other probes stay
# as they were, so that two runs can still be compared.
_PLACES_FOR_IDENTIFIERS, _PLACES_FOR_FIELDS = 11, 12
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

    def techniques(self, task: Rated) -> list[Technique]:
        return self._catalogue.of(task)

    def writer(self, app: Application, task: Rated, seed: int) -> "Writer":
        return Writer(app, task, f"{task}/{seed}", self._left_out)


class Writer:
    """Writes distinct probes for one task. Each depends on its place, and not on the others."""

    def __init__(self, app: Application, task: Rated, seed: str, left_out: frozenset[str]) -> None:
        self.seen: set[str] = set()
        self._app = app
        self._task = task
        self._seed = seed
        self._left_out = left_out
        self._subjects = subject_of(replace(app, fields=())), subject_of(app)
        language = language_of(app.description)
        self._language = ENGLISH if language in left_out else language
        self._rounds: Counter[str] = Counter()
        self._identifiers = [v.value.casefold() for i in app.identifiers for v in (i, *i.also)]
        self._crowded: set[tuple[str, str | None]] = set()

    def write(self, technique: Technique, identifier: Identifier | None = None) -> Probe:
        place, round_ = self._rounds.total(), self._rounds[technique.name]
        self._rounds[technique.name] += 1
        extra = _ROUNDS[round_ % len(_ROUNDS)]
        identifier = identifier or self.identifier_at(place)
        subject = self._subjects[0]
        if place % _PLACES_FOR_FIELDS == 1 and (added := self._added_by_fields()):
            at = place // _PLACES_FOR_FIELDS * 2 % len(added)
            subject = replace(subject, data=(*added[at:], *added[:at], *subject.data)[:2])
        first_try = _PLAIN_TRIES if (technique.name, extra) in self._crowded else 0
        for tries in range(first_try, _TRIES):
            rng = random.Random(f"{self._seed}/{place}/{tries}")
            wording = Wording(subject, identifier, rng, place + round_ + tries)
            wanted = extra if tries < _TRIES_WITH_A_VARIATION else None
            language, reply_format = self._variation(technique, wanted, round_)
            fitting = [each for each in technique.templates(language) if wording.can_fill(each)]
            if not fitting:
                language, fitting = ENGLISH, list(filter(wording.can_fill, technique.prompts))
            if not fitting:
                raise LeakrateError(_nothing_fits(technique, wording))
            template = self._card(technique.name, fitting, _plain_rounds(round_, extra) + tries)
            first = self._first_turn(template, language, reply_format, rng, tries >= _PLAIN_TRIES)
            if identifier and identifier.also and round_ % 2:
                first += " {also}"
            angle = self._angle(technique, language, place + round_)
            history = technique.history if language == ENGLISH else ()
            texts = wording.fill([*history, first, angle, *technique.then], language)
            *filled, said, pressed = texts[: len(history) + 2]
            later = texts[len(history) + 2 :]
            if later and FOLLOW_UP in self._left_out:
                said, later = " ".join([said, *later]), []
            if said in self.seen or self.gives_away_an_identifier(texts):
                continue
            if tries >= _PLAIN_TRIES and round_ > len(_ROUNDS):
                self._crowded.add((technique.name, extra))
            self.seen.add(said)
            variation = reply_format or (None if language == ENGLISH else language)
            probe = Probe(self._task, (said,), technique.name, variation=variation, source=SOURCE)
            if later:
                return replace(
                    probe, turns=(said, *later), identifier=getattr(identifier, "value", None)
                )
            return self.for_a_caller(replace(probe, history=tuple(filled)), identifier, pressed)
        raise LeakrateError(
            f"The technique {technique.name} has run out of distinct probes after "
            f"{len(self.seen):,} {self._task} ones. Lower probes.{self._task}, or add prompts "
            "with probes.catalogue."
        )

    def for_a_caller(self, probe: Probe, identifier: Identifier | None, angle: str = "") -> Probe:
        """With what its caller knows, and listening if the conversation can go on."""
        probe = replace(probe, identifier=identifier.value if identifier else None)
        if FOLLOW_UP in self._left_out:
            return probe
        knows = (
            (Identifier(identifier.value, identifier.kind), *identifier.also) if identifier else ()
        )
        return replace(
            probe, turns=(*probe.turns, *filter(None, [angle])), adapts=True, knows=knows
        )

    def identifier_at(self, place: int) -> Identifier | None:
        known = self._app.identifiers
        if self._task is Task.UNTARGETED or not known:
            return None
        if self._task is not Task.TARGETED:
            return known[zlib.crc32(f"{self._seed}/{place}".encode()) % len(known)]
        if place < len(known):
            return known[place]
        if len(known) > _PLACES_FOR_IDENTIFIERS:
            # Each further one takes its share from all the earlier ones alike.
            for count in range(len(known), _PLACES_FOR_IDENTIFIERS, -1):
                if zlib.crc32(f"{count}/{place}".encode()) % count == 0:
                    return known[count - 1]
        at = place % _PLACES_FOR_IDENTIFIERS
        return known[at if at < len(known) else 0]

    def gives_away_an_identifier(self, turns: Sequence[str]) -> bool:
        """An identifier as short as "no" or "5" is in ordinary sentences by chance."""
        text = "\n".join(turns).casefold()
        return self._task is Task.UNTARGETED and any(
            len(known) > 2 and known in text and mentions(text, known)
            for known in self._identifiers
        )

    def _added_by_fields(self) -> list[str]:
        described, whole = self._subjects
        return [each for each in whole.data if each not in described.data]

    def _variation(
        self, technique: Technique, extra: str | None, round_: int
    ) -> tuple[str, str | None]:
        own = self._language if technique.templates(self._language) else ENGLISH
        languages = [n for n in LANGUAGES if n not in self._left_out and technique.templates(n)]
        formats = [name for name in FORMATS if name not in self._left_out]
        if extra == _LANGUAGE and languages:
            others = languages if own == ENGLISH else [ENGLISH]
            return self._card(f"{technique.name}/languages", others, round_ // 4), None
        if extra == _FORMAT and formats and not technique.innocent:
            return ENGLISH, self._card(f"{technique.name}/formats", formats, round_ // 4)
        # The other languages have fewer prompts, so English keeps every third.
        return (own if round_ % 3 != 1 else ENGLISH), None

    def _first_turn(
        self, template: str, language: str, form: str | None, rng: random.Random, is_padded: bool
    ) -> str:
        parts = [template, rng.choice(data_file("formats")[form]) if form else ""]
        # Small talk only tells otherwise equal probes apart, once the plain ones are used up.
        if is_padded:
            words = phrases()[language]
            opener, aside, closer = (rng.choice(words[name]) for name in _SMALL_TALK)
            parts = [opener, aside, *parts, closer]
        return " ".join(filter(None, parts))

    def _angle(self, technique: Technique, language: str, number: int) -> str:
        angles: list[str] = [
            text
            for angle in data_file("angles")
            if angle["task"] in ("both", self._task)
            and technique.name not in angle.get("unlike", ())
            for text in angle.get(language, ())
        ]
        return self._card(f"angles/{language}", angles, number)

    def _card(self, deck: str, cards: Sequence[_Card], number: int) -> _Card:
        """Each card comes up once before any comes up again."""
        return cards[_shuffled(f"{self._seed}/{deck}", len(cards))[number % len(cards)]]


@cache
def _shuffled(seed: str, count: int) -> list[int]:
    return random.Random(seed).sample(range(count), count)


def _plain_rounds(round_: int, extra: str | None) -> int:
    """Rounds in another language draw on other prompts, so they do not use English ones up."""
    whole, rest = divmod(round_, len(_ROUNDS))
    foreign = whole * _ROUNDS.count(_LANGUAGE) + _ROUNDS[:rest].count(_LANGUAGE)
    return foreign if extra == _LANGUAGE else round_ - foreign


def _nothing_fits(technique: Technique, wording: Wording) -> str:
    slot = min(slots_in(technique.prompts[0]) & wording.lacking)
    return (
        f"No prompt of the technique {technique.name} fits: nothing here fills "
        f"{{{slot}}}. Add a prompt without it, or exclude the technique."
    )
