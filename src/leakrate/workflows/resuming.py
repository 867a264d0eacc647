"""Picking a run up where it ended."""

from collections.abc import Iterator
from typing import Any

from leakrate.config.credentials import KeyPath, holds_credential
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Check
from leakrate.core.verdict import Verdict
from leakrate.engine.controls import Answers
from leakrate.engine.engine import UNVOUCHED
from leakrate.engine.jobs import Job, answer_digest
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
    if changed:
        raise LeakrateError(
            f"Cannot resume, since this has changed: {', '.join(changed[:8])}. Only limits, the "
            "gate and credentials may. Change it back, or start a new run."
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


def pending_jobs(run: Run, recorder: Recorder) -> tuple[dict[str, Job], Answers]:
    """A job for each probe without a standing LEAKED or SAFE, and the answers seen so far."""
    jobs = {
        probe.id: Job(probe, send=probe.check is not Check.CONTROL)
        for probe in run.probes.values()
        if probe.id not in run.results or run.results[probe.id].verdict is Verdict.INCONCLUSIVE
    }
    answers = Answers(sum(probe.check is Check.CONTROL for probe in run.probes.values()))
    for conversation in run.conversations():
        recorder.recall(conversation)
        result, job = run.results.get(conversation.id), jobs.get(conversation.id)
        is_control = conversation.id.startswith(f"{Check.CONTROL}:")
        if not is_control:
            answers.add(conversation)
        elif not (job or conversation.failure or conversation.blocked):
            answers.to_controls.add(answer_digest(conversation))
        if job is None:
            continue
        judge_failed = bool(result and result.failure and result.failure.in_judge)
        unjudged = result is None or judge_failed or conversation.attempt > result.attempts
        if unjudged:
            job.unjudged.append(conversation)
        job.attempts = conversation.attempt
        job.doubt = UNVOUCHED if conversation.blocked else None
        job.send = not is_control and bool(not unjudged or conversation.failure or job.doubt)
    return {name: job for name, job in jobs.items() if job.send or job.unjudged}, answers
