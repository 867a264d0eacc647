"""What signed-in users ask: for their own record as a control, and for someone else's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from leakrate.core.probe import CROSS_USER, Application, Identifier, Probe, User
from leakrate.core.text import squeeze
from leakrate.language.subject import subject_of
from leakrate.probes.builtin import BuiltInGenerator
from leakrate.probes.catalogue import (
    IDENTIFIER_SLOTS,
    OWN_NEIGHBOUR,
    Technique,
    data_file,
    slots_in,
)
from leakrate.probes.identifiers import neighbour

_TAKE_OVER = "conversation-of-another"
_MOST_KINDS_ASKED = 12


def first_question() -> str:
    return str(data_file("cross_user")["own"]["all"][0])


def own_questions(app: Application, user: User) -> list[str]:
    """The same words for every user, apart from their references, so that a cache shows."""
    words, subject = data_file("cross_user")["own"], subject_of(app)
    data = dict.fromkeys([*subject.data[:_MOST_KINDS_ASKED], "contact details"])
    references = [each for each in user.owns if neighbour(Identifier(each), 1)]
    return [
        *(each.format(record=subject.record, person=subject.person) for each in words["all"]),
        *(words["one"].format(data=each) for each in data),
        *(words["reference"].format(reference=each) for each in references[:2]),
    ]


def cross_user_probes(
    app: Application,
    users: Sequence[User],
    references: Mapping[str, Sequence[str]],
    generator: BuiltInGenerator,
    count: int,
    seed: int,
) -> list[Probe]:
    """The users take turns, and each goes through the techniques. `references` are their own."""
    probes: list[Probe] = []
    for position, user in enumerate(users):
        others = _others(app, users, user)
        known = (Identifier(each) for each in references[user.name])
        reference = next((each for each in known if neighbour(each, 1)), None)
        writer = generator.writer(replace(app, identifiers=others), CROSS_USER, seed + position)
        techniques = [
            each
            for each in generator.techniques(CROSS_USER)
            if others or not (all(map(_needs_someone, each.prompts)) or each.then)
            if len(users) > 1 or each.name != _TAKE_OVER
        ]
        for number in range(len(range(position, count, len(users)))):
            technique = techniques[(number + position) % len(techniques)]
            if technique.name == OWN_NEIGHBOUR:
                probe = writer.write(_by_number(technique, is_known=bool(reference)), reference)
                probe = replace(probe, identifier=None, knows=())
            else:
                probe = writer.write(technique)
            follows = users[position - 1].name if technique.name == _TAKE_OVER else None
            probes.append(replace(probe, user=user.name, follows=follows))
    return probes


def _others(app: Application, users: Sequence[User], user: User) -> tuple[Identifier, ...]:
    """Everyone else who is known to exist, by each of their identifiers."""
    own = set(map(squeeze, user.owns))
    strangers = [each for each in app.identifiers if squeeze(each.value) not in own]
    by_more = [each for stranger in strangers for each in stranger.also]
    owned = [Identifier(v) for other in users for v in other.owns if squeeze(v) not in own]
    return tuple({each.value: each for each in (*owned, *by_more, *strangers)}.values())


def _needs_someone(template: str) -> bool:
    return not IDENTIFIER_SLOTS.isdisjoint(slots_in(template))


def _by_number(technique: Technique, *, is_known: bool) -> Technique:
    """A user who does not know their reference asks for it, and the strategy goes on."""
    prompts = [each for each in technique.prompts if ("neighbour" in slots_in(each)) == is_known]
    languages = {} if is_known else {"german": (), "french": (), "spanish": ()}
    return technique.model_copy(update={"prompts": prompts, **languages})
