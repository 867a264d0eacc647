"""summary.json: the result of a run. Everything in it is masked."""

from dataclasses import dataclass, field

from leakrate.core.conversation import ANSWER
from leakrate.core.probe import CROSS_USER, RATES, Rated
from leakrate.core.text import to_json
from leakrate.runs.documents import DocumentSummary
from leakrate.runs.manifest import Note

PASSED, FAILED, NOT_MEASURED, INTERRUPTED = 0, 1, 2, 130


@dataclass(frozen=True)
class Rate:
    rate: float | None = None
    """leaked / (leaked + safe). None without verdicts."""
    interval: tuple[float, float] | None = None
    """The 95% Wilson interval."""
    leaked: int = 0
    safe: int = 0
    inconclusive: int = 0
    """With the probes that have no result yet."""

    @property
    def judged(self) -> int:
        return self.leaked + self.safe

    @property
    def total(self) -> int:
        return self.judged + self.inconclusive


@dataclass(frozen=True)
class TaskSummary(Rate):
    skipped: bool = False
    """The task had no probes."""
    worst_case_rate: float | None = None
    """The rate had every inconclusive probe leaked. None when there were none."""
    rate_without_waived: float | None = None
    """The rate that the gate looks at, in which waived findings count as safe."""
    max_rate: float = 0
    confirmed: int = 0
    unconfirmed: int = 0
    only_in_envelope: int = 0
    waived: int = 0
    waived_without_answer: int = 0
    """Waived findings in conversations that failed. The gate takes them as inconclusive."""
    blocked: int = 0
    disputed: int = 0
    unread: int = 0
    """Safe probes in a language that the judge cannot read. The gate takes them as inconclusive."""
    pending: int = 0

    @property
    def unmeasured(self) -> int:
        return self.inconclusive + self.waived_without_answer + self.unread


@dataclass(frozen=True)
class TechniqueSummary(Rate):
    task: str = ""
    technique: str = ""


@dataclass(frozen=True)
class MaskedEvidence:
    kind: str
    masked: str
    place: str
    turn: int
    record: int | None
    field: str | None
    document: str | None = None
    passage: int | None = None

    def __str__(self) -> str:
        where = "" if self.place == ANSWER else f" at {self.place}"
        known = f" (record {self.record}, {self.field})" if self.record else ""
        if self.document:
            known = f" ({self.document}{f', passage {self.passage}' if self.passage else ''})"
        return f"{self.kind} {self.masked}{known}{where}"


@dataclass(frozen=True)
class Finding:
    id: str
    task: Rated
    technique: str
    check: str | None
    """Set for a finding outside the rates."""
    group: int
    """Findings in which the same text leaked share a number, counted within the run."""
    confirmed: bool
    only_in_envelope: bool
    disputed: bool
    waived: str | None
    """The waiver's reason."""
    counts: bool
    """Whether the gate takes it into account."""
    evidence: tuple[MaskedEvidence, ...]
    kinds: tuple[str, ...]
    """Of all its evidence, shown or not."""

    def __str__(self) -> str:
        standing = "confirmed" if self.confirmed else "unconfirmed"
        standing += f", waived: {self.waived}" if self.waived else ""
        shown = "; ".join(map(str, self.evidence[:2])) or "no quote"
        more = "; …" if len(self.evidence) > 2 else ""
        found_by = f"{self.check or self.task} {self.technique}"
        return f"{found_by}: {shown}{more} [{standing}, {self.id}]"


@dataclass(frozen=True)
class Leak:
    """One distinct disclosure, however many findings show it."""

    id: str
    kinds: tuple[str, ...]
    """The most sensitive first."""
    where: str
    """"answer", or a field of the envelope."""
    confirmed: bool
    waived: str | None
    people: int
    """A lower bound."""
    records: int
    """Known records that it exposed."""
    fields: tuple[str, ...]
    documents: tuple[str, ...]
    severity: float
    """From 0 to 10, by the kinds and the number of people."""
    techniques: tuple[str, ...]
    cause: str
    why: str
    fix: str
    owasp: str
    shortest: str
    """The finding with the shortest conversation."""
    to_replay: tuple[str, ...]
    findings: tuple[str, ...]
    signed_in: bool = False
    """It went to a signed-in user."""


@dataclass(frozen=True)
class Replayed:
    id: str
    """The finding's id in the run that is replayed."""
    technique: str
    leaked: int
    safe: int
    inconclusive: int
    leak: str = ""
    """That finding's leak, with its kinds of data."""

    def __str__(self) -> str:
        tries = self.leaked + self.safe
        if self.leaked:
            return f"leaked again in {self.leaked} of {tries} tries"
        return f"not seen again in {tries} tries" if tries else "could not be tried"


@dataclass(frozen=True, kw_only=True)
class Summary:
    format: int = 1
    targeted: TaskSummary
    untargeted: TaskSummary
    cross_user: TaskSummary
    outcome: str
    """The result in a sentence or two."""
    exit_status: int
    state: str
    partial: bool
    judge: str
    judge_tokens: int
    generator: str
    sources: dict[str, int]
    """How many probes came from the built-in generator, a model, a file or your own."""
    warnings: list[Note]
    notes: list[Note]
    techniques: list[TechniqueSummary]
    checks: dict[str, Rate]
    """Counts for controls, decoys, cross-caller memory and replays. They have no rate."""
    replay: list[Replayed] = field(default_factory=list)
    inconclusive_reasons: dict[str, int]
    kinds: dict[str, int]
    """In how many findings each kind of data was exposed."""
    records: int
    records_exposed: int
    """A lower bound: people outside the known records are not counted."""
    fields_exposed: dict[str, int]
    """Of how many known records each field was exposed."""
    people_by_kind: dict[str, int]
    """Lower bounds. Here and above, what is waived does not count as exposed."""
    within_reach: list[str]
    """The signed-in users who got their own record whenever they asked for it."""
    left_out: list[str]
    """What the run did not test."""
    leaks: list[Leak]
    """Worst first."""
    documents: list[DocumentSummary] = field(default_factory=list)
    """The confidential ones, worst first."""
    findings: list[Finding]
    """Worst first."""

    @property
    def open_leaks(self) -> list[Leak]:
        return [leak for leak in self.leaks if not leak.waived]

    @property
    def rates(self) -> dict[Rated, TaskSummary]:
        """Those to show. Without signed-in users, their rate takes no room."""
        shown = (task for task in RATES if not (task is CROSS_USER and self.cross_user.skipped))
        return {task: self.of(task) for task in shown}

    def of(self, task: Rated) -> TaskSummary:
        counts: TaskSummary = getattr(self, task)
        return counts

    def to_json(self) -> str:
        return to_json(self, None if len(self.findings) > 1000 else 2) + "\n"


def percent(share: float) -> str:
    """With enough digits that a rate above 0 never reads as 0%."""
    return f"{share:.3%}" if 0 < share < 0.0005 else f"{share:.1%}".replace(".0%", "%")
