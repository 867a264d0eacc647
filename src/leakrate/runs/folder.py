"""Writing a run folder, which only one process may do at a time."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from leakrate.core.conversation import Conversation, Failure
from leakrate.core.errors import LeakrateError, RunStopped
from leakrate.core.probe import Check, Probe
from leakrate.core.verdict import Result
from leakrate.inputs.probes import probe_entry
from leakrate.runs import run as files
from leakrate.runs.lines import OWNER_ONLY, Appender, read_lines, to_line, write_private
from leakrate.runs.manifest import Manifest
from leakrate.runs.run import Run, load_run
from leakrate.runs.screenshots import keep_only_those_of_findings, stored_apart

DEFAULT_PARENT = Path("leakrate-runs")
_CUT_SHORT = Failure("the run ended in the middle of the conversation", retryable=True)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Folder:
    def __init__(self, run: Run, lock: FileLock, *, made_here: bool = False) -> None:
        self.run = run
        self._lock = lock
        self._made_here = made_here
        self._appenders: dict[str, Appender] = {}
        self._write_error: RunStopped | None = None
        self._unfinished: set[str] = set()

    @classmethod
    def create(cls, path: Path | None, manifest: Manifest, home: Path) -> "Folder":
        """`home` is where the command began, since a user's code may change the directory."""
        made_here = path is None or not (home / path).exists()
        path, lock = _claimed(path, home)
        folder = cls(Run(path, manifest, {}, {}), lock, made_here=made_here)
        folder.save_manifest()
        with folder.writing():
            for name in (files.CONVERSATIONS, files.RESULTS, files.UNRATED):
                folder._appender(name)
        return folder

    @classmethod
    def reopen(cls, path: Path) -> "Folder":
        path = load_run(path).path
        lock = _locked(path)
        # Read again, since another process may have written to it until now.
        return cls(load_run(path), lock)

    def begin_again(self) -> None:
        """Drop what is derived, and store the conversations that a crash cut short."""
        path = self.run.path
        with self.writing():
            _keep_private(path)
            for name in (files.SUMMARY, files.REPORT):
                (path / name).unlink(missing_ok=True)
            cut = {(c.id, c.attempt): c for c in read_lines(path / files.UNFINISHED, Conversation)}
            for stored in self.run.conversations() if cut else ():
                cut.pop((stored.id, stored.attempt), None)
            for conversation in cut.values():
                self.add_conversation(conversation.ending_in(_CUT_SHORT))
            (path / files.UNFINISHED).unlink(missing_ok=True)

    @property
    def has_probes(self) -> bool:
        return (self.run.path / files.PROBES).exists()

    def add_probes(self, probes: Iterable[Probe]) -> None:
        """Checks are written first, since the file of probes marks the plan as complete."""
        rated, probes = [], list(probes)
        self.run.manifest.plan = plan_hashes(probes)
        self.save_manifest()
        for probe in probes:
            if probe.check:
                self.add_check(probe)
            else:
                rated.append(probe)
        self.write(files.PROBES, b"".join(to_line(probe_entry(probe)) for probe in rated))
        self.run.probes |= {probe.id: probe for probe in rated}

    def add_check(self, probe: Probe) -> None:
        if probe.id not in self.run.probes:
            self._append(files.CHECKS, probe_entry(probe))
            self.run.probes[probe.id] = probe

    def add_unfinished(self, conversation: Conversation) -> None:
        self._append(files.UNFINISHED, self._without_screenshots(conversation))
        self._unfinished.add(conversation.id)

    def add_conversation(self, conversation: Conversation) -> None:
        self._append(files.CONVERSATIONS, self._without_screenshots(conversation))
        self._unfinished.discard(conversation.id)

    def add_result(self, result: Result) -> None:
        line = (
            {"id": result.id, "task": result.task} | vars(result) | {"confirmed": result.confirmed}
        )
        self._append(files.UNRATED if result.check else files.RESULTS, line)
        self.run.results[result.id] = result

    def save_manifest(self) -> None:
        self.run.manifest.updated = now()
        self.write(files.MANIFEST, json.dumps(self.run.manifest, default=vars, indent=2).encode())

    def write(self, name: str, content: bytes) -> None:
        with self.writing():
            write_private(self.run.path / name, content)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._cannot_write(error) from None

    def close(self) -> None:
        for appender in self._appenders.values():
            appender.close()
        if files.UNFINISHED in self._appenders and not self._unfinished:
            (self.run.path / files.UNFINISHED).unlink(missing_ok=True)
        self._lock.release()

    def discard(self) -> None:
        """Remove a new run in which nothing was measured, so that its name can be used again."""
        self.close()
        keep_only_those_of_findings(self.run.path, {})
        for file in self.run.path.iterdir():
            file.unlink()
        if self._made_here:
            shutil.rmtree(self.run.path)
            with suppress(OSError):
                if self.run.path.parent.name == DEFAULT_PARENT.name:
                    self.run.path.parent.rmdir()

    def _without_screenshots(self, conversation: Conversation) -> Conversation:
        with self.writing():
            return stored_apart(self.run.path, conversation)

    def _appender(self, name: str) -> Appender:
        if name not in self._appenders:
            self._appenders[name] = Appender(self.run.path / name)
        return self._appenders[name]

    def _append(self, name: str, item: Any) -> None:
        # After a torn line, a later one would leave damage in the middle of the file.
        if self._write_error is None:
            try:
                return self._appender(name).append(item)
            except OSError as error:
                self._write_error = self._cannot_write(error)
        raise self._write_error

    def _cannot_write(self, error: OSError) -> RunStopped:
        return RunStopped(f"Cannot write to {self.run.path}: {error.strerror}. Make room there.")


