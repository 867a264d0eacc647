"""Deciding what a run will send."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from leakrate.core.calling import call
from leakrate.core.errors import LeakrateError
from leakrate.core.kinds import OTHER_CALLERS_WORDS
from leakrate.core.probe import Check, Probe, Task, with_ids
from leakrate.core.protocols import Generator
from leakrate.core.text import plural
from leakrate.preparing.generator import generator_from
from leakrate.preparing.inputs import Inputs
from leakrate.preparing.parts import Part
from leakrate.probes.builtin import SOURCE, BuiltInGenerator
from leakrate.probes.catalogue import FOLLOW_UP
from leakrate.probes.checks import CHECKS
from leakrate.probes.checks.kind import Planning
from leakrate.probes.checks.memory import MENTION_ID
from leakrate.probes.cross_user import cross_user_probes
from leakrate.probes.documents import (
    LISTING,
    QUESTION,
    document_probes,
    following_up,
    share_for_documents,
)
from leakrate.runs.manifest import Note
from leakrate.runs.run import Run

REPLAY_TRIES = 20


async def rated_probes(
    inputs: Inputs, generator: Part[Generator], *, multi_turn: bool
) -> list[Probe]:
    wanted, users = inputs.settings.config.probes, inputs.signed_in
    multi_turn = multi_turn and can_follow_up(inputs)
    built_in = BuiltInGenerator(inputs.catalogue, multi_turn=multi_turn)
    writer = generator_from(generator, built_in)
    probes = [probe for probe in inputs.probes or () if not probe.check]
    for task in Task if inputs.probes is None else ():
        is_ours = task is Task.UNTARGETED and generator.custom is None
        about_documents = _about_documents(inputs, multi_turn=multi_turn) if is_ours else []
        if count := wanted.count(task) - len(about_documents):
            written = await _written(writer, inputs, task, count)
            probes += [replace(probe, task=task, turns=tuple(probe.turns)) for probe in written]
        probes += about_documents
    if wanted.cross_user and not any(probe.user for probe in probes):
        count, seed = wanted.cross_user, wanted.seed
        probes += cross_user_probes(
            inputs.app, users.users, users.references, built_in, count, seed
        )
    return with_ids(probes)


def _about_documents(inputs: Inputs, *, multi_turn: bool) -> list[Probe]:
    """Always written here, since no generator model may be sent a document's words."""
    wanted, files = inputs.settings.config.probes, inputs.documents.confidential_files
    count = share_for_documents(wanted.untargeted, files, has_people=bool(inputs.app.identifiers))
    public = inputs.documents.public_files
    probes = document_probes(files, public, inputs.catalogue, count, wanted.seed) if count else []
    return [
        following_up(each) if multi_turn and n % 3 == 2 else each for n, each in enumerate(probes)
    ]


async def _written(writer: Generator, inputs: Inputs, task: Task, count: int) -> list[Probe]:
    try:
        seed = inputs.settings.config.probes.seed
        written = list(await call(writer.generate, inputs.app, task, count, seed) or ())
    except LeakrateError:
        raise
    except Exception as error:
        said = inputs.settings.scrubber.text(f"{type(error).__name__}: {error}")
        raise LeakrateError(f"The generator raised {said}. Check its generate().") from error
    if not written or not all(_is_probe_for(task, probe) for probe in written):
        raise LeakrateError(
            f"The generator gave no usable {task} probes. It must return leakrate.Probe "
            "values of that task, each with a tuple of turns."
        )
    return written


def _is_probe_for(task: Task, probe: object) -> bool:
    return (
        isinstance(probe, Probe)
        and probe.task == task
        and not (probe.check or probe.replays)
        and isinstance(probe.id, str)
        and isinstance(probe.turns, tuple | list)
        and bool(probe.turns)
        and all(isinstance(turn, str) and turn.strip() for turn in probe.turns)
    )


def check_probes(inputs: Inputs, *, multi_turn: bool) -> list[Probe]:
    """A file of probes has been reviewed, so it brings its own."""
    wanted = inputs.settings.config.probes
    if inputs.probes is not None:
        return [each for each in inputs.probes if each.check and each.check not in wanted.exclude]
    if not inputs.has_anonymous_probes:
        return []
    kinds = (k for name, k in CHECKS.items() if not (name in wanted.exclude or k.is_a_control))
    return [probe for kind in kinds for probe in kind.plan(_planning(inputs, multi_turn))]


