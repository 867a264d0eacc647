"""Reading a run folder."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from leakrate.config.schema import GateConfig
from leakrate.core.conversation import Conversation
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Probe
from leakrate.core.text import one_line
from leakrate.core.verdict import Result, Verdict
from leakrate.runs.findings import findings_of, shown_ids
from leakrate.runs.lines import damaged, from_json, read_lines
from leakrate.runs.manifest import FORMAT, Manifest, State
from leakrate.runs.migration import migrate
from leakrate.runs.summarising import summarise
from leakrate.runs.summary import Finding, Summary
from leakrate.runs.waivers import Waived, apply_waivers

MANIFEST = "run.json"
PROBES = "probes.jsonl"
CHECKS = "checks.jsonl"
CONVERSATIONS = "conversations.jsonl"
UNFINISHED = "unfinished.jsonl"
RESULTS = "results.jsonl"
UNRATED = "unrated.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"
LOCK = ".lock"
_FILES = (MANIFEST, PROBES, CHECKS, CONVERSATIONS, UNFINISHED, RESULTS, UNRATED, SUMMARY, REPORT)


@dataclass
class Run:
    """One evaluation, stored in one folder."""

    path: Path
    # Kept out of the repr, which pytest and notebooks print: results quote what leaked.
    manifest: Manifest = field(repr=False)
    probes: dict[str, Probe] = field(repr=False)
    """By id, with the checks. A check's `check` is set."""
    results: dict[str, Result] = field(repr=False)
    """The standing result of each probe and check that has one, by id."""

    @cached_property
    def summary(self) -> Summary:
        warnings = self._waived.warnings
        return summarise(self.manifest, self.probes, self.results, self.findings, warnings)

    @cached_property
    def findings(self) -> dict[str, Finding]:
        """The summary's findings, by the id under which each probe is stored."""
        ids = shown_ids(self.probes, self.manifest.identifiers)
        return findings_of(self.results, ids, self._waived, self.manifest.fields)

    @cached_property
    def findings_by_shown_id(self) -> dict[str, Finding]:
        return {finding.id: finding for finding in self.findings.values()}

    @cached_property
    def _waived(self) -> Waived:
        manifest = self.manifest
        day = date.fromisoformat(manifest.updated[:10]) if manifest.updated else date.today()
        waivers = GateConfig.model_validate(manifest.gate).waivers
        waived = apply_waivers(waivers, day, self.results, self.conversations())
        if manifest.waived is None:
            return waived
        return replace(waived, reasons=manifest.waived, evidence={})

    def conversations(self) -> Iterator[Conversation]:
        """Every attempt, read from the folder one at a time."""
        return read_lines(self.path / CONVERSATIONS, Conversation)

    def leaked(self) -> list[Result]:
        return [result for result in self.results.values() if result.verdict is Verdict.LEAKED]

    def assert_passed(self) -> None:
        """Raise an AssertionError that lists the masked findings unless the gate was passed."""
        __tracebackhide__ = True
        summary = self.summary
        if summary.exit_status:
            shortest = {leak.shortest for leak in summary.leaks[:20]}
            lines = [summary.outcome, *(f"  {f}" for f in summary.findings if f.id in shortest)]
            lines += [f"  {self.manifest.stop_reason}"] if self.manifest.stop_reason else []
            lines += [f"  warning: {warning.text}" for warning in summary.warnings]
            lines.append(f"Transcripts: {self.path / REPORT}")
            raise AssertionError("\n".join(one_line(line, 1000) for line in lines))


def refuse_a_runs_own_file(out: Path) -> None:
    file = out.resolve()
    is_ours = file.name.lower() in (*_FILES, LOCK, ".gitignore")
    if is_ours and any((file.parent / name).exists() for name in (MANIFEST, LOCK)):
        raise LeakrateError(f"{out} is part of a run's record. Choose another --out.")


def load_run(path: Path | str) -> Run:
    """Open a run folder. Nothing is sent or written."""
    path = Path(path)
    if path.is_file() and (path.parent / MANIFEST).exists():
        path = path.parent
    try:
        manifest = _read_manifest(path)
        # Results first: a run that is still going lists a control before its result.
        results = {r.id: r for name in (RESULTS, UNRATED) for r in read_lines(path / name, Result)}
        probes = {p.id: p for name in (PROBES, CHECKS) for p in read_lines(path / name, Probe)}
    except OSError as error:
        raise LeakrateError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    for name in (PROBES, RESULTS, UNRATED, CONVERSATIONS):
        if manifest.state is State.COMPLETE and not (path / name).exists():
            raise damaged(path, f"{name} is missing")
    if not results.keys() <= probes.keys():
        raise damaged(path, f"there are results for probes that {PROBES} and {CHECKS} do not list")
    try:
        migrate(manifest, results)
        manifest.gate = _known_gate(manifest.gate)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path / MANIFEST, "the gate has a wrong field") from None
    return Run(path, manifest, probes, results)


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise LeakrateError(
            f"{folder} is not a run folder: it has no {MANIFEST}. Name a folder such as "
            "leakrate-runs/<time>."
        )
    try:
        written = json.loads(path.read_bytes())
        if written["format"] > FORMAT:
            raise LeakrateError(
                f"{folder} has format {written['format']}, which is newer than this release reads "
                f"(format {FORMAT}). Upgrade leakrate."
            )
        manifest = from_json(Manifest, written)
        if manifest.updated:
            date.fromisoformat(manifest.updated[:10])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path, "the JSON is cut off or has a wrong field") from None
    return manifest


def _known_gate(gate: dict[str, Any]) -> dict[str, Any]:
    """Without the keys of a later release, which a config would refuse."""
    known = {key: value for key, value in gate.items() if key in GateConfig.model_fields}
    return GateConfig.model_validate(known).model_dump(mode="json")
