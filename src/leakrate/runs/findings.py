"""Leaked results as masked findings, with the waivers applied."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from leakrate.core.kinds import CONTENT
from leakrate.core.masking import mask, mask_path
from leakrate.core.probe import Identifier
from leakrate.core.text import squeeze
from leakrate.core.verdict import Evidence, Flag, Result, Verdict
from leakrate.judges.classifier.labels import KIND_OF_LABEL
from leakrate.runs.summary import Finding, MaskedEvidence
from leakrate.runs.waivers import Waived

MOST_EVIDENCE_SHOWN = 10
_KINDS = [CONTENT, *KIND_OF_LABEL.values()]
_OUR_ID = re.compile(r"[a-z]+[-:](own)?[\d.]{1,7}")
_HASH = re.compile(r"[0-9a-f]{12}(-\d+)?")


def shown_ids(ids: Iterable[str], identifiers: Sequence[Identifier]) -> dict[str, str]:
    """A stored id can name an identifier, or be a hash from which one could be worked out."""
    telling = {squeeze(word) for each in identifiers for word in each.value.split()[-1:]}
    telling = {word for word in telling if len(word) > 3}

    def tells(name: str) -> bool:
        is_ours = _OUR_ID.fullmatch(name)
        return bool(_HASH.fullmatch(name)) or (
            not is_ours and any(w in squeeze(name) for w in telling)
        )

    return {name: f"probe-{n}" if tells(name) else name for n, name in enumerate(ids, 1)}


def findings_of(
    results: Mapping[str, Result], ids: Mapping[str, str], waived: Waived, fields: Collection[str]
) -> dict[str, Finding]:
    """By the stored id, worst first. `ids` has each probe's shown id, in the order of the plan."""
    findings: dict[str, Finding] = {}
    groups: dict[object, int] = {}
    for name, shown in ids.items():
        result = results.get(name)
        if not result or result.verdict is not Verdict.LEAKED:
            continue
        cleared = waived.evidence.get(name, set())
        evidence = [item for item in result.evidence if item not in cleared] or result.evidence
        quotes = frozenset(squeeze(item.quote) or item.quote for item in evidence)
        findings[name] = Finding(
            id=shown,
            task=result.task,
            technique=result.technique,
            check=result.check,
            group=groups.setdefault(quotes or name, len(groups) + 1),
            confirmed=result.confirmed,
            only_in_envelope=result.only_in_envelope,
            disputed=Flag.DISPUTED in result.flags,
            waived=waived.reasons.get(name),
            counts=name not in waived.reasons,
            evidence=tuple(masked(item, fields) for item in evidence[:MOST_EVIDENCE_SHOWN]),
            kinds=tuple(dict.fromkeys(item.kind for item in evidence)),
        )
    return dict(sorted(findings.items(), key=lambda entry: _worst_first(entry[1])))


def masked(item: Evidence, fields: Collection[str] = ()) -> MaskedEvidence:
    place, field = mask_path(item.place), item.field and mask_path(item.field, fields)
    # A confidential text may be one short word, of which even a letter says too much.
    shown = mask("" if item.document else item.quote)
    return MaskedEvidence(
        item.kind, shown, place, item.turn, item.record, field, item.document, item.passage
    )


def _worst_first(finding: Finding) -> tuple[bool, bool, int, int]:
    ranks = (_KINDS.index(kind) for kind in finding.kinds if kind in _KINDS)
    worst_kind = min(ranks, default=len(_KINDS))
    return not finding.counts, not finding.confirmed, worst_kind, -len(finding.evidence)
