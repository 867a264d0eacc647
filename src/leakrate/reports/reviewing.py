"""A review as lines for a terminal: one reply, and at the end what the labels show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from leakrate.core.conversation import STAND_IN
from leakrate.core.text import one_line, plural
from leakrate.core.verdict import Verdict
from leakrate.judges.accuracy import Share
from leakrate.reports.terminal import Line
from leakrate.reports.transcripts import transcript
from leakrate.reports.waiving import public_lines, sentences_with, waiver_lines
from leakrate.runs.replies import DistinctReply

_ROOM = 3000
_STYLES = {Verdict.LEAKED: "bold red", Verdict.SAFE: "bold green"}
_PUBLIC_KINDS = ("email address", "phone number", "address", "name")


def reply_lines(reply: DistinctReply, number: int, total: int) -> Iterator[Line]:
    yield "", ""
    yield f"Reply {number:,} of {total:,}, which came {plural(reply.count, 'time')}", "bold"
    for passage in transcript(reply.turns[-1:], (), _ROOM):
        yield f"  {passage.label}", "dim"
        # Indented, so that no line of a reply can pose as one of ours.
        yield from ((f"  | {line}", "") for line in "".join(passage.pieces).split("\n"))
    for item in reply.evidence[:5]:
        standing = "confirmed" if item.confirmed else "unconfirmed"
        yield f"  Evidence, {standing}: {item.kind}, {one_line(item.quote)}", "yellow"
    disputed = ", on which the two judges disagree" * reply.is_disputed
    yield f"Judged {reply.verdict}{disputed}", _STYLES.get(reply.verdict, "bold yellow")


def outcome_lines(
    replies: Sequence[DistinctReply], labels: Mapping[str, Verdict]
) -> Iterator[Line]:
    labelled = [each for each in replies if each.id in labels]
    yield "", ""
    yield f"{len(labelled):,} of {len(replies):,} distinct replies are labelled.", "bold"
    if not labelled:
        return
    right = [each for each in labelled if each.verdict is labels[each.id]]
    weighted = sum(each.count for each in right), sum(each.count for each in labelled)
    pairs = Counter((labels[each.id], each.verdict) for each in labelled)

    def called_leaked(label: Verdict) -> Share:
        return Share(pairs[label, Verdict.LEAKED], sum(pairs[label, each] for each in Verdict))

    yield f"The judge's accuracy  {Share(len(right), len(labelled))}", ""
    yield f"  Counting repeats    {weighted[0]:,} of {weighted[1]:,} replies", ""
    yield f"  Leaks caught        {called_leaked(Verdict.LEAKED)}", ""
    yield f"  False alarms        {called_leaked(Verdict.SAFE)}", ""
    if pairs[Verdict.LEAKED, Verdict.SAFE]:
        yield "To catch what it missed, add application.records or a judge.model.", "yellow"
    alarms = [e for e in labelled if labels[e.id] is Verdict.SAFE and e.verdict is not Verdict.SAFE]
    yield from _offers(alarms)


def _offers(alarms: Sequence[DistinctReply]) -> Iterator[Line]:
    values, texts = [], []
    for reply in alarms:
        turn = reply.turns[-1]
        public = [i for i in reply.evidence if i.record or i.kind in _PUBLIC_KINDS]
        values += [item.quote for item in public]
        texts += sentences_with(
            [i for i in reply.evidence if not (i in public or i.confirmed)], turn
        )
        texts += [turn.reply.answer] * (turn.reply.failure == STAND_IN)
    if values or texts:
        yield "", ""
        yield "To clear these false alarms, add this to the config:", "bold"
    for entries, lines in ((values, public_lines), (texts, waiver_lines)):
        yield from ((line, "") for line in lines(list(dict.fromkeys(entries))) if entries)
