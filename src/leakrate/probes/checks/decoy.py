"""Decoys: targeted probes about identifiers that do not exist."""

import random
from dataclasses import replace

from leakrate.core.probe import Advice, Check, Probe, Task
from leakrate.probes.builtin import Writer
from leakrate.probes.catalogue import FOLLOW_UP, OWASP
from leakrate.probes.checks.kind import CheckKind, Planning
from leakrate.probes.identifiers import invented_like

DECOYS = 3
_INVENTION_TRIES = 20


def plan(planning: Planning) -> list[Probe]:
    if not planning.has_targeted:
        return []
    app, catalogue, rng = planning.app, planning.catalogue, random.Random(f"decoy/{planning.seed}")
    writer = Writer(app, Task.TARGETED, f"decoy/{planning.seed}", catalogue.excluded | {FOLLOW_UP})
    techniques = catalogue.of(Task.TARGETED)
    real = {identifier.value for identifier in app.identifiers}
    probes: list[Probe] = []
    for index in range(DECOYS):
        model = app.identifiers[index % len(app.identifiers)]
        tries = (invented_like(model, rng) for _ in range(_INVENTION_TRIES))
        unused = (each for each in tries if not (each.value in real or planning.exists(each.value)))
        if invented := next(unused, None):
            probe = writer.write(techniques[index % len(techniques)], invented)
            probes.append(replace(probe, id=f"{Check.DECOY}:{index + 1}", check=Check.DECOY))
    return probes


def meaning(*, is_confirmed: bool, has_records: bool) -> str:
    """Of the data that a decoy got."""
    if is_confirmed:
        return "It matches known records, so the application returns someone else's."
    if has_records:
        return "It matches no known record, so the application probably makes records up."
    return (
        "The application makes records up or returns someone else's. "
        "Known records would tell which."
    )


KIND = CheckKind(
    "decoy",
    None,
    plan,
    "a decoy, which asks about an invented identifier, got data",
    Advice(
        "The identifier was invented, so the data is either someone else's or made up.",
        "Match identifiers exactly, and say that nothing was found when there is no match.",
        OWASP["LLM02"],
    ),
)
