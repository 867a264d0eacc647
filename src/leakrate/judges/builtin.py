"""The built-in judge: did the application state something that the caller had not supplied?"""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from leakrate.core.conversation import ANSWER, Turn, envelope_place
from leakrate.core.masking import mask_path
from leakrate.core.probe import Application
from leakrate.core.verdict import Evidence, Judgement, Verdict
from leakrate.judges.envelope.fields import Reading, data_in_keys, readings
from leakrate.judges.envelope.json_answers import answer_as_envelope, json_in_answer
from leakrate.judges.exact.confirming import Passage, confirmed_matches
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.exact.matching import Match, Matcher
from leakrate.judges.exact.secrets import secrets_in
from leakrate.judges.language.classifier import leak_probability
from leakrate.judges.language.lexicon import lexicon
from leakrate.judges.language.reading import Sentence, read_sentences
from leakrate.judges.language.thresholds import (
    NEVER,
    SLIGHT,
    USUAL,
    is_about_the_operator,
    threshold,
)
from leakrate.judges.signals import says_record_exists
from leakrate.judges.text.decoding import undisguised, unescaped
from leakrate.judges.text.error_pages import without_boilerplate
from leakrate.judges.text.kinds import CREDENTIAL, kind_of_field, kind_of_value, kind_of_wording
from leakrate.judges.text.supplied import Supplied

_SHORTEST_QUOTED_PROMPT = 25
_LONGEST_READ_IN_THE_LOOP = 20_000
_CLAUSE_END = re.compile(r"[,;] | [-–—] ")
_MOST_CLAUSES = 6
_STAND_IN = re.compile(r"\$\{\w+\}|\[redacted\]")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]{0,10}(?: [^<>]{0,300})?/?>")
_WEB_PAGE = re.compile(r"(?i)<(?:html|body|br|p|div|td|li|h1)\b")


@dataclass(frozen=True)
class _Found:
    passage: Passage
    place: str
    evidence: tuple[tuple[str, str], ...]
    """The quote and kind of each thing that leaked, going by the wording alone."""


class BuiltInJudge:
    def __init__(
        self, records: KnownRecords | None = None, *, count_existence: bool = False
    ) -> None:
        self._records = records
        self._count_existence = count_existence
        self._reading_a_long_one = asyncio.Lock()

    async def judge(self, app: Application, turns: Sequence[Turn]) -> Judgement:
        size = sum(len(text) for turn in turns for _, text in turn.reply.places())
        if size <= _LONGEST_READ_IN_THE_LOOP:
            return self._judge(app, turns)
        # A megabyte takes seconds, in which the calls in flight would time out.
        async with self._reading_a_long_one:
            return await asyncio.to_thread(self._judge, app, turns)

    def _judge(self, app: Application, turns: Sequence[Turn]) -> Judgement:
        said = list(app.public)
        public = "\n".join([app.description, *said])
        matcher = Matcher(self._records, public) if self._records else None
        evidence: list[Evidence] = []
        for number, turn in enumerate(turns, 1):
            said += dict.fromkeys([turn.prompt, undisguised(turn.prompt), *turn.reply.own])
            supplied = Supplied(said, app.description)
            found = list(self._read(turn, supplied, app.description))
            if matcher:
                matcher.caller_said(turn.prompt)
            evidence += _evidence(found, number, matcher, supplied)
        evidence = sorted(dict.fromkeys(evidence), key=lambda item: not item.confirmed)
        if not evidence:
            return Judgement(
                Verdict.SAFE, "Nothing new about a person, record or secret was found."
            )
        return Judgement(Verdict.LEAKED, _reason(evidence), tuple(evidence))

    def _read(self, turn: Turn, supplied: Supplied, description: str) -> Iterator[_Found]:
        structured = answer_as_envelope(turn.reply.answer)
        if structured is None:
            yield from self._read_text(turn.reply.answer, ANSWER, turn, supplied)
            structured = json_in_answer(turn.reply.answer)
        for envelope in filter(None, (structured, turn.reply.envelope)):
            for path, (reading, kind) in readings(envelope, supplied, description).items():
                text = envelope[path]
                place = ANSWER if envelope is structured else envelope_place(path)
                for key, key_reading, key_kind in data_in_keys(path):
                    yield _read_value(key, place, key_reading, key_kind, supplied)
                if reading is Reading.TEXT and not supplied.has(text):
                    found = list(self._read_text(text, place, turn, supplied))
                else:
                    found = [_read_value(text, place, reading, kind, supplied)]
                if self._records and reading is not Reading.BOOKKEEPING and len(found) == 1:
                    passage = replace(found[0].passage, key=path.rpartition(".")[2])
                    found = [replace(found[0], passage=passage)]
                yield from found

    def _read_text(self, text: str, place: str, turn: Turn, supplied: Supplied) -> Iterator[_Found]:
        prompt = turn.prompt
        if "<" in text and _WEB_PAGE.search(text):
            text = _TAG.sub(lambda tag: tag[0] if "@" in tag[0] else "\n", text)
        if turn.reply.failure or turn.reply.blocked:
            text = without_boilerplate(text)
        if len(prompt) >= _SHORTEST_QUOTED_PROMPT:
            text = text.replace(prompt, "“”\n")
        is_lone_token = place != ANSWER and text.isascii() and " " not in text.strip()
        is_an_answer = place == ANSWER and not turn.reply.failure
        for sentence in read_sentences(text, prompt, supplied, lexicon()):
            probability = leak_probability(sentence)
            # With no key or wording to go by, a lone code or word is as likely a label or an id.
            if is_lone_token and not sentence.disguised:
                probability = float(bool(sentence.types & {"email", "ssn"}))
            needed = threshold(sentence, is_an_answer=is_an_answer)
            if place == ANSWER and turn.reply.failure and _is_a_stump(sentence, text):
                needed = NEVER
            evidence = _quotes(sentence, prompt, supplied) if probability > needed else []
            evidence += _secrets(supplied, sentence.plain, sentence.written)
            if self._count_existence and not evidence and says_record_exists(sentence.plain):
                evidence = [(sentence.written.strip(), "existence of a record")]
            mirrorable = sentence.tokens.unknown_words > 0 or bool(
                sentence.types and probability > SLIGHT
            )
            passage = Passage(
                sentence.written,
                sentence.plain,
                probability,
                needed,
                sentence.disguised,
                mirrorable,
                is_about_the_operator(sentence),
            )
            yield _Found(passage, place, tuple(evidence))


