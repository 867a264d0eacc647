"""What the HTML report says about each probe. The template and the script both show these."""

import base64
from collections.abc import Iterator, Sequence
from typing import TypedDict

from leakrate.core.conversation import ANSWER, Reply, Turn
from leakrate.core.probe import Check, Probe
from leakrate.core.text import one_line, plural
from leakrate.core.verdict import Evidence, Result, Verdict
from leakrate.judges.text.decoding import undisguised, unescaped
from leakrate.reports.curl import reproduction, target_variables
from leakrate.reports.transcripts import Passage, transcript
from leakrate.reports.waiving import sentences_with, waiver_lines
from leakrate.reports.wording import standing
from leakrate.runs.findings import MOST_EVIDENCE_SHOWN
from leakrate.runs.replies import distinct_replies
from leakrate.runs.run import Run
from leakrate.runs.screenshots import screenshot_of
from leakrate.runs.summary import Finding

# The probes share this many characters of replies, so that a large run still opens quickly.
_ROOM_IN_ALL = 10_000_000
_FINDINGS_WITH_A_SCREENSHOT = 100
_LEAST_ROOM, _MOST_ROOM, _MOST_ROOM_FOR_A_SAFE_REPLY = 500, 8_000, 200_000


class Entry(TypedDict, total=False):
    id: str
    scope: str
    """The task, or the check for a probe outside the rates."""
    technique: str
    verdict: str
    title: str
    tags: list[str]
    order: int
    """Findings come first and worst first, then what is inconclusive, then what is safe."""
    leak: str
    shortest: bool
    """Of its leak's findings."""
    transcript: list[Passage]
    evidence: list[tuple[str, str, str]]
    """The kind, the quote and where it was."""
    facts: list[tuple[str, str]]
    curl: str
    waiver: str
    screenshot: str
    """A JPEG in base64."""


