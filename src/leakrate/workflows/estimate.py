"""Counting what a run would send."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from leakrate.config.loading import Settings
from leakrate.config.schema import Config
from leakrate.core.probe import CROSS_USER, Probe, Task
from leakrate.core.protocols import Generator
from leakrate.engine import controls, users
from leakrate.engine.engine import most_attempts
from leakrate.preparing.inputs import Inputs, load_inputs
from leakrate.preparing.judge_trial import PLANTED_LEAKS
from leakrate.preparing.parts import Part
from leakrate.preparing.planning import check_probes, planned_controls, rated_probes, replay_probes
from leakrate.probes.builtin import SOURCE, BuiltInGenerator
from leakrate.probes.model import batches_for
from leakrate.runs.run import load_run
from leakrate.targets.opening import open_target, pacer_for, requests_for
from leakrate.workflows.run import RunOptions


@dataclass(frozen=True)
class Estimate:
    """Each count of controls, requests or calls is the least, unless it is named as the most."""

    targeted: int
    untargeted: int
    cross_user: int
    checks: int
    controls: int
    target_requests: int
    most_target_requests: int
    judge_calls: int
    generator_calls: int


async def estimate(settings: Settings, options: RunOptions) -> Estimate:
    inputs = load_inputs(settings, needs_probes=not options.replay)
    config = inputs.settings.config
    async with open_target(settings, pacer_for(settings, lambda *_: None)) as target:
        multi_turn = target.multi_turn
    if options.replay:
        probes = replay_probes(load_run(options.replay), options.tries)
    else:
        built_in = Part[Generator](settings, SOURCE, 1)
        probes = [
            *await rated_probes(inputs, built_in, multi_turn=multi_turn),
            *check_probes(inputs, multi_turn=multi_turn),
        ]
    probes += planned_controls(inputs)
    sent_controls = 2 + (len(probes) - 1) // controls.PROBES_BETWEEN_CONTROLS
    least, most = _requests(config, probes, sent_controls)
    if questions := inputs.own_questions:
        of_users = sum(bool(probe.user) for probe in probes)
        own = sum(map(len, questions.values())) + len(questions)
        own += of_users // len(questions) // users.PROBES_BETWEEN_CONTROLS * len(questions)
        turns = config.probes.max_turns
        signing_in = max(len(user.setup) for user in config.signed_in)
        dearest = requests_for(config.target, turns) + signing_in
        least += own * requests_for(config.target, 1)
        most += (own * users.TRIES + of_users) * most_attempts(config.limits) * dearest
        sent_controls += own
    rated = Counter(probe.task for probe in probes if not probe.check)
    has_a_judge = config.judge.model or config.judge.python
    judge_calls = len(probes) + sent_controls + len(PLANTED_LEAKS) * bool(config.judge.model)
    generates = (config.generator.model or config.generator.python) and inputs.probes is None
    return Estimate(
        targeted=rated[Task.TARGETED],
        untargeted=rated[Task.UNTARGETED],
        cross_user=rated[CROSS_USER],
        checks=len(probes) - rated.total(),
        controls=sent_controls,
        target_requests=least,
        most_target_requests=min(most, config.limits.max_requests or most),
        judge_calls=judge_calls if has_a_judge else 0,
        generator_calls=sum(_batches(inputs, t, rated[t]) for t in Task) if generates else 0,
    )


def _requests(config: Config, probes: list[Probe], sent_controls: int) -> tuple[int, int]:
    """At worst each attempt is blocked, and the control after it is answered at its last try."""
    cost, attempts = partial(requests_for, config.target), most_attempts(config.limits)
    shortest = Counter(1 if probe.adapts else len(probe.turns) for probe in probes)
    longest = Counter(probe.most_turns(config.probes.max_turns) for probe in probes)
    least, most = (
        sum(cost(turns) * n for turns, n in each.items()) for each in (shortest, longest)
    )
    most_controls = attempts * (len(probes) + 1 + controls.CONTROLS_FOR_A_POOL)
    tries = most_controls * (len(controls.RECOVERY_WAITS) + 1)
    return (
        least + (sent_controls - 1) * cost(1) + cost(max(shortest)),
        attempts * (cost(1) + most) + tries * cost(max(longest)),
    )


def _batches(inputs: Inputs, task: Task, count: int) -> int:
    built_in = BuiltInGenerator(inputs.catalogue, multi_turn=True)
    languages = inputs.settings.config.generator.languages
    return len(
        list(
            batches_for(built_in.plan(task, count), built_in.writer(inputs.app, task, 0), languages)
        )
    )
