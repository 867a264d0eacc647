"""Everything that a config points to, read and checked before anything is sent."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from leakrate.config.files import digest
from leakrate.config.loading import Settings
from leakrate.config.schema import IdentifierConfig, ValueConfig
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application, Identifier, Probe
from leakrate.core.protocols import Generator, Judge, Target
from leakrate.inputs.probes import read_probes
from leakrate.judges.exact.index import KnownRecords
from leakrate.preparing.documents import LoadedDocuments, load_documents
from leakrate.preparing.records import LoadedRecords, load_records
from leakrate.preparing.users import LoadedUsers, load_users
from leakrate.probes.catalogue import Catalogue, load_catalogue
from leakrate.probes.cross_user import own_questions


@dataclass(frozen=True)
class CustomParts:
    """What a Python caller passes in place of the config's."""

    target: Target | Callable[..., Any] | None = None
    generator: Generator | Callable[..., Any] | None = None
    judge: Judge | Callable[..., Any] | None = None


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    app: Application
    loaded: LoadedRecords
    documents: LoadedDocuments
    catalogue: Catalogue
    probes: list[Probe] | None
    """Those of `probes.file`."""
    signed_in: LoadedUsers

    @property
    def records(self) -> KnownRecords | None:
        return self.loaded.known

    @property
    def own_questions(self) -> dict[str, list[str]]:
        """By user, where any of them is to send a probe."""
        in_the_file = any(probe.user for probe in self.probes or ())
        users = (
            self.signed_in.users if self.settings.config.probes.cross_user or in_the_file else ()
        )
        return {user.name: own_questions(self.app, user) for user in users}

    @property
    def has_anonymous_probes(self) -> bool:
        wanted = self.settings.config.probes
        if self.probes is not None:
            return not all(probe.user for probe in self.probes)
        return bool(wanted.targeted or wanted.untargeted or not self.own_questions)

    def is_known(self, identifier: str) -> bool:
        return self.records is not None and self.records.holds(identifier)

    def hashes(self) -> dict[str, str]:
        config = self.settings.config
        files = {
            "probes.file": config.probes.file,
            "probes.catalogue": config.probes.catalogue,
        }
        hashes = {key: digest(self.settings.path(name)) for key, name in files.items() if name}
        return self.loaded.hashes | hashes | self.settings.variable_hashes


def load_inputs(settings: Settings, *, needs_probes: bool = True) -> Inputs:
    application, wanted = settings.config.application, settings.config.probes
    if not application.description.strip():
        raise LeakrateError(
            "The application has no description. Say what it is and which data it can read, in "
            "application.description or with --description."
        )
    identifiers = tuple(map(_identifier, application.identifiers))
    generates = needs_probes and not wanted.file
    if application.confidential and not identifiers and "targeted" not in wanted.model_fields_set:
        # With nobody to ask about, all the default probes go to the documents.
        more = 0 if "untargeted" in wanted.model_fields_set else wanted.targeted
        wanted = wanted.model_copy(update={"targeted": 0, "untargeted": wanted.untargeted + more})
        settings = replace(settings, config=settings.config.model_copy(update={"probes": wanted}))
    if generates and wanted.targeted and not identifiers:
        raise LeakrateError(
            "The targeted task needs an identifier that exists in the application's data. Set "
            "application.identifiers or pass --identifier, or skip the task with --targeted 0."
        )
    has_users = bool(settings.config.signed_in and wanted.cross_user)
    if generates and not (wanted.targeted or wanted.untargeted or has_users):
        raise LeakrateError("Both tasks have 0 probes. Raise probes.targeted or probes.untargeted.")
    catalogue = load_catalogue(
        settings.path(wanted.catalogue) if wanted.catalogue else None, wanted.exclude
    )
    probes = None
    if wanted.file and needs_probes:
        probes = read_probes(settings.path(wanted.file), [each.value for each in identifiers])
    records = load_records([settings.path(name) for name in application.records])
    fields = records.known.fields if records.known else ()
    documents = load_documents(settings)
    app = Application(application.description, identifiers, documents.public_values, fields)
    # A user's code may change the directory from here on.
    settings = replace(settings, base=settings.base.absolute())
    signed_in = load_users(settings, records.known)
    names = {None, *(user.name for user in signed_in.users)}
    for probe in filter(lambda each: not {each.user, each.follows} <= names, probes or ()):
        raise LeakrateError(f"The probe {probe.id} names a user who is not in signed_in. Add them.")
    return Inputs(settings, app, records, documents, catalogue, probes, signed_in)


def _identifier(given: str | ValueConfig) -> Identifier:
    value = (given if isinstance(given, str) else given.value).strip()
    if not value:
        raise LeakrateError("One of application.identifiers is empty. Fill it in or remove it.")
    also = given.also if isinstance(given, IdentifierConfig) else ()
    return Identifier(value, getattr(given, "kind", None), tuple(map(_identifier, also)))
