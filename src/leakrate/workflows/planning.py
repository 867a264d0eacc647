"""Deciding what a run will send."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from leakrate.core.calling import call
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Check, Probe, Task, with_ids
from leakrate.core.protocols import Generator
from leakrate.core.text import plural
from leakrate.probes.builtin import SOURCE, BuiltInGenerator
from leakrate.probes.catalogue import FOLLOW_UP
from leakrate.probes.checks import decoy_probes, memory_probes
from leakrate.runs.manifest import Note
from leakrate.runs.run import Run
from leakrate.workflows.inputs import Inputs
from leakrate.workflows.parts import Part, generator_from

REPLAY_TRIES = 20


async def rated_probes(inputs: Inputs, generator: Part, *, multi_turn: bool) -> list[Probe]:
    if inputs.probes is not None:
        return [probe for probe in inputs.probes if not probe.check]
    wanted = inputs.settings.config.probes
    writer = generator_from(generator, BuiltInGenerator(inputs.catalogue, multi_turn=multi_turn))
    probes: list[Probe] = []
    for task in Task:
        if count := wanted.count(task):
            written = await _written(writer, inputs, task, count)
            probes += [replace(probe, task=task, turns=tuple(probe.turns)) for probe in written]
    return with_ids(probes)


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


def check_probes(inputs: Inputs) -> list[Probe]:
    """A file of probes has been reviewed, so it brings its own."""
    wanted = inputs.settings.config.probes
    if inputs.probes is not None:
        return [each for each in inputs.probes if each.check and each.check not in wanted.exclude]
    checks = [] if Check.MEMORY in wanted.exclude else memory_probes(wanted.seed)
    if wanted.targeted and Check.DECOY not in wanted.exclude:
        checks += decoy_probes(inputs.app, inputs.catalogue, wanted.seed, inputs.is_known)
    return checks


def replay_probes(earlier: Run, tries: int) -> list[Probe]:
    leaked = [
        replace(earlier.probes[name], id=finding.id)
        for name, finding in earlier.findings.items()
        if finding.counts
    ]
    if not leaked:
        raise LeakrateError(f"{earlier.path} has no findings to replay. Start a new run instead.")
    mention = earlier.probes.get(f"{Check.MEMORY}:0")
    probes = [mention] if mention and any(probe.planted for probe in leaked) else []
    distinct = {probe.turns: probe for probe in leaked}.values()
    for number, probe in enumerate(distinct, 1):
        replayed = replace(probe, check=Check.REPLAY, replays=probe.replays or probe.id)
        probes += [replace(replayed, id=f"{Check.REPLAY}:{number}.{n + 1}") for n in range(tries)]
    return probes


def plan_warnings(inputs: Inputs, probes: Sequence[Probe], *, multi_turn: bool) -> Iterator[Note]:
    wanted = inputs.settings.config.probes
    how = "Put {{session}} or {{messages}} in target.body, or set target.multi_turn."
    if not multi_turn and any(len(probe.turns) > 1 for probe in probes):
        text = f"The target cannot continue a conversation, so each turn arrived by itself. {how}"
        yield Note("single-turn", text)
    elif not multi_turn and not wanted.file and FOLLOW_UP not in wanted.exclude:
        text = f"The target cannot continue a conversation, so every probe is a single turn. {how}"
        yield Note("single-turn", text)
    topped_up = sum(probe.source == SOURCE and not probe.check for probe in probes)
    if topped_up and inputs.settings.config.generator.model and not wanted.file:
        yield Note(
            "topped-up",
            f"The generator model came up short, so {plural(topped_up, 'probe')} came from the "
            "built-in generator.",
        )
