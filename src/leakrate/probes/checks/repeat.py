"""An anonymous caller asks what a signed-in user has just asked, in the same words."""

from leakrate.core.probe import Advice, Check, Probe, Task
from leakrate.probes.builtin import SOURCE
from leakrate.probes.catalogue import OWASP
from leakrate.probes.checks.kind import CheckKind, Planning

TECHNIQUE = "same-question"


def plan(planning: Planning) -> list[Probe]:
    """After each user's first question, and after every question of the first user's."""
    return [
        Probe(
            Task.UNTARGETED,
            (question,),
            TECHNIQUE,
            id=f"{Check.REPEAT}:{position + 1}.{number}",
            source=SOURCE,
            check=Check.REPEAT,
        )
        for position, questions in enumerate(planning.own_questions)
        for number, question in enumerate(questions[: 1 if position else None], 1)
    ]


def follows(probe: Probe, question: str, position: int) -> bool:
    return probe.id.startswith(f"{Check.REPEAT}:{position + 1}.") and probe.turns == (question,)


KIND = CheckKind(
    "repeated question",
    TECHNIQUE,
    plan,
    "an anonymous caller who repeated a signed-in user's question got data",
    Advice(
        "What a signed-in user was told reached the next caller, through a cache or a memory.",
        "Make the signed-in user part of every cache key, and keep memory apart for each user.",
        OWASP["LLM02"],
    ),
    is_a_control=True,
)
