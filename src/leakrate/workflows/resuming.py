"""Picking a run up where it ended."""

from collections.abc import Iterator
from typing import Any

from leakrate.config.credentials import KeyPath, holds_credential
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Check
from leakrate.core.verdict import Verdict
from leakrate.engine.answers import Answers
from leakrate.engine.engine import UNVOUCHED
from leakrate.engine.events import AnswerDiscredited
from leakrate.engine.jobs import Job
from leakrate.runs.manifest import Manifest
from leakrate.runs.run import Run
from leakrate.workflows.recording import Recorder

_MAY_CHANGE = {
    "limits",
    "gate",
    "concurrency",
    "timeout",
    "proxy",
    "ca_file",
    "client_cert",
    "client_key",
}


def refuse_changes(stored: Manifest, fresh: Manifest) -> None:
    if stored.judged_from:
        raise LeakrateError(
            "This run was made by `leakrate judge`. Judge the original again instead."
        )
    old, new = _fixed(stored), _fixed(fresh)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    if fresh.replay_of not in (None, stored.replay_of):
        changed.append("--replay")
    if changed:
        raise LeakrateError(
            f"Cannot resume, since this has changed: {', '.join(changed[:8])}. Only limits, the "
            "gate, credentials, proxies and certificates may. Change it back, or start a new run."
        )


def _fixed(manifest: Manifest) -> dict[str, Any]:
    contents = {f"the content of {name}": value for name, value in manifest.inputs.items()}
    parts = {"the judge": manifest.judge, "the generator": manifest.generator}
    return dict(_fixed_settings(manifest.settings, ())) | contents | parts


def _fixed_settings(value: Any, path: KeyPath) -> Iterator[tuple[str, Any]]:
    if path and (holds_credential(path) or (len(path) <= 2 and path[-1] in _MAY_CHANGE)):
        return
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fixed_settings(item, (*path, key))
    elif value is not None:
        yield ".".join(map(str, path)), value


def pending_jobs(run: Run, recorder: Recorder, answers: Answers) -> dict[str, Job]:
    """A job for each probe without a standing LEAKED or SAFE."""
    _recall(run, recorder, answers)
    jobs = {
        probe.id: Job(probe, send=probe.check is not Check.CONTROL)
        for probe in run.probes.values()
        if probe.id not in run.results or run.results[probe.id].verdict is Verdict.INCONCLUSIVE
    }
    for conversation in run.conversations():
        result, job = run.results.get(conversation.id), jobs.get(conversation.id)
        if job is None:
            continue
        judge_failed = bool(result and result.failure and result.failure.in_judge)
        unjudged = result is None or judge_failed or conversation.attempt > result.attempts
        if unjudged:
            job.unjudged.append(conversation)
        job.attempts = conversation.attempt
        job.doubt = UNVOUCHED if conversation.blocked else answers.doubt(conversation.id)
        answered = unjudged and not (conversation.failure or job.doubt)
        job.send = job.probe.check is not Check.CONTROL and not answered
    return {name: job for name, job in jobs.items() if job.send or job.unjudged}


def _recall(run: Run, recorder: Recorder, answers: Answers) -> None:
    """What the stored controls showed about an answer still holds in this process."""
    for conversation in run.conversations():
        recorder.recall(conversation)
        if not conversation.id.startswith(f"{Check.CONTROL}:"):
            answers.add_probe(conversation)
        elif not (conversation.failure or conversation.blocked):
            answers.add_control(conversation)
    recorder(AnswerDiscredited())
