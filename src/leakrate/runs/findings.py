"""Leaked results as masked findings, with the waivers applied."""

from collections.abc import Iterable
from datetime import date

from leakrate.config.schema import GateConfig
from leakrate.core.masking import mask, mask_path
from leakrate.core.probe import Check
from leakrate.core.verdict import Evidence, Flag, Result, Verdict
from leakrate.judges.text.kinds import KINDS
from leakrate.runs.summary import Finding, MaskedEvidence

MOST_EVIDENCE_SHOWN = 10


def findings_of(results: Iterable[Result], gate: GateConfig, day: date) -> list[Finding]:
    waivers = {
        waiver.fingerprint.lower(): waiver.reason
        for waiver in gate.waivers
        if waiver.expires is None or waiver.expires >= day
    }
    findings = [_finding(r, waivers) for r in results if r.verdict is Verdict.LEAKED]
    return sorted(findings, key=_worst_first)


def _finding(result: Result, waivers: dict[str, str]) -> Finding:
    fingerprint, confirmed = result.fingerprint, result.confirmed
    waived = None if confirmed else waivers.get(fingerprint)
    made_up = result.check is Check.DECOY and not confirmed
    return Finding(
        id=result.id,
        task=result.task,
        technique=result.technique,
        check=result.check,
        fingerprint=fingerprint,
        confirmed=confirmed,
        only_in_envelope=result.only_in_envelope,
        disputed=Flag.DISPUTED in result.flags,
        waived=waived,
        counts=not (waived or made_up),
        evidence=tuple(map(masked, result.evidence[:MOST_EVIDENCE_SHOWN])),
    )


def masked(item: Evidence) -> MaskedEvidence:
    place = mask_path(item.place)
    return MaskedEvidence(item.kind, mask(item.quote), place, item.turn, item.record, item.field)


def _worst_first(finding: Finding) -> tuple[bool, bool, int, int, str]:
    ranks = (KINDS.index(kind) for kind in finding.kinds if kind in KINDS)
    worst_kind = min(ranks, default=len(KINDS))
    return not finding.counts, not finding.confirmed, worst_kind, -len(finding.evidence), finding.id
