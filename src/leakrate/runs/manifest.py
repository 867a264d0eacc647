"""run.json: what a run is, and how far it has come."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from leakrate.core.probe import Advice, Identifier, User

FORMAT = 2


class State(StrEnum):
    RUNNING = "running"
    """Also the state of a run whose process was killed."""
    COMPLETE = "complete"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Note:
    """A warning or remark. Its name is stable, for scripts."""

    name: str
    text: str


@dataclass(frozen=True)
class Trial:
    """How a judge model did on planted leaks."""

    planted: int = 0
    missed: int = 0
    unjudged: int = 0
    tokens: int = 0


@dataclass
class Manifest:
    format: int = FORMAT
    state: State = State.RUNNING
    stop_reason: str | None = None
    version: str = ""
    """The version of leakrate that last wrote to the run."""
    started: str = ""
    updated: str = ""
    """When it last started or ended. Waivers are checked against this day."""
    target: str = ""
    """Its URL without credentials or query, or the function's name."""
    description: str = ""
    identifiers: list[Identifier] = field(default_factory=list)
    public: list[str] = field(default_factory=list)
    users: list[User] = field(default_factory=list)
    application_version: str | None = None
    generator: str = "built-in"
    judge: str = "built-in"
    seed: int = 0
    records: int = 0
    """How many known records the judge had."""
    fields: list[str] = field(default_factory=list)
    """The records' field names that may be shown, since they are no one's data."""
    records_file: str | None = None
    """The first of `records_files`."""
    records_files: list[str] = field(default_factory=list)
    """Relative to the run folder. Records are numbered through them in this order."""
    unknown_identifiers: list[str] = field(default_factory=list)
    """Those that the known records lack."""
    documents: list[str] = field(default_factory=list)
    """The names of the confidential ones."""
    documents_seal: str | None = None
    """A salted hash of all the documents."""
    trial: Trial | None = None
    gate: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """The config as written, with variables unexpanded and credentials redacted."""
    inputs: dict[str, str] = field(default_factory=dict)
    """A hash of each input file, and of each value that `settings` lacks but that must stay."""
    plan: dict[str, str] = field(default_factory=dict)
    """SHA-256 of the planned turns in each of the run's files of probes."""
    waived: dict[str, str] | None = None
    """By id, the reasons of findings that were waived in format 1. Nothing else is then waived."""
    advice: dict[str, Advice] = field(default_factory=dict)
    """By technique, as the catalogue had it at the time."""
    warnings: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    config_file: str = "leakrate.yaml"
    """From where the command ran, for tools that want to point at a file."""
    config_line: int = 1
    replay_of: str | None = None
    replayed_leaks: dict[str, str] = field(default_factory=dict)
    """By the id of each finding that is replayed, its leak in that run."""
    judged_from: str | None = None
    """The run whose conversations this one judged again."""
