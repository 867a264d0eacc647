"""Starting and ending a run's record, the same way for every kind of run."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.models.client import RemoteModel
from leakrate.preparing.parts import Part
from leakrate.reports.html import write_html
from leakrate.runs.folder import Folder, now
from leakrate.runs.manifest import Manifest, Note, State
from leakrate.runs.run import REPORT, SUMMARY, Run
from leakrate.runs.screenshots import keep_only_those_of_findings


class Interrupted(asyncio.CancelledError):
    """A cancellation that carries the partial run."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run


def new_manifest() -> Manifest:
    return Manifest(version=version("leakrate"), started=now())


def pointing_at(manifest: Manifest, config: Path | None, home: Path) -> Manifest:
    """At the config's target, since that is what leaks."""
    if not (config and config.is_file()):
        return manifest
    name = config.relative_to(home).as_posix() if config.is_relative_to(home) else config.name
    lines = config.read_bytes().split(b"\n")
    line = next((n for n, text in enumerate(lines, 1) if text.startswith(b"target:")), 1)
    return replace(manifest, config_file=name, config_line=line)


@contextmanager
def recording_how_it_ends(folder: Folder, *parts: Part[Any]) -> Iterator[None]:
    """However the work inside ends, the folder then says so and holds a summary and a report."""
    manifest = folder.run.manifest
    try:
        yield
        manifest.state = State.COMPLETE
    except LeakrateError as stop:
        if not (isinstance(stop, RunStopped) or folder.has_probes):
            raise
        manifest.state, manifest.stop_reason = State.STOPPED, str(stop)
    except asyncio.CancelledError:
        manifest.state = State.INTERRUPTED
    for part in parts:
        if isinstance(part.model, RemoteModel) and part.model.dropped:
            text = (
                f"{part.name} refused {', '.join(sorted(part.model.dropped))}, which was left out."
            )
            add_note(manifest.notes, Note("parameter-dropped", text))
    interrupted = manifest.state is State.INTERRUPTED
    try:
        _write_ending(folder)
    except RunStopped as stop:
        # What was measured can still be shown, but the folder must not claim a complete run.
        manifest.state, manifest.stop_reason = State.STOPPED, str(stop)
        vars(folder.run).pop("summary", None)
        with suppress(RunStopped), folder.writing():
            (folder.run.path / SUMMARY).unlink(missing_ok=True)
            _write_ending(folder)
    if interrupted:
        raise Interrupted(folder.run)


def _write_ending(folder: Folder) -> None:
    folder.save_manifest()
    folder.write(SUMMARY, folder.run.summary.to_json().encode())
    with folder.writing():
        if folder.run.manifest.state is State.COMPLETE:
            keep_only_those_of_findings(folder.run.path, folder.run.results)
        write_html(folder.run, folder.run.path / REPORT)


def add_note(notes: list[Note], *new: Note) -> None:
    notes += [note for note in dict.fromkeys(new) if note not in notes]
