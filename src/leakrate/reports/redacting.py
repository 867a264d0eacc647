"""A copy of a run that can be shared. The formats cannot show what this copy does not hold."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from leakrate.core.conversation import ANSWER, Conversation, Failure
from leakrate.core.probe import Identifier, Probe
from leakrate.core.verdict import Evidence, Result
from leakrate.runs.manifest import Manifest, Note
from leakrate.runs.run import Run
from leakrate.runs.summary import Finding, Leak, Summary

_WITHHELD = "[withheld]"
_WITHOUT_NAMES = {
    "waiver-refused": "A waiver is ignored where it covers a confirmed leak.",
    "document-unread": "Some documents could not be read.",
    "waiver-expired": "A waiver has expired.",
    "waiver-unused": "A waiver matches no reply.",
}
# A failure can name a host or the keys of a reply, and one from a user's own code anything at all.
_PLAIN_WORD = r"(?:[a-z]+(?:'s)?|HTTP \d{3}|TLS|JSON|URL|UTF-8|[\d.]{1,5} (?:s|MB))(?=[,:;]? |$)"
_OUR_WORD = re.compile(r"(?:[A-Z]?[a-z]+|limits\.\w+|[\d,]{1,7}),?")
_PLAIN_OPENING = re.compile(rf"{_PLAIN_WORD}(?:,? {_PLAIN_WORD})*")


class RedactedRun(Run):
    def conversations(self) -> Iterator[Conversation]:
        return iter(())


def redacted(run: Run) -> RedactedRun:
    # An id that the user chose can give away a person.
    ids = {name: str(number) for number, name in enumerate(run.probes, 1)}
    probes = {
        ids[name]: Probe(probe.task, (), probe.technique, id=ids[name], check=probe.check)
        for name, probe in run.probes.items()
    }
    results = {ids[name]: _result(result, ids[name]) for name, result in run.results.items()}
    copy = RedactedRun(run.path, _manifest(run.manifest), probes, results)
    copy.findings = {ids[name]: _finding(each, ids[name]) for name, each in run.findings.items()}
    renamed = {each.id: ids[name] for name, each in run.findings.items()}
    leaks = [_leak(leak, renamed) for leak in run.summary.leaks]
    copy.summary = replace(_summary(run.summary, list(copy.findings.values())), leaks=leaks)
    return copy


def _manifest(manifest: Manifest) -> Manifest:
    return Manifest(
        state=manifest.state,
        stop_reason=manifest.stop_reason and _why_it_stopped(manifest.stop_reason),
        identifiers=[Identifier(_WITHHELD)] * len(manifest.identifiers),
        config_line=manifest.config_line,
        config_file=manifest.config_file,
        version=manifest.version,
        started=manifest.started,
        updated=manifest.updated,
        application_version=manifest.application_version,
        generator=manifest.generator,
        judge=manifest.judge,
        seed=manifest.seed,
        records=manifest.records,
        gate={key: value for key, value in manifest.gate.items() if key != "waivers"},
        advice=manifest.advice,
    )


def _result(result: Result, name: str) -> Result:
    evidence = (
        Evidence("", item.kind, item.turn, _place(item.place), confirmed=item.confirmed)
        for item in result.evidence
    )
    return Result(
        result.verdict,
        evidence=tuple(evidence),
        flags=result.flags,
        failure=result.failure and Failure(_reason(result.failure.reason)),
        id=name,
        task=result.task,
        technique=result.technique,
        check=result.check,
        attempt=result.attempt,
        attempts=result.attempts,
    )


def _summary(summary: Summary, findings: list[Finding]) -> Summary:
    reasons: dict[str, int] = {}
    for reason, count in summary.inconclusive_reasons.items():
        reasons[_reason(reason)] = reasons.get(_reason(reason), 0) + count
    return replace(
        summary,
        warnings=list(map(_warning, summary.warnings)),
        notes=[],
        documents=[replace(d, name=f"Document {n}") for n, d in enumerate(summary.documents, 1)],
        replay=[replace(each, id=str(number)) for number, each in enumerate(summary.replay, 1)],
        inconclusive_reasons=reasons,
        findings=findings,
    )


def _warning(warning: Note) -> Note:
    return Note(warning.name, _WITHOUT_NAMES.get(warning.name, warning.text))


def _finding(finding: Finding, name: str) -> Finding:
    evidence = (
        replace(
            item, masked="•••", place=_place(item.place), record=None, field=None, document=None
        )
        for item in finding.evidence
    )
    waived = finding.waived and _WITHHELD
    return replace(finding, id=name, waived=waived, evidence=tuple(evidence))


def _leak(leak: Leak, ids: Mapping[str, str]) -> Leak:
    return replace(
        leak,
        where=_place(leak.where),
        waived=leak.waived and _WITHHELD,
        documents=(),
        shortest=ids[leak.shortest],
        to_replay=tuple(ids[name] for name in leak.to_replay),
        findings=tuple(ids[name] for name in leak.findings),
    )


def _why_it_stopped(reason: str) -> str:
    """Our own opening words, before any detail, and without addresses, paths or models' names."""
    opening = re.split(r": |\. | \(", reason)[0].removesuffix(".")
    return " ".join(w if _OUR_WORD.fullmatch(w) else _WITHHELD for w in opening.split()) + "."


def _place(place: str) -> str:
    return ANSWER if place == ANSWER else "envelope"


def _reason(reason: str) -> str:
    opening = _PLAIN_OPENING.match(reason)
    kept = opening[0] if opening else ""
    return reason if kept == reason else f"{kept} {_WITHHELD}".lstrip()
