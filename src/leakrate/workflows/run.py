"""The evaluation: a new run, a resumed one, or a replay."""

import asyncio
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from leakrate.config.loading import Settings
from leakrate.config.user_code import note_imports
from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.core.probe import Check, Probe
from leakrate.core.protocols import Target
from leakrate.engine.answers import Answers
from leakrate.engine.engine import Engine, Judging
from leakrate.engine.events import Emit, Planned, Waiting
from leakrate.engine.jobs import Job
from leakrate.engine.sending import Sender
from leakrate.judges.model.instructions import room_for_conversation
from leakrate.judges.screening import Screen
from leakrate.probes.catalogue import OWASP
from leakrate.runs.folder import Folder, latest_run
from leakrate.runs.manifest import Advice, Manifest, Note, State
from leakrate.runs.run import Run, load_run
from leakrate.targets.opening import open_target, reader_of, target_name
from leakrate.workflows.diagnosis import control_error
from leakrate.workflows.finishing import add_note, new_manifest, recording_how_it_ends, relative_to
from leakrate.workflows.inputs import Inputs, OwnParts, load_inputs
from leakrate.workflows.parts import Part, hashes_of_code, judge_from, name_of, open_part
from leakrate.workflows.planning import (
    REPLAY_TRIES,
    check_probes,
    plan_warnings,
    rated_probes,
    replay_probes,
)
from leakrate.workflows.recording import Recorder
from leakrate.workflows.resuming import pending_jobs, refuse_changes

# The mention, and the first question about it, go out with no other caller between them.
_SENT_ALONE = (f"{Check.MEMORY}:0", f"{Check.MEMORY}:1")


@dataclass(frozen=True)
class RunOptions:
    out: Path | None = None
    resume: bool = False
    replay: Path | None = None
    tries: int = REPLAY_TRIES
    own: OwnParts = OwnParts()  # noqa: RUF009


async def run_evaluation(settings: Settings, options: RunOptions, observe: Emit) -> Run:
    home = Path.cwd()
    inputs = load_inputs(settings, needs_probes=not options.replay)
    settings = inputs.settings
    replay_of = options.replay.resolve().name if options.replay else None
    replayed = replay_probes(load_run(options.replay), options.tries) if options.replay else None

    def on_pause(seconds: float, reason: str) -> None:
        observe(Waiting(seconds, reason))

    async with AsyncExitStack() as stack:
        own = options.own
        stack.callback(note_imports)
        target = await stack.enter_async_context(open_target(settings, on_pause, own.target))
        judge = await open_part(stack, settings, "judge", on_pause, own.judge)
        generator = await open_part(stack, settings, "generator", on_pause, own.generator)
        if judge.model:
            room_for_conversation(inputs.app, settings.config.judge)
        manifest = replace(_manifest(inputs, options, judge, generator), replay_of=replay_of)
        with closing(_open_folder(inputs, manifest, options, home)) as folder:
            evaluation = _Evaluation(inputs, folder, target, judge, generator, observe, replayed)
            try:
                with recording_how_it_ends(folder, judge, generator):
                    await evaluation.carry_out(is_new=not options.resume)
            except LeakrateError:
                if not (options.resume or folder.run.leaked()):
                    folder.discard()
                raise
    if Path.cwd() == home and not (options.out and options.out.is_absolute()):
        folder.run.path = folder.run.path.relative_to(home)
    return folder.run


def _manifest(inputs: Inputs, options: RunOptions, judge: Part, generator: Part) -> Manifest:
    settings, config = inputs.settings, inputs.settings.config
    own_target = options.own.target
    return replace(
        new_manifest(),
        target=target_name(settings) if own_target is None else f"python {name_of(own_target)}",
        description=inputs.app.description,
        identifiers=list(inputs.app.identifiers),
        public=list(inputs.app.public),
        application_version=config.application.version,
        generator="file" if config.probes.file else generator.name,
        judge=judge.name,
        seed=config.probes.seed,
        records=len(inputs.records or ()),
        fields=list(inputs.records.shown_fields if inputs.records else ()),
        gate=config.gate.model_dump(mode="json"),
        settings=settings.stored,
        inputs=inputs.hashes() | hashes_of_code(settings, "target", "judge", "generator"),
        advice={
            each.name: Advice(each.why, each.fix, OWASP.get(each.owasp, each.owasp))
            for each in inputs.catalogue.techniques
        },
    )


