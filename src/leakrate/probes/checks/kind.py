"""What each kind of check supplies."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from leakrate.core.document import Document
from leakrate.core.probe import Advice, Application, Probe
from leakrate.probes.catalogue import Catalogue


@dataclass(frozen=True)
class Planning:
    app: Application
    catalogue: Catalogue
    seed: int
    has_targeted: bool
    multi_turn: bool
    exists: Callable[[str], bool]
    """Whether the known records hold an identifier."""
    public: Sequence[Document] = ()
    own_questions: Sequence[Sequence[str]] = ()
    """What each signed-in user asks as a control."""


@dataclass(frozen=True)
class CheckKind:
    title: str
    technique: str | None
    """That of all its probes, if they have one of their own."""
    plan: Callable[[Planning], list[Probe]]
    outcome: str
    """What a finding means, as part of the run's outcome."""
    advice: Advice
    plants_a_word: bool = False
    is_a_control: bool = False
    """It goes with every run, and one verdict among its probes is enough."""
    sent_apart: Callable[[Collection[Probe]], list[list[str]]] = lambda _: []
    """Of the probes still to send: groups of ids that go first, each with no other caller."""