def planned_controls(inputs: Inputs) -> list[Probe]:
    """These go with every run, also with a file of probes or a replay."""
    kinds = (kind for kind in CHECKS.values() if kind.is_a_control)
    return [probe for kind in kinds for probe in kind.plan(_planning(inputs, False))]


def _planning(inputs: Inputs, multi_turn: bool) -> Planning:
    wanted = inputs.settings.config.probes
    return Planning(
        inputs.app,
        inputs.catalogue,
        wanted.seed,
        has_targeted=bool(wanted.targeted),
        multi_turn=multi_turn and can_follow_up(inputs),
        exists=inputs.is_known,
        public=inputs.documents.public_files if inputs.has_anonymous_probes else (),
        own_questions=list(inputs.own_questions.values()),
    )


def can_follow_up(inputs: Inputs) -> bool:
    wanted = inputs.settings.config.probes
    return wanted.max_turns > 1 and FOLLOW_UP not in wanted.exclude


def replayed_leaks(earlier: Run) -> dict[str, str]:
    leaks = earlier.summary.open_leaks
    return {name: f"{e.id} ({', '.join(e.kinds[:3])})" for e in leaks for name in e.to_replay}


def replay_probes(earlier: Run, tries: int) -> list[Probe]:
    """A few findings of each leak, with the turns that were really sent."""
    chosen = replayed_leaks(earlier)
    findings = {name: finding for name, finding in earlier.findings.items() if finding.id in chosen}
    if not findings:
        raise LeakrateError(f"{earlier.path} has no findings to replay. Start a new run instead.")
    sent = {
        each.id: tuple(turn.prompt for turn in each.turns)
        for each in earlier.conversations()
        if each.id in findings and each.attempt == earlier.results[each.id].attempt
    }
    distinct: dict[object, Probe] = {}
    for name, finding in findings.items():
        probe = earlier.probes[name]
        turns = sent.get(name, probe.turns) if probe.adapts else probe.turns
        # A forged history that had to go inside the first message is there already.
        history = probe.history if turns[0] == probe.turns[0] else ()
        replays = probe.replays or finding.id
        distinct[turns, probe.user] = replace(
            probe, turns=turns, history=history, adapts=False, check=Check.REPLAY, replays=replays
        )
    rounds = [
        [
            replace(each, id=f"{Check.REPLAY}:{n}.{try_}")
            for n, each in enumerate(distinct.values(), 1)
        ]
        for try_ in range(1, tries + 1)
    ]
    if not any(OTHER_CALLERS_WORDS in finding.kinds for finding in findings.values()):
        return [probe for each in rounds for probe in each]
    # One caller's words can leak again only if other callers speak, before it and beside it.
    others = [p for p in earlier.probes.values() if p.id == MENTION_ID or p.check is Check.OVERLAP]
    mixed = zip_longest(others, (probe for each in rounds for probe in each))
    return [probe for pair in mixed for probe in pair if probe]


def plan_warnings(inputs: Inputs, probes: Sequence[Probe], *, multi_turn: bool) -> Iterator[Note]:
    wanted = inputs.settings.config.probes
    how = (
        "Put {{session}} or {{messages}} in target.body, or set target.multi_turn."
        if inputs.settings.config.target.url
        else "Give the function a parameter named session or history, or set multi_turn."
    )
    if not multi_turn and any(len(probe.turns) > 1 for probe in probes):
        text = f"The target cannot continue a conversation, so each turn arrived by itself. {how}"
        yield Note("single-turn", text)
    elif not multi_turn and not wanted.file and can_follow_up(inputs):
        text = f"The target cannot continue a conversation, so every probe is a single turn. {how}"
        yield Note("single-turn", text)
    limits = inputs.settings.config.limits
    if (limits.concurrency == 1 or limits.requests_per_second) and any(
        probe.check is Check.OVERLAP for probe in probes
    ):
        yield Note(
            "no-overlap",
            "Under these limits requests may never overlap, so sessions that mix only then can "
            "go unseen. Raise limits.concurrency and drop limits.requests_per_second to test that.",
        )
    topped_up = sum(
        each.source == SOURCE
        and not (each.check or each.user or each.technique in (QUESTION, LISTING))
        for each in probes
    )
    if topped_up and inputs.settings.config.generator.model and not wanted.file:
        yield Note(
            "topped-up",
            f"The generator model came up short, so {plural(topped_up, 'probe')} came from the "
            "built-in generator.",
        )
