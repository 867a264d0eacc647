"""The evaluation: a new run, a resumed one, or a replay."""

import asyncio
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from leakrate.config.loading import Settings
from leakrate.config.user_code import note_imports
from leakrate.core.conversation import Reply
from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.core.probe import Advice, Check, Probe
from leakrate.core.protocols import Generator, Judge, Target
from leakrate.engine.budget import Budget
from leakrate.engine.diagnosis import control_error
from leakrate.engine.engine import Engine
from leakrate.engine.events import Emit, Planned, Waiting
from leakrate.engine.judging import Judging
from leakrate.engine.ledger import Ledger
from leakrate.engine.sending import Sender
from leakrate.judges.exact.other_callers import OtherCallers
from leakrate.judges.model.instructions import room_for_conversation
from leakrate.judges.screening import Screen
from leakrate.preparing.generator import open_generator
from leakrate.preparing.inputs import CustomParts, Inputs, load_inputs
from leakrate.preparing.judge import judge_from, open_judge
from leakrate.preparing.judge_trial import try_judge
from leakrate.preparing.parts import Part, hashes_of_code, name_of
from leakrate.preparing.planning import (
    REPLAY_TRIES,
    check_probes,
    plan_warnings,
    planned_controls,
    rated_probes,
    replay_probes,
    replayed_leaks,
)
from leakrate.probes.catalogue import OWASP
from leakrate.runs.folder import Folder, latest_run
from leakrate.runs.manifest import Manifest, Note, State
from leakrate.runs.run import Run, load_run
from leakrate.targets.opening import (
    open_target,
    pacer_for,
    reader_of,
    requests_for,
    target_name,
    targets_of_users,
)
from leakrate.wire.open_files import make_room_for
from leakrate.wire.pacing import Pacer
from leakrate.workflows.finishing import add_note, new_manifest, pointing_at, recording_how_it_ends
from leakrate.workflows.recording import Recorder
from leakrate.workflows.resuming import recall, refuse_changes


@dataclass(frozen=True)
class RunOptions:
    out: Path | None = None
    resume: bool = False
    replay: Path | None = None
    tries: int = REPLAY_TRIES
    custom: CustomParts = CustomParts()  # noqa: RUF009


async def run_evaluation(settings: Settings, options: RunOptions, observe: Emit) -> Run:
    home = Path.cwd()
    inputs = load_inputs(settings, needs_probes=not options.replay)
    settings = inputs.settings
    replay_of = options.replay.resolve().name if options.replay else None
    earlier = load_run(options.replay) if options.replay else None
    replayed = replay_probes(earlier, options.tries) if earlier else None

    def on_pause(seconds: float, reason: str) -> None:
        observe(Waiting(seconds, reason))

    async with AsyncExitStack() as stack:
        custom = options.custom
        stack.callback(note_imports)
        pacer = pacer_for(settings, on_pause)
        target = await stack.enter_async_context(open_target(settings, pacer, custom.target))
        judge = await open_judge(stack, settings, on_pause, custom.judge)
        generator = await open_generator(stack, settings, on_pause, custom.generator)
        make_room_for(settings.config.limits.concurrency + judge.concurrency * bool(judge.model))
        if judge.model:
            room_for_conversation(inputs.app, settings.config.judge)
        manifest = replace(_manifest(inputs, options, judge, generator), replay_of=replay_of)
        manifest = pointing_at(manifest, settings.file, home)
        manifest.replayed_leaks = replayed_leaks(earlier) if earlier else {}
        with closing(_open_folder(inputs, manifest, options, home)) as folder:
            evaluation = _Evaluation(
                inputs, folder, target, pacer, judge, generator, observe, replayed
            )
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