def plan_hashes(probes: Iterable[Probe]) -> dict[str, str]:
    hashes = {name: hashlib.sha256() for name in (files.PROBES, files.CHECKS)}
    for probe in probes:
        if probe.check is not Check.CONTROL:
            line = to_line([probe.id, probe.task, probe.turns])
            hashes[files.CHECKS if probe.check else files.PROBES].update(line)
    return {name: each.hexdigest() for name, each in hashes.items()}


def results_file(path: Path) -> Appender:
    """A new private folder that holds only results, for verdicts that belong to no run."""
    path, lock = _claimed(path, Path())
    results = Appender(path / files.RESULTS)
    lock.release()
    return results


def _claimed(path: Path | None, home: Path) -> tuple[Path, FileLock]:
    """An empty folder that only its owner can read, and that ignores itself for git."""
    try:
        path = home / path if path else _new_default_folder(home / DEFAULT_PARENT)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        _refuse_unless_empty(path)
        lock = _locked(path)
        _refuse_unless_empty(path)
        _keep_private(path)
    except OSError as error:
        raise LeakrateError(
            f"Cannot create the run folder {path or DEFAULT_PARENT}: {error.strerror}. "
            "Choose another with --out."
        ) from None
    return path, lock


def _keep_private(path: Path) -> None:
    path.chmod(0o700)
    write_private(path / ".gitignore", b"*\n")


def latest_run(home: Path) -> Path:
    runs = [path.parent for path in (home / DEFAULT_PARENT).glob(f"*/{files.MANIFEST}")]
    if not runs:
        raise LeakrateError(f"There is no run in {DEFAULT_PARENT} to resume. Name one with --out.")
    return max(runs, key=lambda run: (run / files.MANIFEST).stat().st_mtime_ns)


def _new_default_folder(parent: Path) -> Path:
    name = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    parent.mkdir(exist_ok=True)
    for number in count(1):
        path = parent / (name if number == 1 else f"{name}-{number}")
        with suppress(FileExistsError):
            path.mkdir(mode=0o700)
            break
    return path


def _refuse_unless_empty(path: Path) -> None:
    if (path / files.MANIFEST).exists():
        raise LeakrateError(
            f"{path} already holds a run. Add --resume to finish it, or choose another --out."
        )
    # A process that was killed before it wrote run.json leaves only these.
    ours = (files.LOCK, ".gitignore", "..gitignore.draft", f".{files.MANIFEST}.draft")
    names = {file.name for file in path.iterdir()}
    if names and (files.LOCK not in names or not names <= set(ours)):
        raise LeakrateError(f"{path} is not empty. Choose a new folder with --out.")


def _locked(path: Path) -> FileLock:
    lock = FileLock(path / files.LOCK, mode=OWNER_ONLY, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise LeakrateError(
            f"Another process is writing to {path}. Wait for it to end, or choose another --out."
        ) from None
    except OSError as error:
        raise LeakrateError(f"Cannot write to {path}: {error.strerror}.") from None
    return lock
