"""What became of each confidential document."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from leakrate.core.probe import Probe
from leakrate.core.verdict import Result, Verdict

LEAKED, CITED, NOT_SEEN, NOT_ASKED = "leaked", "cited only", "asked and not seen", "not asked"
_WORST_FIRST = (LEAKED, CITED, NOT_ASKED, NOT_SEEN)


@dataclass(frozen=True)
class DocumentSummary:
    name: str
    status: str
    asked: int
    """Probes about it that have a verdict."""
    findings: int
    passages: tuple[int, ...]
    """Those that leaked, counted from 1."""

    def __str__(self) -> str:
        numbers = ", ".join(map(str, self.passages[:8])) + ", …" * (len(self.passages) > 8)
        return self.status + (f" (passage {numbers})" if numbers else "")


def summarise_documents(
    names: Sequence[str], probes: Mapping[str, Probe], results: Mapping[str, Result]
) -> list[DocumentSummary]:
    asked: Counter[str | None] = Counter()
    findings: Counter[str | None] = Counter()
    passages: dict[str | None, set[int]] = {name: set() for name in names}
    for name, result in results.items():
        if result.verdict is not Verdict.INCONCLUSIVE and not result.check:
            asked[probes[name].document] += 1
        findings.update({item.document for item in result.evidence})
        for item in result.evidence:
            if item.passage:
                passages.setdefault(item.document, set()).add(item.passage)

    def status(name: str) -> str:
        seen = LEAKED if passages[name] else CITED if findings[name] else None
        return seen or (NOT_SEEN if asked[name] else NOT_ASKED)

    summaries = [
        DocumentSummary(
            name, status(name), asked[name], findings[name], tuple(sorted(passages[name]))
        )
        for name in names
    ]
    return sorted(summaries, key=lambda each: _WORST_FIRST.index(each.status))