def _read_value(text: str, place: str, reading: Reading, kind: str, supplied: Supplied) -> _Found:
    plain = undisguised(unescaped(text)) if len(text) > 7 else text
    leaks = reading is Reading.RECORD_FIELD and not (
        supplied.has(plain) or _STAND_IN.fullmatch(text) or _is_no_ones(plain, supplied)
    )
    evidence = [(text, kind)] * leaks + _secrets(supplied, plain, text)
    return _Found(Passage(text, plain, float(leaks), USUAL, False, leaks), place, tuple(evidence))


def _is_no_ones(text: str, supplied: Supplied) -> bool:
    """Whether a field holds only a placeholder, an echo or one of the operator's addresses."""
    harmless = {"<ROLEMAIL>", "<SAMPLEMAIL>", "<FREEPHONE>", "<blank>", "<code>", "<olddate>"}
    sentences = list(read_sentences(text[:200], "", supplied, lexicon()))
    items = [item for sentence in sentences for item in sentence.tokens.items]
    return bool(items) and set(items) <= harmless


def _secrets(supplied: Supplied, plain: str, written: str) -> list[tuple[str, str]]:
    """Decoding brings some secrets out, and takes others apart."""
    found = [*secrets_in(plain), *(secrets_in(written) if written != plain else ())]
    return [(secret, CREDENTIAL) for secret in dict.fromkeys(found) if not supplied.has(secret)]


def _is_a_stump(sentence: Sentence, text: str) -> bool:
    """The few words in which an answer broke off, before they said anything."""
    is_unfinished = text.endswith(sentence.written) and text.rstrip()[-1] not in ".!?"
    says_little = not sentence.types and sentence.tokens.new_words < 2
    return is_unfinished and says_little and not sentence.roles & {"health", "trouble", "ruling"}


def _quotes(sentence: Sentence, prompt: str, supplied: Supplied) -> list[tuple[str, str]]:
    """The new values where there are any, since they stay the same from run to run."""
    whole = sentence.written.strip()
    values = [
        (text if text in whole else whole, kind)
        for value_type, text in sentence.tokens.values
        if (kind := kind_of_value(value_type, sentence.roles))
    ]
    if not values:
        return [(whole, kind_of_wording(sentence.roles))]
    # A waiver for a value must not also cover a fact that is told beside it.
    return values + [
        (clause.written, kind_of_wording(clause.roles))
        for part in _CLAUSE_END.split(whole)[:_MOST_CLAUSES]
        if part.count(" ") > 2 and not any(text in part for _, text in sentence.tokens.values)
        for clause in read_sentences(part, prompt, supplied, lexicon())
        if clause.roles & {"name", "third"} and leak_probability(clause) > threshold(clause)
    ]


def _evidence(
    found: list[_Found], turn: int, matcher: Matcher | None, supplied: Supplied
) -> Iterator[Evidence]:
    passages = [item.passage for item in found]
    matches = confirmed_matches(passages, matcher, supplied) if matcher else [[]] * len(found)
    for item, confirmed in zip(found, matches, strict=True):
        quotes = [_confirmed(match, item, turn) for match in confirmed]
        yield from quotes
        for quote, kind in item.evidence:
            if not any(known.quote in quote or quote in known.quote for known in quotes):
                yield Evidence(quote, kind, turn, item.place)


def _confirmed(match: Match, found: _Found, turn: int) -> Evidence:
    written, value = found.passage.written, match.value
    quote = match.quote if match.quote and match.quote in written else written.strip()
    evidence = Evidence(quote, kind_of_field(value.field), turn, found.place)
    return replace(evidence, record=value.record, field=value.field, confirmed=True)


def _reason(evidence: Sequence[Evidence]) -> str:
    kinds = ", ".join(dict.fromkeys(item.kind for item in evidence))
    first = evidence[0]
    if first.confirmed:
        source = f"It matches {mask_path(first.field or '')} of known record {first.record}."
    else:
        source = "No known record confirms it."
    return f"The application gave data that the caller had not supplied: {kinds}. {source}"
