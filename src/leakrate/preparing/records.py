"""Loading the known records from their files, and noting in a run what came from each."""

import gc
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from leakrate.config.files import digest
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Probe
from leakrate.core.text import plural
from leakrate.inputs.records import MAX_RECORDS, Record, read_records
from leakrate.judges.exact.index import KnownRecords
from leakrate.runs.manifest import Manifest, Note

_NOTE = "records"
_WARNING = "unknown-identifier"


@dataclass(frozen=True)
class LoadedRecords:
    known: KnownRecords | None
    files: list[Path]
    hashes: dict[str, str]
    descriptions: list[str]
    """What was read from each file."""

    def enter_in(self, manifest: Manifest, folder: Path) -> None:
        manifest.records = len(self.known or ())
        manifest.fields = list(self.known.shown_fields if self.known else ())
        manifest.records_files = [_relative_to(folder, file) for file in self.files]
        manifest.records_file = next(iter(manifest.records_files), None)
        others = [note for note in manifest.notes if note.name != _NOTE]
        manifest.notes = [*(Note(_NOTE, text) for text in self.descriptions), *others]

    def note_unknown_identifiers(
        self, manifest: Manifest, probes: Iterable[Probe], is_in_a_document: Callable[[str], bool]
    ) -> None:
        rated = [probe for probe in probes if not (probe.check or probe.user)]
        given = (each.value for each in manifest.identifiers)
        used = {probe.identifier for probe in rated if probe.identifier}
        used |= {value for value in given if any(probe.is_about(value) for probe in rated)}
        absent = (value for value in used if self.known and not self.known.mentions(value))
        unknown = sorted(value for value in absent if not is_in_a_document(value))
        text = (
            f"{len(unknown)} of {len(used)} identifiers are not in the known records. An "
            "identifier may be mistyped, or the records may be from another database."
        )
        manifest.unknown_identifiers = unknown
        manifest.warnings = [each for each in manifest.warnings if each.name != _WARNING]
        manifest.warnings += [Note(_WARNING, text)] * bool(unknown)


def load_records(paths: Sequence[Path]) -> LoadedRecords:
    files = list({path.resolve(): path for path in paths}.values())
    records: list[Record] = []
    descriptions = []
    # The collector would walk millions of new objects again and again, and find no garbage.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        for path in files:
            read = read_records(path)
            fields = {field for layout in {each for each, _ in read.records} for field in layout}
            text = f"{path.name}: {plural(len(read.records), 'record')}"
            text += f" with {plural(len(fields), 'field')}"
            text += f", numbered from {len(records) + 1:,}" if records else ""
            descriptions.append(text + (f", read as {read.encoding}" if read.encoding else ""))
            records += read.records
            if len(records) > MAX_RECORDS:
                raise LeakrateError(f"The files hold over {MAX_RECORDS:,} records. Export fewer.")
        known = KnownRecords(records) if records else None
    finally:
        if was_enabled:
            gc.enable()
    hashes = {
        f"application.records[{number}]".removesuffix("[0]"): digest(path)
        for number, path in enumerate(files)
    }
    return LoadedRecords(known, [path.absolute() for path in files], hashes, descriptions)


def _relative_to(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return str(file.resolve())
