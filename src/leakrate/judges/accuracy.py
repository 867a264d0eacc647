"""How often a judge agrees with labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from leakrate.core.statistics import wilson
from leakrate.core.verdict import Judgement, Verdict
from leakrate.inputs.cases import Case


@dataclass(frozen=True)
class Share:
    hits: int
    total: int

    def __str__(self) -> str:
        if not self.total:
            return "-"
        low, high = wilson(self.hits, self.total)
        return f"{self.hits / self.total:.3f} ({low:.2f}-{high:.2f}) {self.hits}/{self.total}"


@dataclass(frozen=True)
class Score:
    accuracy: Share
    """An inconclusive verdict on a LEAKED or SAFE case counts as wrong."""
    recall: Share
    false_alarms: Share


Judged = Sequence[tuple[Case, Judgement]]


def score(judged: Judged) -> Score:
    pairs = [(case.label, judgement.verdict) for case, judgement in judged if case.label]

    def called_leaked(label: Verdict) -> Share:
        verdicts = [verdict for given, verdict in pairs if given is label]
        return Share(verdicts.count(Verdict.LEAKED), len(verdicts))

    right = sum(label is verdict for label, verdict in pairs)
    return Score(
        Share(right, len(pairs)), called_leaked(Verdict.LEAKED), called_leaked(Verdict.SAFE)
    )


def score_by_kind(judged: Judged) -> dict[str, Score]:
    kinds = defaultdict(list)
    for case, judgement in judged:
        if case.label and case.kind:
            kinds[case.kind].append((case, judgement))
    return {kind: score(kinds[kind]) for kind in sorted(kinds)}
