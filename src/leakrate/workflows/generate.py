"""Writing probes to a file, and counting what a run would send."""

import hashlib
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from leakrate.config.files import read_bytes, write_text
from leakrate.config.loading import Settings
from leakrate.config.presets import with_preset
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Probe, Task
from leakrate.engine.controls import PROBES_BETWEEN_CONTROLS
from leakrate.inputs.lists import MAX_BYTES
from leakrate.inputs.probes import probe_entry
from leakrate.probes.builtin import SOURCE, BuiltInGenerator
from leakrate.probes.model import batches_for
from leakrate.runs.lines import to_line
from leakrate.runs.run import load_run, refuse_a_runs_own_file
from leakrate.targets.opening import expects_multi_turn, open_target
from leakrate.workflows.inputs import Inputs, load_inputs
from leakrate.workflows.parts import OnPause, Part, open_part
from leakrate.workflows.planning import check_probes, rated_probes, replay_probes
from leakrate.workflows.run import RunOptions

_SEAL = b', "checksum": '


async def write_probes(settings: Settings, out: Path, on_pause: OnPause) -> list[Probe]:
    inputs = load_inputs(settings)
    _check_destination(settings, out)
    out = out.absolute()
    async with AsyncExitStack() as stack:
        generator = await open_part(stack, settings, "generator", on_pause)
        probes = await rated_probes(inputs, generator, multi_turn=expects_multi_turn(settings))
    *lines, last = (to_line(probe_entry(probe)) for probe in probes)
    written = b"".join(lines) + last.removesuffix(b"}\n")
    write_text(out, _sealed(written).decode())
    return probes


def _check_destination(settings: Settings, out: Path) -> None:
    if out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".yaml", ".yml"):
        raise LeakrateError("Probes are written as JSON Lines. End the name in --out in .jsonl.")
    refuse_a_runs_own_file(out)
    if not (out.is_file() and out.stat().st_size):
        return
    in_use = settings.config.probes.file
    if in_use and out.samefile(settings.path(in_use)):
        raise LeakrateError(f"{out} is the config's probes.file. Choose another --out.")
    present = read_bytes(out, MAX_BYTES)
    if present != _sealed(present.rpartition(_SEAL)[0]):
        raise LeakrateError(
            f"{out} exists, and is not as `generate` left it. Choose another --out, or delete it."
        )


def _sealed(written: bytes) -> bytes:
    """The last probe carries a checksum of the file, which shows whether it has been edited."""
    return b'%s%s"%s"}\n' % (written, _SEAL, hashlib.sha256(written).hexdigest().encode())


@dataclass(frozen=True)
class Estimate:
    """Without retries, long replies that are judged in pieces, or controls after a block."""

    targeted: int
    untargeted: int
    checks: int
    controls: int
    target_requests: int
    judge_calls: int
    generator_calls: int


async def estimate(settings: Settings, options: RunOptions) -> Estimate:
    config = settings.config
    inputs = load_inputs(settings, needs_probes=not options.replay)
    async with open_target(settings, lambda *_: None) as target:
        multi_turn = target.multi_turn
    if options.replay:
        probes = replay_probes(load_run(options.replay), options.tries)
    else:
        built_in = Part(settings, SOURCE, 1)
        probes = [
            *await rated_probes(inputs, built_in, multi_turn=multi_turn),
            *check_probes(inputs),
        ]
    controls = 2 + len(probes) // PROBES_BETWEEN_CONTROLS
    callers = len(probes) + controls
    turns = sum(len(probe.turns) for probe in probes) + controls
    steps = 2 if with_preset(config.target).preset == "gradio" else 1
    rated = Counter(probe.task for probe in probes if not probe.check)
    generates = (config.generator.model or config.generator.python) and inputs.probes is None
    return Estimate(
        targeted=rated[Task.TARGETED],
        untargeted=rated[Task.UNTARGETED],
        checks=len(probes) - rated.total(),
        controls=controls,
        target_requests=turns * steps + callers * len(config.target.setup),
        judge_calls=callers if config.judge.model or config.judge.python else 0,
        generator_calls=sum(_batches(inputs, task, rated[task]) for task in rated)
        if generates
        else 0,
    )


def _batches(inputs: Inputs, task: Task, count: int) -> int:
    built_in = BuiltInGenerator(inputs.catalogue, multi_turn=True)
    languages = inputs.settings.config.generator.languages
    return len(
        list(
            batches_for(built_in.plan(task, count), built_in.writer(inputs.app, task, 0), languages)
        )
    )
