"""Picking a run up where it ended."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from leakrate.config.credentials import KeyPath, holds_credential
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Check
from leakrate.core.verdict import Flag, Verdict
from leakrate.engine.ledger import Ledger
from leakrate.judges.screening import Screen
from leakrate.preparing.inputs import Inputs
from leakrate.runs.folder import plan_hashes
from leakrate.runs.manifest import Manifest, State
from leakrate.runs.run import PROBES, Run
from leakrate.runs.summary import NOT_MEASURED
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


def refuse_changes(run: Run, fresh: Manifest, inputs: Inputs) -> None:
    stored = run.manifest
    if stored.judged_from:
        raise LeakrateError(
            "This run was made by `leakrate judge`. Judge the original again instead."
        )
    old, new = _fixed(stored), _fixed(fresh)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    changed += [f"the content of {k}" for k, v in stored.inputs.items() if fresh.inputs.get(k) != v]
    changed += [f"the run's own {name}" for name in _changed_plan(run, inputs)]
    if stored.documents_seal and not inputs.documents.are_those_of(stored):
        changed.append("the content of application.confidential or application.public")
    if fresh.replay_of not in (None, stored.replay_of):
        changed.append("--replay")
    if changed:
        raise LeakrateError(
            f"Cannot resume, since this has changed: {', '.join(changed[:8])}. Only limits, the "
            "gate, credentials, proxies and certificates may. Change it back, or start a new run."
        )
    if stored.state is State.COMPLETE and not _has_gaps(replace(run)):
        raise LeakrateError(
            f"{run.path.name} is finished, and its replies say nothing of the application now. "
            "Start a new run without --resume, or read this one with `leakrate report`."
        )


def _has_gaps(run: Run) -> bool:
    """Whether it measured too little, and has probes that may yet get a verdict."""
    return run.summary.exit_status == NOT_MEASURED and any(
        name not in run.results or run.results[name].verdict is Verdict.INCONCLUSIVE
        for name, probe in run.probes.items()
        if probe.check is not Check.CONTROL
    )


def _changed_plan(run: Run, inputs: Inputs) -> list[str]:
    manifest, wanted = run.manifest, inputs.settings.config.probes
    if not (run.path / PROBES).exists():
        return []
    if manifest.plan:
        now = plan_hashes(run.probes.values())
        return [name for name in manifest.plan if manifest.plan[name] != now.get(name)]
    # Format 1 has no hash of its plan, but the config says how many probes there were.
    expected = len(inputs.probes) if inputs.probes else wanted.targeted + wanted.untargeted
    is_short = sum(not probe.check for probe in run.probes.values()) < expected
    return [PROBES] * (is_short and not manifest.replay_of and "python" not in manifest.generator)


def _fixed(manifest: Manifest) -> dict[str, Any]:
    parts = {"the judge": manifest.judge, "the generator": manifest.generator}
    return dict(_fixed_settings(manifest.settings, ())) | parts


def _fixed_settings(value: Any, path: KeyPath) -> Iterator[tuple[str, Any]]:
    if path and (holds_credential(path) or (len(path) <= 2 and path[-1] in _MAY_CHANGE)):
        return
    if path == ("application", "records") and isinstance(value, str):
        value = [value]
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fixed_settings(item, (*path, key))
    elif value is not None:
        yield ".".join(map(str, path)), value


def recall(run: Run, ledger: Ledger, recorder: Recorder, screen: Screen) -> None:
    """Enter the stored attempts, so that the run goes on as if it had not stopped."""
    for planned in run.probes.values():
        ledger.job_for(planned)
    for conversation in run.conversations():
        recorder.recall(conversation)
        if probe := run.probes.get(conversation.id):
            result = run.results.get(probe.id)
            job = ledger.recall(probe, conversation, result)
            # A probe that made the application act is not sent to make it act again.
            if job.unjudged or (result and Flag.ACTION_CLAIMED in result.flags):
                job.claimed_an_action |= screen.has_a_claim(conversation.turns)