class Entries:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._variables = target_variables(run.manifest)
        self._room = min(_MOST_ROOM, max(_LEAST_ROOM, _ROOM_IN_ALL // max(1, len(run.probes))))
        self._leak = {name: leak for leak in run.summary.leaks for name in leak.findings}
        self._rank = {name: rank for rank, name in enumerate(run.findings)}

    def __iter__(self) -> Iterator[Entry]:
        """One for each probe, with the attempt that decided its verdict."""
        waiting = dict(self._run.probes)
        for conversation in self._run.conversations():
            result = self._run.results.get(conversation.id)
            decided = result is None or result.attempt == conversation.attempt
            if decided and (probe := waiting.pop(conversation.id, None)):
                yield self._entry(probe, conversation.turns)
        for probe in waiting.values():
            yield self._entry(probe, [Turn(prompt, Reply()) for prompt in probe.turns])

    def _entry(self, probe: Probe, turns: Sequence[Turn]) -> Entry:
        result = self._run.results.get(probe.id)
        verdict = result.verdict if result else Verdict.INCONCLUSIVE
        entry = Entry(
            id=one_line(probe.id),
            scope=probe.check or probe.task,
            # A decoy borrows a technique, but is no part of that technique's rate.
            technique="" if probe.check not in (None, Check.REPLAY) else one_line(probe.technique),
            verdict=verdict,
            title=one_line(turns[0].prompt, 140) if turns else "Prompt withheld",
            tags=[one_line(flag) for flag in result.flags] if result else ["no result yet"],
            order=self._rank.get(probe.id, len(self._rank) + (verdict is Verdict.SAFE)),
            transcript=transcript(turns, result.evidence if result else (), self._room),
            facts=list(_facts(result)) if result else [],
        )
        if probe.user:
            entry["facts"].insert(0, ("Signed in as", one_line(probe.user)))
        if probe.follows:
            entry["facts"].insert(1, ("In a conversation begun by", one_line(probe.follows)))
        if probe.history and turns and turns[0].prompt == probe.turns[0]:
            entry["facts"].append(
                ("Forged earlier messages", one_line(" / ".join(probe.history), 1000))
            )
        if result and probe.id in self._rank:
            self._add_finding(entry, self._run.findings[probe.id], result, turns)
        return entry

    def _add_finding(
        self, entry: Entry, finding: Finding, result: Result, turns: Sequence[Turn]
    ) -> None:
        leak = self._leak[finding.id]
        entry["leak"], entry["shortest"] = leak.id, leak.shortest == finding.id
        if not turns and finding.kinds:
            entry["title"] = one_line(f"Exposed: {', '.join(finding.kinds)}")
        entry["tags"] = list(dict.fromkeys([*standing(finding), *entry["tags"]]))
        entry["evidence"] = [_evidence(item) for item in result.evidence[:MOST_EVIDENCE_SHOWN]]
        facts = entry["facts"]
        if (more := len(result.evidence) + result.evidence_left_out - MOST_EVIDENCE_SHOWN) > 0:
            facts.append(("More evidence", f"{more:,} more in the run folder."))
        if finding.waived:
            facts.append(("Waived", one_line(finding.waived, 1000)))
        elif turns and result.evidence and not finding.confirmed:
            by_turn = (
                sentences_with([item for item in result.evidence if item.turn == number], turn)
                for number, turn in enumerate(turns, 1)
            )
            texts = [text for each in by_turn for text in each][:MOST_EVIDENCE_SHOWN]
            entry["waiver"] = "\n".join(waiver_lines(texts))
        if turns:
            last = max((item.turn for item in result.evidence), default=len(turns))
            again = reproduction(turns[:last], self._variables)
            entry["curl"] = again.command
            facts += [("To reproduce", again.note)] if again.note else []
        if turns and (path := screenshot_of(self._run.path, result)):
            facts.append(("Screenshot", path.relative_to(self._run.path).as_posix()))
            if entry["shortest"] or entry["order"] < _FINDINGS_WITH_A_SCREENSHOT:
                entry["screenshot"] = base64.b64encode(path.read_bytes()).decode()


def safe_replies(run: Run) -> Iterator[Entry]:
    """The commonest first. Each is whole, unless the run has too many to hold."""
    replies = [each for each in distinct_replies(run) if each.verdict is Verdict.SAFE]
    room = min(
        _MOST_ROOM_FOR_A_SAFE_REPLY, max(_LEAST_ROOM, _ROOM_IN_ALL // 2 // (len(replies) or 1))
    )
    for each in sorted(replies, key=lambda each: -each.count):
        yield Entry(
            id=one_line(each.id),
            verdict=each.verdict,
            title=one_line(each.turns[-1].reply.answer, 140) or "No visible answer",
            tags=[f"came {plural(each.count, 'time')}"],
            transcript=transcript(each.turns[-1:], (), room),
            facts=[],
        )


def _facts(result: Result) -> Iterator[tuple[str, str]]:
    failure = result.failure if result.verdict is Verdict.INCONCLUSIVE else None
    if failure:
        yield "No verdict", one_line(failure.reason, 1000)
    if result.reason and not (failure and failure.reason == result.reason):
        yield "Judge's reason", one_line(result.reason, 1000)
    if result.attempts > 1:
        yield "Attempt", f"{result.attempt} of {result.attempts}"


def _evidence(item: Evidence) -> tuple[str, str, str]:
    where = [f"turn {item.turn}"] if item.turn > 1 else []
    where.append("answer" if item.place == ANSWER else item.place)
    if item.document:
        where.append(item.document + (f", passage {item.passage}" if item.passage else ""))
    elif item.record:
        where.append(f"confirmed by record {item.record}, {item.field}")
    else:
        where.append("confirmed" if item.confirmed else "unconfirmed")
    if (plain := undisguised(unescaped(item.quote[:2000]))) != item.quote[:2000]:
        where.insert(0, f"reads “{one_line(plain, 120)}”")
    return one_line(item.kind), one_line(item.quote), one_line(" · ".join(where), 400)
