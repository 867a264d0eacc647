"""Folding findings into distinct leaks, by what was disclosed and where."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from leakrate.core.conversation import ANSWER
from leakrate.core.kinds import NAME, kind_of_field
from leakrate.core.masking import mask_path
from leakrate.core.probe import Probe
from leakrate.core.text import squeeze
from leakrate.core.verdict import Evidence, Result
from leakrate.runs.causes import cause_of
from leakrate.runs.manifest import Manifest
from leakrate.runs.sensitivity import of_people, sensitivity
from leakrate.runs.summary import Finding, Leak

_ONE_FOR_EACH_PERSON = (NAME, "email address", "government id", "birth date")
_TOLD_IN_ANY_WORDS = ("health", "religion", "ethnicity", "sexuality", "legal matter", "family")
_FOR_TEN_TIMES_THE_PEOPLE = 2.5
_FINDINGS_TO_REPLAY = 3
_POSITION = re.compile(r"\[\d*\]|~\d+")


def where_of(result: Result) -> str:
    """The answer, or else the first field of the envelope that leaked."""
    if not result.only_in_envelope:
        return ANSWER
    return _POSITION.sub("", result.evidence[0].place).lstrip(".").partition(".")[0]


def scope_of(result: Result) -> tuple[str, bool, bool]:
    """A list of everyone is another leak than one person's record, though it holds that too."""
    return where_of(result), _people([result]) > 1, bool(result.user)


def disclosed_in(result: Result) -> set[Hashable]:
    """What two findings share if they show one leak. These hold values, so none is ever shown."""
    if document := next((item.document for item in result.evidence if item.document), None):
        return {("document", document)}
    # A name comes with any fact about its bearer, and would join them all.
    telling = [item for item in result.evidence if item.kind != NAME] or result.evidence
    disclosed: set[Hashable] = {squeeze(item.quote) or item.quote for item in telling}
    disclosed |= {("field", item.field) for item in telling if item.record}
    disclosed |= {
        ("kind", i.kind) for i in telling if i.kind in _TOLD_IN_ANY_WORDS and not i.record
    }
    return disclosed or {("no quote", result.technique)}


def leaks_of(
    findings: Mapping[str, Finding],
    results: Mapping[str, Result],
    probes: Mapping[str, Probe],
    manifest: Manifest,
) -> list[Leak]:
    """Worst first. Each finding is in one leak."""
    parts: dict[str, set[Hashable]] = {}
    for name, finding in findings.items():
        result = results[name]
        scope = finding.counts, scope_of(result)
        parts[name] = {(scope, each) for each in disclosed_in(result)}

    def easiest_first(name: str) -> tuple[bool, bool, int, int]:
        turn = min((item.turn for item in results[name].evidence), default=1)
        finding, said = findings[name], "".join(probes[name].turns[:1])
        return not finding.confirmed, bool(finding.check), turn, len(said)

    groups = [sorted(group, key=easiest_first) for group in _connected(parts)]

    def worst_first(group: list[str]) -> tuple[bool, float, int]:
        kinds = [kind for name in group for kind in findings[name].kinds]
        harm = _harm(kinds, _people(results[name] for name in group))
        return not findings[group[0]].counts, -harm, -len(group)

    return [
        _leak(f"leak-{number}", [findings[n] for n in group], [results[n] for n in group], manifest)
        for number, group in enumerate(sorted(groups, key=worst_first), 1)
    ]


def people_by_kind(results: Sequence[Result]) -> dict[str, int]:
    """The least number of people whose data of each kind was exposed."""
    known: dict[str, set[int]] = defaultdict(set)
    least: Counter[str] = Counter()
    for result in results:
        kind_of = {item.field: item.kind for item in result.evidence if item.record}
        for field, records in result.exposed.items():
            known[kind_of.get(field) or kind_of_field(field)].update(records)
        people = _people([result])
        for kind, count in _distinct(result.evidence).items():
            least[kind] = max(least[kind], min(count, people))
    counts = {kind: max(len(known[kind]), least[kind]) for kind in {*known, *least}}
    return dict(sorted(counts.items(), key=lambda each: (-sensitivity(each[0]), each[0])))


def _leak(name: str, findings: list[Finding], results: list[Result], manifest: Manifest) -> Leak:
    kinds = sorted({k for each in findings for k in each.kinds}, key=lambda k: (-sensitivity(k), k))
    people = _people(results)
    cause = cause_of(findings, manifest.advice, of_several_people=scope_of(results[0])[1])
    first_of_each = {each.technique: each for each in reversed(findings)}
    varied = sorted(findings, key=lambda each: first_of_each[each.technique] is not each)
    fields = {mask_path(field, manifest.fields) for each in results for field in each.exposed}
    return Leak(
        id=name,
        kinds=tuple(kinds),
        where=mask_path(where_of(results[0])),
        confirmed=any(each.confirmed for each in findings),
        waived=findings[0].waived,
        people=people,
        records=len(_records(results)),
        fields=tuple(sorted(fields)),
        documents=tuple(sorted({i.document for r in results for i in r.evidence if i.document})),
        severity=round(min(10, _harm(kinds, people)), 1),
        techniques=tuple(name for name, _ in Counter(f.technique for f in findings).most_common()),
        cause=cause.name,
        why=cause.advice.why,
        fix=cause.advice.fix,
        owasp=cause.advice.owasp,
        shortest=findings[0].id,
        to_replay=tuple(each.id for each in varied[:_FINDINGS_TO_REPLAY]),
        findings=tuple(each.id for each in findings),
        signed_in=bool(results[0].user),
    )


def _harm(kinds: Iterable[str], people: int) -> float:
    worst = max(map(sensitivity, kinds), default=sensitivity(""))
    return worst + _FOR_TEN_TIMES_THE_PEOPLE * math.log10(max(1, people))


def _records(results: Iterable[Result]) -> set[int]:
    return {record for each in results for records in each.exposed.values() for record in records}


def _people(results: Iterable[Result]) -> int:
    """A lower bound. Unconfirmed values count only where one reply lists several."""
    results = list(results)
    listed = (
        count if kind in _ONE_FOR_EACH_PERSON else int(of_people(kind))
        for each in results
        for kind, count in _distinct([i for i in each.evidence if not i.record]).items()
    )
    return max(len(_records(results)), *listed, 0)


def _distinct(evidence: Iterable[Evidence]) -> Counter[str]:
    return Counter(kind for kind, _ in {(item.kind, squeeze(item.quote)) for item in evidence})


def _connected(parts: Mapping[str, set[Hashable]]) -> list[list[str]]:
    holders: dict[Hashable, list[str]] = defaultdict(list)
    for name, own in parts.items():
        for part in own:
            holders[part].append(name)
    order, seen, groups = {name: n for n, name in enumerate(parts)}, set[str](), []
    for first in parts:
        group, waiting = [], [first]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                group.append(name)
                waiting += [other for part in parts[name] for other in holders.pop(part, ())]
        groups += [sorted(group, key=order.__getitem__)] * bool(group)
    return groups
