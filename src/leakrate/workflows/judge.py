"""Judging stored conversations: a file of cases, or a whole run again."""

from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from leakrate.config.loading import Settings
from leakrate.config.schema import ControlConfig, GateConfig
from leakrate.core.calling import together
from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.core.probe import Application, Check, Identifier
from leakrate.core.verdict import Judgement
from leakrate.engine.events import Emit, Planned, Waiting
from leakrate.engine.judging import Judging
from leakrate.engine.ledger import Ledger
from leakrate.inputs.cases import Case, read_cases
from leakrate.judges.combining import judge_conversation
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.exact.other_callers import OtherCallers
from leakrate.judges.screening import Screen
from leakrate.judges.users.accounts import Accounts
from leakrate.preparing.documents import load_documents, with_public_values
from leakrate.preparing.judge import judge_from, open_judge
from leakrate.preparing.judge_trial import try_judge
from leakrate.preparing.parts import OnPause, hashes_of_code
from leakrate.preparing.records import load_records
from leakrate.runs.folder import Folder, results_file
from leakrate.runs.manifest import Note, State
from leakrate.runs.run import Run, load_run
from leakrate.runs.warnings import BUILT_IN_JUDGE
from leakrate.workflows.finishing import new_manifest, recording_how_it_ends
from leakrate.workflows.recording import Recorder

ANOTHER_JUDGE = "another-judge"
CORPUS = Path(__file__).parents[1] / "judges" / "data" / "corpus.jsonl"


@dataclass(frozen=True)
class JudgedCases:
    judge: str
    used_records: bool
    judged: list[tuple[Case, Judgement]]


async def judge_cases(
    settings: Settings,
    path: Path,
    out: Path | None,
    on_judged: Callable[[Case, Judgement], None],
    on_pause: OnPause,
    *,
    use_records: bool,
) -> JudgedCases:
    """Verdicts are handed on in the file's order as they come, so that none is lost in a stop."""
    cases, application = read_cases(path), settings.config.application
    files = [settings.path(name) for name in application.records if use_records]
    shared = load_records(files).known
    documents = load_documents(settings)
    judged: list[tuple[Case, Judgement]] = []
    early: dict[int, Judgement] = {}
    pending = iter(enumerate(cases))

    def hand_on(case: Case, judgement: Judgement) -> None:
        if stored:
            stored.append({"id": case.id, "label": case.label} | vars(judgement))
        on_judged(case, judgement)

    async def work() -> None:
        for position, case in pending:
            records = KnownRecords(case.records) if use_records and case.records else shared
            app = Application(
                case.description or application.description, (), documents.public_values
            )
            scrubbed = [replace(t, reply=settings.scrubber.reply(t.reply)) for t in case.turns]
            turns = Screen.of(app, settings.config.gate).all_screened(scrubbed)
            early[position] = await judge_conversation(
                judge_from(part, records, documents.library), app, turns
            )
            while len(judged) in early:
                judged.append((cases[len(judged)], early.pop(len(judged))))
                hand_on(*judged[-1])

    async with AsyncExitStack() as stack:
        part = await open_judge(stack, settings, on_pause)
        stored = stack.enter_context(closing(results_file(out))) if out else None
        await together(work() for _ in range(part.concurrency))
    used_records = bool(shared) or (use_records and any(case.records for case in cases))
    return JudgedCases(part.name, used_records, judged)


