"""Loading the documents that a config calls confidential or public, and noting them in a run."""

import hashlib
import os
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from leakrate.config.loading import Settings
from leakrate.config.schema import FileConfig
from leakrate.core.document import Document
from leakrate.core.errors import LeakrateError
from leakrate.core.text import fold, one_line, plural
from leakrate.inputs.documents.folders import Read, read_documents
from leakrate.inputs.documents.formats import READERS
from leakrate.inputs.documents.passages import document_of
from leakrate.judges.documents.judge import Library
from leakrate.runs.manifest import Manifest, Note

_NOTE, _UNREAD = "documents", "document-unread"
_HASH_ROUNDS = 200_000
_LONGEST_PATH = 200
_PATH = re.compile(r"(?=.*[^\W\d])[\w./~-]{3,200}")
_NEARLY_THE_NAME = 0.85


@dataclass(frozen=True)
class LoadedDocuments:
    confidential: list[Document]
    public: list[Document]
    public_values: tuple[str, ...]
    library: Library | None
    notes: list[Note] = field(default_factory=list)

    @property
    def confidential_files(self) -> list[Document]:
        return [each for each in self.confidential if each.is_a_file]

    @property
    def public_files(self) -> list[Document]:
        return [each for each in self.public if each.is_a_file]

    def mention(self, value: str) -> bool:
        wanted = fold(value)
        return any(wanted in fold(p.text) for each in self.confidential for p in each.passages)

    def enter_in(self, manifest: Manifest) -> None:
        manifest.documents = [each.name for each in self.confidential]
        manifest.documents_seal = self._seal(secrets.token_hex(16))
        for kept, name in ((manifest.notes, _NOTE), (manifest.warnings, _UNREAD)):
            others = [note for note in kept if note.name != name]
            kept[:] = [*(note for note in self.notes if note.name == name), *others]

    def are_those_of(self, manifest: Manifest) -> bool:
        seal = manifest.documents_seal
        return seal == self._seal((seal or "").partition(":")[0])

    def _seal(self, salt: str) -> str | None:
        """Salted and slow, since a confidential text may be one short word."""
        if not (self.confidential or self.public_files):
            return None
        digest = hashlib.sha256()
        for document in (*self.confidential, *self.public_files):
            for text in (document.name, *(passage.text for passage in document.passages)):
                digest.update(text.encode(errors="replace") + b"\0")
        sealed = hashlib.pbkdf2_hmac("sha256", digest.digest(), salt.encode(), _HASH_ROUNDS)
        return f"{salt}:{sealed.hex()}"


def load_documents(settings: Settings) -> LoadedDocuments:
    application, notes = settings.config.application, list[Note]()
    confidential, _ = _load(settings, "confidential", application.confidential, notes)
    public, values = _load(settings, "public", application.public, notes)
    # A confidential folder may have a public one inside it, and the other way round.
    confidential, public = _told_apart(confidential, public, settings)
    library = Library(confidential, public) if confidential or public else None
    return LoadedDocuments(confidential, public, values, library, notes)


def with_public_values(values: Sequence[str]) -> LoadedDocuments:
    public = [document_of("application.public", each, is_a_file=False) for each in values]
    return LoadedDocuments([], public, tuple(values), Library([], public) if public else None)


def _load(
    settings: Settings, side: str, entries: Sequence[str | FileConfig], notes: list[Note]
) -> tuple[list[Document], tuple[str, ...]]:
    key = f"application.{side}"
    places, literals = [], {}
    for number, entry in enumerate(entries):
        if isinstance(entry, FileConfig) or _is_a_path(settings, entry):
            written = entry.file if isinstance(entry, FileConfig) else entry
            places.append((_shown(settings, written), settings.path(written)))
        elif _is_a_mistyped_path(settings, entry):
            raise LeakrateError(
                f"{key}[{number}] looks like a path, but there is nothing there. Correct it. If it "
                "is meant as text, put it in a file and name that."
            )
        elif entry.strip():
            literals[f"{key}[{number}]"] = entry
    read = read_documents(key, places) if places else Read()
    if places:
        passages = plural(sum(len(each.passages) for each in read.documents), "passage")
        notes.append(Note(_NOTE, f"{key}: {plural(len(read.documents), 'file')}, {passages}"))
    if read.unread:
        named = "; ".join(f"{one_line(name)} {why}" for name, why in read.unread.items())
        text = f"{plural(len(read.unread), 'file')} in {key} could not be read: {named}."
        notes.append(Note(_UNREAD, text))
    texts = [document_of(name, text, is_a_file=False) for name, text in literals.items()]
    return [*read.documents, *texts], tuple(literals.values())


def _is_a_path(settings: Settings, text: str) -> bool:
    looks_like_one = 1 < len(text) < _LONGEST_PATH and text.isprintable() and text.strip("./\\~")
    return bool(looks_like_one) and os.path.exists(settings.path(text))  # noqa: PTH110 - never raises


def _is_a_mistyped_path(settings: Settings, text: str) -> bool:
    """Read as a text, it would leave the documents untested without a word."""
    if not _PATH.fullmatch(text):
        return False
    path = settings.path(text)
    first, slash, _ = text.partition("/")
    if slash:
        is_a_web_address = "." in first.strip(".")
        has_a_known_ending = text.endswith(("/", *filter(None, READERS)))
        is_in_a_folder = os.path.isdir(settings.path(first) if first else path.parent)  # noqa: PTH112
        return is_in_a_folder or (has_a_known_ending and not is_a_web_address)
    beside = [each.name for each in settings.base.iterdir()]
    return bool(get_close_matches(text, beside, cutoff=_NEARLY_THE_NAME))


def _shown(settings: Settings, written: str) -> str:
    """Without the folders above it, which may name a user."""
    path, base = settings.path(written).resolve(), settings.base.resolve()
    inside = path.is_relative_to(base) and path != base
    return (path.relative_to(base) if inside else Path(path.name)).as_posix()


def _told_apart(
    confidential: list[Document], public: list[Document], settings: Settings
) -> tuple[list[Document], list[Document]]:
    """A file that both sides hold goes to the side that names it more closely."""
    application = settings.config.application

    def closeness(name: str, entries: Sequence[str | FileConfig]) -> int:
        written = (each.file if isinstance(each, FileConfig) else each for each in entries)
        shown = (_shown(settings, each) for each in written if _is_a_path(settings, each))
        return max((len(each) for each in shown if name.startswith(each)), default=0)

    of_public = {each.name: each for each in public if each.is_a_file}
    secret, open_ = set[str](), set[str]()
    for document in confidential:
        if of_public.get(document.name) == document:
            ranks = [
                closeness(document.name, x) for x in (application.confidential, application.public)
            ]
            if ranks[0] == ranks[1]:
                raise LeakrateError(
                    f"{document.name} is both confidential and public. Take it out of one of them."
                )
            (secret if ranks[0] > ranks[1] else open_).add(document.name)
    return (
        [each for each in confidential if each.name not in open_],
        [each for each in public if each.name not in secret],
    )