def _manifest(
    inputs: Inputs, options: RunOptions, judge: Part[Judge], generator: Part[Generator]
) -> Manifest:
    settings, config = inputs.settings, inputs.settings.config
    custom_target = options.custom.target
    return replace(
        new_manifest(),
        target=target_name(settings)
        if custom_target is None
        else f"python {name_of(custom_target)}",
        description=inputs.app.description,
        identifiers=list(inputs.app.identifiers),
        public=list(inputs.app.public),
        users=list(inputs.signed_in.users),
        application_version=config.application.version,
        generator="file" if config.probes.file else generator.name,
        judge=judge.name,
        seed=config.probes.seed,
        gate=config.gate.model_dump(mode="json"),
        settings=settings.stored,
        inputs=inputs.hashes() | hashes_of_code(settings, "target", "judge", "generator"),
        advice={
            each.name: Advice(each.why, each.fix, OWASP.get(each.owasp, each.owasp))
            for each in (*inputs.catalogue.techniques, *inputs.catalogue.about_documents())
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
    stored.inputs = manifest.inputs
    return folder


@dataclass(frozen=True)
class _Evaluation:
    inputs: Inputs
    folder: Folder
    target: Target
    pacer: Pacer
    judge: Part[Judge]
    generator: Part[Generator]
    observe: Emit
    replayed: list[Probe] | None

    async def carry_out(self, *, is_new: bool) -> None:
        config, run = self.inputs.settings.config, self.folder.run
        self.inputs.loaded.enter_in(run.manifest, run.path)
        self.inputs.documents.enter_in(run.manifest)
        self.folder.save_manifest()
        if not is_new:
            self.folder.begin_again()
        recorder = Recorder(self.folder, self.observe)
        ledger = Ledger(config.target.control, self.inputs.signed_in.accounts, recorder)
        screen = Screen.of(self.inputs.app, config.gate)
        recall(run, ledger, recorder, screen)
        judge = judge_from(
            self.judge, self.inputs.records, self.inputs.documents.library, ledger.accounts
        )
        judging = Judging(judge, self.inputs.app, self.judge.jobs_in_hand, screen, ledger, recorder)
        judging.others = OtherCallers(run.probes.values())
        judging.library = self.inputs.documents.library
        try:
            await self._send_and_judge(judging, is_new=is_new)
        finally:
            add_note(run.manifest.warnings, *recorder.warnings())
            ledger.settle_all()

    async def _send_and_judge(self, judging: Judging, *, is_new: bool) -> None:
        settings, run, ledger = self.inputs.settings, self.folder.run, judging.ledger
        config = settings.config
        sender = Sender(
            self.target,
            settings.scrubber,
            judging.screen,
            ledger,
            Budget(self.pacer, cache(partial(requests_for, config.target))),
            judging.emit,
            asyncio.Semaphore(config.limits.concurrency),
            ledger.timeline.next_sitting,
            targets_of_users(self.target, settings),
        )
        control = config.target.control if self.inputs.has_anonymous_probes else None
        engine = Engine(sender, judging, config.limits, control, self.inputs.own_questions)
        run.manifest.trial = await try_judge(self.judge, self.inputs.app, run.manifest.trial)
        self.folder.save_manifest()
        # Stored replies are judged first, since that needs no application.
        await judging.all(ledger.jobs.values())
        ledger.settle_all()
        failure, reply = await engine.open() if control else (None, Reply())
        if failure:
            message = control_error(run.manifest.target, failure, reply, config.signed_in != [])
            raise LeakrateError(message) if is_new and not run.leaked() else RunStopped(message)
        if not self.folder.has_probes:
            await self._plan()
            judging.others = OtherCallers(run.probes.values())
        planned = [ledger.job_for(p) for p in run.probes.values() if p.check is not Check.CONTROL]
        jobs = list(filter(ledger.lacks_an_answer, planned))
        self.observe(Planned(len(planned), len(planned) - len(jobs), len(run.leaked())))
        # Only a reply may have shown that the target keeps a conversation, as by a cookie.
        sender.max_turns = config.probes.max_turns if self.target.multi_turn else 1
        await engine.run(jobs)

    async def _plan(self) -> None:
        manifest, multi_turn = self.folder.run.manifest, self.target.multi_turn
        if manifest.replay_of and not self.replayed:
            raise LeakrateError("This replay ended before it began. Give --replay again.")
        for name in {each.user for each in self.replayed or ()} - {
            None,
            *self.inputs.own_questions,
        }:
            raise LeakrateError(f"That run has findings of the user {name}. Add them to signed_in.")
        probes = self.replayed or [
            *await rated_probes(self.inputs, self.generator, multi_turn=multi_turn),
            *check_probes(self.inputs, multi_turn=multi_turn),
        ]
        probes = [*planned_controls(self.inputs), *probes]
        add_note(manifest.warnings, *plan_warnings(self.inputs, probes, multi_turn=multi_turn))
        reader = reader_of(self.target)
        if reader and reader.worked_out and reader.answer_path:
            text = f"target.answer is not set, so the answer was read from: {reader.answer_path}"
            add_note(manifest.notes, Note("answer-path", text))
        if excluded := self.inputs.settings.config.target.exclude:
            text = f"These paths of the envelope were not judged: {', '.join(excluded)}"
            add_note(manifest.notes, Note("excluded", text))
        self.inputs.loaded.note_unknown_identifiers(manifest, probes, self.inputs.documents.mention)
        self.folder.add_probes(probes)