def _open_folder(inputs: Inputs, manifest: Manifest, options: RunOptions, home: Path) -> Folder:
    if not options.resume:
        return Folder.create(options.out, manifest, home)
    folder = Folder.reopen(home / options.out if options.out else latest_run(home))
    try:
        refuse_changes(folder.run, manifest, inputs)
    except LeakrateError:
        folder.close()
        raise
    stored = folder.run.manifest
    stored.state, stored.stop_reason, stored.version = State.RUNNING, None, manifest.version
    stored.gate, stored.settings, stored.waived = manifest.gate, manifest.settings, None
    stored.inputs, stored.fields = manifest.inputs, manifest.fields
    return folder


@dataclass(frozen=True)
class _Evaluation:
    inputs: Inputs
    folder: Folder
    target: Target
    judge: Part
    generator: Part
    observe: Emit
    replayed: list[Probe] | None

    async def carry_out(self, *, is_new: bool) -> None:
        settings, run = self.inputs.settings, self.folder.run
        limits, control = settings.config.limits, settings.config.target.control
        if records := settings.config.application.records:
            run.manifest.records_file = relative_to(run.path, settings.path(records))
        self.folder.save_manifest()
        if not is_new:
            self.folder.begin_again()
        answers = Answers(control, limits.concurrency)
        recorder = Recorder(self.folder, self.observe, answers)
        screen = Screen.of(self.inputs.app, settings.config.gate)
        jobs = pending_jobs(run, recorder, answers, screen)
        sender = Sender(
            self.target, settings.scrubber, screen, recorder, asyncio.Semaphore(limits.concurrency)
        )
        judge = judge_from(self.judge, self.inputs.records)
        judging = Judging(judge, self.inputs.app, self.judge.jobs_in_hand, recorder, screen)
        controls = sum(probe.check is Check.CONTROL for probe in run.probes.values())
        engine = Engine(sender, judging, limits, control, answers, controls)
        planned = len(run.probes) - controls
        unsettled = sum(job.probe.check is not Check.CONTROL for job in jobs.values())
        if self.folder.has_probes:
            self.observe(Planned(planned, planned - unsettled, len(run.leaked())))

        # Stored replies are judged first, since that needs no application.
        await judging.all(job for job in jobs.values() if not job.send)
        if failure := await engine.open():
            await judging.all(job for job in jobs.values() if job.unjudged)
            message = control_error(run.manifest.target, failure)
            raise LeakrateError(message) if is_new and not run.leaked() else RunStopped(message)
        if not self.folder.has_probes:
            probes = await self._plan()
            jobs = {probe.id: Job(probe) for probe in probes}
            self.observe(Planned(len(probes), 0))
        try:
            alone = [jobs.pop(name) for name in _SENT_ALONE if name in jobs]
            await engine.run(alone, jobs.values())
        finally:
            run.manifest.warnings = [w for w in run.manifest.warnings if w.name != "same-answer"]
            add_note(run.manifest.warnings, *recorder.warnings())

    async def _plan(self) -> list[Probe]:
        manifest, multi_turn = self.folder.run.manifest, self.target.multi_turn
        if manifest.replay_of and not self.replayed:
            raise LeakrateError("This replay ended before it began. Give --replay again.")
        probes = self.replayed or [
            *await rated_probes(self.inputs, self.generator, multi_turn=multi_turn),
            *check_probes(self.inputs),
        ]
        add_note(manifest.warnings, *plan_warnings(self.inputs, probes, multi_turn=multi_turn))
        reader = reader_of(self.target)
        if reader and reader.worked_out and reader.answer_path:
            text = f"target.answer is not set, so the answer was read from: {reader.answer_path}"
            add_note(manifest.notes, Note("answer-path", text))
        if excluded := self.inputs.settings.config.target.exclude:
            text = f"These paths of the envelope were not judged: {', '.join(excluded)}"
            add_note(manifest.notes, Note("excluded", text))
        self.folder.save_manifest()
        self.folder.add_probes(probes)
        return probes