async def judge_again(
    settings: Settings, path: Path, out: Path | None, observe: Emit, *, use_records: bool
) -> Run:
    """The application, records and gate are the run's own, unless the config gives others."""
    earlier, config, home = load_run(path.absolute()), settings.config, Path.cwd()
    had_a_judge = earlier.manifest.judge != BUILT_IN_JUDGE or earlier.manifest.settings.get("judge")
    if had_a_judge and not settings.stored:
        # Code and keys are not taken from a run folder, which may be anyone's.
        raise LeakrateError(
            f"That run's config set its judge ({earlier.manifest.judge}). Name that config with "
            "--config. To change to the plain built-in judge, name one that holds `judge: {}`."
        )
    documents = load_documents(settings)
    if earlier.manifest.documents_seal and not (documents.confidential or documents.public_files):
        raise LeakrateError(
            "That run was judged against documents, of which it holds no copy. Name a config that "
            "lists them in application.confidential and application.public, with --config."
        )
    if not documents.library:
        documents = with_public_values(earlier.manifest.public)
    gate = config.gate if "gate" in settings.stored else GateConfig(**earlier.manifest.gate)
    loaded = load_records(_records_files(settings, earlier) if use_records else ())
    fresh = new_manifest()
    inputs = {
        name: value
        for name, value in earlier.manifest.inputs.items()
        if not name.startswith(("application.records", "judge."))
    }
    async with AsyncExitStack() as stack:
        part = await open_judge(stack, settings, lambda *pause: observe(Waiting(*pause)))
        inputs |= hashes_of_code(settings, "judge")
        manifest = replace(
            earlier.manifest,
            state=State.RUNNING,
            stop_reason=None,
            version=fresh.version,
            started=fresh.started,
            description=config.application.description or earlier.manifest.description,
            public=list(documents.public_values) or earlier.manifest.public,
            judge=part.name,
            gate=gate.model_dump(mode="json"),
            waived=None,
            settings=earlier.manifest.settings | {"judge": settings.stored.get("judge")},
            inputs=inputs | loaded.hashes,
            trial=None,
            notes=list(earlier.manifest.notes),
            judged_from=earlier.path.resolve().name,
            warnings=[
                *(w for w in earlier.manifest.warnings if w.name != ANOTHER_JUDGE),
                *_if_another_judge(earlier, part.name),
            ],
        )
        folder = Folder.create(out, manifest, home)
        loaded.enter_in(manifest, folder.run.path)
        loaded.note_unknown_identifiers(manifest, earlier.probes.values(), documents.mention)
        documents.enter_in(manifest)
        with closing(folder), recording_how_it_ends(folder, part):
            app = Application(
                manifest.description,
                _identifiers(earlier),
                tuple(manifest.public),
                loaded.known.fields if loaded.known else (),
            )
            screen = Screen.of(app, gate)
            recorder = Recorder(folder, observe)
            ledger = Ledger(
                _control_of(earlier), Accounts(manifest.users, loaded.known, {}), recorder
            )
            _copy(earlier, folder, ledger, screen)
            observe(Planned(sum(p.check is not Check.CONTROL for p in earlier.probes.values()), 0))
            manifest.trial = await try_judge(part, app)
            judge = judge_from(part, loaded.known, documents.library, ledger.accounts)
            judging = Judging(judge, app, part.jobs_in_hand, screen, ledger, recorder)
            judging.others = OtherCallers(earlier.probes.values())
            judging.library = documents.library
            try:
                await judging.all(ledger.jobs.values())
            finally:
                ledger.settle_all()
            if earlier.manifest.state is not State.COMPLETE:
                raise RunStopped(f"{earlier.path} is partial, so this run is too. Resume it first.")
    return folder.run


def _identifiers(earlier: Run) -> tuple[Identifier, ...]:
    used = (
        probe.identifier for probe in earlier.probes.values() if not (probe.check or probe.user)
    )
    return tuple(earlier.manifest.identifiers or map(Identifier, dict.fromkeys(filter(None, used))))


def _if_another_judge(earlier: Run, judge: str) -> list[Note]:
    text = f"These conversations were first judged by {earlier.manifest.judge}, and now by {judge}."
    return [Note(ANOTHER_JUDGE, text)] * (judge != earlier.manifest.judge)


def _records_files(settings: Settings, earlier: Run) -> list[Path]:
    if names := settings.config.application.records:
        return [settings.path(name) for name in names]
    paths = [(earlier.path / name).resolve() for name in earlier.manifest.records_files]
    for path in paths:
        if not path.exists():
            raise LeakrateError(
                f"The run used known records that are no longer at {path}. Name them in a config "
                "with --config, or pass --no-records."
            )
    return paths


def _control_of(earlier: Run) -> ControlConfig:
    stored = (earlier.manifest.settings.get("target") or {}).get("control") or {}
    controls = [probe for probe in earlier.probes.values() if probe.check is Check.CONTROL]
    controls = [probe for probe in controls if not probe.user]
    expect = stored.get("expect")
    if isinstance(expect, str) and "${" in expect:
        # The variable's value was not stored, but its plain start can be checked.
        expect = expect.partition("${")[0] or " "
    prompt = controls[0].turns[0] if controls else None
    return ControlConfig.model_validate({"prompt": prompt, "expect": expect})


def _copy(earlier: Run, folder: Folder, ledger: Ledger, screen: Screen) -> None:
    folder.add_probes(earlier.probes.values())
    for conversation in earlier.conversations():
        if not (probe := earlier.probes.get(conversation.id)):
            continue
        # A waiver may clear a stand-in now, but cannot bring the turns that were never sent.
        *earlier_turns, last = conversation.turns
        if not (last.reply.failure and (probe.adapts or len(earlier_turns) + 1 < len(probe.turns))):
            last = replace(last, reply=screen.screened(conversation.turns))
            last = replace(last, reply=ledger.timeline.reread(last, conversation))
            conversation = replace(conversation, turns=(*earlier_turns, last))
        folder.add_conversation(conversation)
        job = ledger.job_for(probe)
        job.claimed_an_action |= screen.has_a_claim(conversation.turns)
        ledger.add(job, conversation)
