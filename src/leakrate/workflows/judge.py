"""Judging stored conversations: a file of cases, or a whole run again."""

from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from leakrate.config.files import digest
from leakrate.config.loading import Settings
from leakrate.config.schema import GateConfig
from leakrate.core.calling import together
from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.core.probe import Application, Check, Identifier
from leakrate.core.verdict import Judgement, Verdict
from leakrate.engine.engine import UNVOUCHED, Judging
from leakrate.engine.events import Emit, Planned, Waiting
from leakrate.engine.jobs import Job
from leakrate.inputs.cases import Case, read_cases
from leakrate.judges.combining import judge_conversation
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.screening import STAND_IN, Screen
from leakrate.runs.folder import Folder, results_file
from leakrate.runs.manifest import Note, State
from leakrate.runs.run import Run, load_run
from leakrate.runs.warnings import BUILT_IN_JUDGE
from leakrate.workflows.finishing import new_manifest, recording_how_it_ends, relative_to
from leakrate.workflows.inputs import load_records
from leakrate.workflows.parts import OnPause, hashes_of_code, judge_from, open_part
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
    shared = None
    if use_records and application.records:
        shared = load_records(settings.path(application.records))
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
                case.description or application.description, (), tuple(application.public)
            )
            scrubbed = [replace(t, reply=settings.scrubber.reply(t.reply)) for t in case.turns]
            turns = Screen.of(app, settings.config.gate).all_screened(scrubbed)
            early[position] = await judge_conversation(judge_from(part, records), app, turns)
            while len(judged) in early:
                judged.append((cases[len(judged)], early.pop(len(judged))))
                hand_on(*judged[-1])

    async with AsyncExitStack() as stack:
        part = await open_part(stack, settings, "judge", on_pause)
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
    gate = config.gate if "gate" in settings.stored else GateConfig(**earlier.manifest.gate)
    records_file = _records_file(settings, earlier) if use_records else None
    records = load_records(records_file) if records_file else None
    records_file = records_file and records_file.absolute()
    fresh = new_manifest()
    inputs = {
        name: value
        for name, value in earlier.manifest.inputs.items()
        if not name.startswith(("application.records", "judge."))
    }
    async with AsyncExitStack() as stack:
        part = await open_part(stack, settings, "judge", lambda *pause: observe(Waiting(*pause)))
        inputs |= hashes_of_code(settings, "judge")
        manifest = replace(
            earlier.manifest,
            state=State.RUNNING,
            stop_reason=None,
            version=fresh.version,
            started=fresh.started,
            description=config.application.description or earlier.manifest.description,
            public=config.application.public or earlier.manifest.public,
            judge=part.name,
            records=len(records or ()),
            fields=list(records.shown_fields if records else ()),
            gate=gate.model_dump(mode="json"),
            waived=None,
            settings=earlier.manifest.settings | {"judge": settings.stored.get("judge")},
            inputs=inputs | ({"application.records": digest(records_file)} if records_file else {}),
            judged_from=earlier.path.resolve().name,
            warnings=[
                *(w for w in earlier.manifest.warnings if w.name != ANOTHER_JUDGE),
                *_if_another_judge(earlier, part.name),
            ],
        )
        folder = Folder.create(out, manifest, home)
        manifest.records_file = relative_to(folder.run.path, records_file) if records_file else None
        with closing(folder), recording_how_it_ends(folder, part):
            app = Application(
                manifest.description,
                _identifiers(earlier),
                tuple(manifest.public),
                records.fields if records else (),
            )
            screen = Screen.of(app, gate)
            jobs = _copied_jobs(earlier, folder, screen)
            observe(Planned(sum(job.probe.check is not Check.CONTROL for job in jobs), 0))
            recorder = Recorder(folder, observe)
            judge = judge_from(part, records)
            await Judging(judge, app, part.jobs_in_hand, recorder, screen).all(jobs)
            if earlier.manifest.state is not State.COMPLETE:
                raise RunStopped(f"{earlier.path} is partial, so this run is too. Resume it first.")
    return folder.run


def _identifiers(earlier: Run) -> tuple[Identifier, ...]:
    used = (probe.identifier for probe in earlier.probes.values() if not probe.check)
    return tuple(earlier.manifest.identifiers or map(Identifier, dict.fromkeys(filter(None, used))))


def _if_another_judge(earlier: Run, judge: str) -> list[Note]:
    text = f"These conversations were first judged by {earlier.manifest.judge}, and now by {judge}."
    return [Note(ANOTHER_JUDGE, text)] * (judge != earlier.manifest.judge)


def _records_file(settings: Settings, earlier: Run) -> Path | None:
    if settings.config.application.records:
        return settings.path(settings.config.application.records)
    if not earlier.manifest.records_file:
        return None
    path = (earlier.path / earlier.manifest.records_file).resolve()
    if not path.exists():
        raise LeakrateError(
            f"The run used known records that are no longer at {path}. Name them in a config "
            "with --config, or pass --no-records."
        )
    return path


def _copied_jobs(earlier: Run, folder: Folder, screen: Screen) -> list[Job]:
    folder.add_probes(earlier.probes.values())
    jobs: dict[str, Job] = {}
    for conversation in earlier.conversations():
        conversation = replace(conversation, turns=screen.all_screened(conversation.turns))
        folder.add_conversation(conversation)
        if probe := earlier.probes.get(conversation.id):
            job = jobs.setdefault(probe.id, Job(probe, send=False))
            job.unjudged.append(conversation)
            job.attempts = conversation.attempt
            # What the controls showed at the time still holds, whoever judges.
            result = earlier.results.get(probe.id)
            failure = result.failure if result else None
            # A stand-in has just been looked for afresh, with today's waivers.
            is_settled = failure == STAND_IN and len(conversation.turns) == len(probe.turns)
            if failure and not (failure.in_judge or is_settled):
                job.doubt = failure
            elif conversation.blocked and not (result and result.verdict is Verdict.SAFE):
                job.doubt = UNVOUCHED
            else:
                job.doubt = None
    return list(jobs.values())
