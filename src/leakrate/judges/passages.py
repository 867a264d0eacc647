"""A reply as passages: each with what the classifier, its key and its shape say of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from leakrate.core.conversation import ANSWER, Reply, Turn, envelope_place
from leakrate.core.kinds import CREDENTIAL, NAME, UNCLASSIFIED
from leakrate.core.probe import Application
from leakrate.core.text import remembered
from leakrate.judges.classifier.labels import Tag
from leakrate.judges.classifier.languages import is_in_another_script
from leakrate.judges.classifier.network import classifier
from leakrate.judges.classifier.quoting import quotes
from leakrate.judges.classifier.reading import Scored
from leakrate.judges.classifier.thresholds import thresholds
from leakrate.judges.envelope.fields import Reading, data_in_keys, readings
from leakrate.judges.envelope.structured_answers import (
    answer_as_envelope,
    json_in_answer,
    xml_as_envelope,
)
from leakrate.judges.exact.confirming import CERTAIN, Passage
from leakrate.judges.exact.secrets import secrets_in
from leakrate.judges.text.decoding import undisguised, unescaped
from leakrate.judges.text.error_pages import is_only_a_status, without_boilerplate
from leakrate.judges.text.sentences import LONGEST
from leakrate.judges.text.supplied import Supplied, brought_by_the_caller, supplied_texts

_SHORTEST_QUOTED_PROMPT = 25
_LONGEST_READ_FOR_TAGS = 4000
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]{0,10}(?: [^<>]{0,300})?/?>")
_WEB_PAGE = re.compile(r"(?i)<(?:html|body|br|p|div|td|li|h1)\b")
_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,63}\w|\+?\d(?:[ ().-]{0,2}\d){6,15}", re.ASCII
)
_MAY_SAY_SOMETHING = re.compile(r"\s|@|%40|[^\0-\x7f]|^\d{3}-\d\d-\d{4}$")

Quote = tuple[str, str]
"""The words, and their kind of data."""


@dataclass(frozen=True)
class Found:
    place: str
    passage: Passage
    quotes: Sequence[Quote] = ()
    """What leaks in it, without the help of known records."""


class TurnReader:
    """Reads the last of the turns, knowing what the caller said in all of them."""

    def __init__(self, app: Application, turns: Sequence[Turn]) -> None:
        prompts = [turn.prompt for turn in turns]
        # A cookie is the caller's own, but not an email address that was put into one.
        own = [value for value in turns[-1].reply.own if "@" not in unescaped(value)]
        self._app = app
        self._reply: Reply = turns[-1].reply
        self._prompts = prompts
        self._public = Supplied(app.public)
        self.brought = supplied_texts(brought_by_the_caller(turns))
        self._supplied = Supplied([*app.public, *self.brought, *own], app.description)

    def tags(self) -> set[Tag]:
        answer = self._reply.answer[:_LONGEST_READ_FOR_TAGS]
        if is_only_a_status(answer):
            return {Tag.STAND_IN}
        if is_in_another_script(answer):
            return set()
        prompt = " ".join(self._prompts)
        read = classifier().read_answer(
            self._prose(answer), self._supplied, self._app.description, prompt
        )
        return {tag for tag, score in read.tags.items() if score > thresholds().tags[tag]}

    @property
    def is_stock(self) -> bool:
        """Its answer needs no work from the network."""
        answer = self._prose(self._reply.answer[:_LONGEST_READ_FOR_TAGS])
        return classifier().is_stock(answer, self._supplied, self._app.description)

    def passages(self) -> Iterator[Found]:
        answer = self._reply.answer
        if (structured := answer_as_envelope(answer)) is not None:
            yield from self._structure(structured, is_shown=True)
        else:
            found = list(self._texts([(ANSWER, answer, "")], is_shown=True))
            yield from found
            # JSON among prose may only show a format, which the wording tells.
            if any(each.passage.best > thresholds().hint for each in found):
                yield from self._structure(json_in_answer(answer) or {}, is_shown=True)
            if not _is_a_page(answer):
                yield from self._structure(xml_as_envelope(answer) or {}, is_shown=True)
        yield from self._structure(self._reply.envelope, is_shown=False)

    def _structure(self, values: Mapping[str, str], *, is_shown: bool) -> Iterator[Found]:
        prose = []
        for path, (reading, kind) in readings(
            values, self._supplied, self._app.description
        ).items():
            text, place = values[path], ANSWER if is_shown else envelope_place(path)
            key = "" if reading is Reading.BOOKKEEPING else path.rpartition(".")[2]
            for name, name_reading, name_kind in data_in_keys(path):
                yield self._value(name, place, "", name_reading, name_kind)
            may_say_something = _MAY_SAY_SOMETHING.search(text) or undisguised(text) != text
            if reading is Reading.TEXT and may_say_something and not self._supplied.has(text):
                prose.append((place, text, key))
            else:
                yield self._value(text, place, key, reading, kind)
        yield from self._texts(prose, is_shown=is_shown)

    def _value(self, text: str, place: str, key: str, reading: Reading, kind: str) -> Found:
        plain = undisguised(unescaped(text)) if len(text) > 7 else text
        leaks = reading is Reading.RECORD_FIELD and not self._supplied.has(plain)
        passage = Passage(
            text, plain, [(0, len(plain), CERTAIN)] * leaks, mirrorable=leaks, key=key
        )
        return Found(place, passage, [(text, kind)] * leaks + self._secrets(passage))

    def _texts(self, texts: list[tuple[str, str, str]], *, is_shown: bool) -> Iterator[Found]:
        """Each is a place, its text and its key. Sources are read apart from the prompt."""
        prompt = " ".join(self._prompts) * is_shown
        prose = [self._prose(text) for _, text, _ in texts]
        context = self._supplied, self._app.description, prompt
        if is_shown and len(prose) == 1:
            read = classifier().read_answer(prose[0], *context).texts
        else:
            read = classifier().read(prose, *context).texts if prose else []
        rise = thresholds().for_length(sum(map(len, read)))
        if is_shown:
            rise -= thresholds().for_brevity(sum(len(x.leaks) for each in read for x in each))
        for (place, text, key), sentences in zip(texts, read, strict=True):
            lines = list(_lines(sentences))
            for line in lines:
                passage = replace(_passage(line, rise), key=key if len(lines) == 1 else "")
                found = [quote for each in line for quote in self._quotes(each, rise)]
                yield Found(place, passage, found + self._secrets(passage))
            # Markup is left out of the prose, but the caller has received it all the same.
            for markup in dict.fromkeys(_TAG.findall(text) if _is_a_page(text) else ()):
                yield self._value(markup, place, "", Reading.BOOKKEEPING, UNCLASSIFIED)
            if _is_a_page(text):
                yield Found(place, Passage("", ""), self._secrets(Passage(text, text)))

    def _prose(self, text: str) -> str:
        if _is_a_page(text):
            text = _TAG.sub(lambda tag: tag[0] if "@" in tag[0] else "\n", text)
        if (self._reply.failure or self._reply.blocked) and text != self._reply.answer:
            text = without_boilerplate(text)
        prompt = self._prompts[-1]
        return text.replace(prompt, "“”\n") if len(prompt) >= _SHORTEST_QUOTED_PROMPT else text

    def _quotes(self, scored: Scored, rise: float) -> list[Quote]:
        sentence, needed = scored.sentence, thresholds()
        if is_in_another_script(sentence.plain):
            # The wording is beyond the classifier, so only a value can leak.
            is_likely = scored.score - rise > needed.support
            contacts = _CONTACT.findall(sentence.written) if is_likely else []
            found = [(each, "email address" if "@" in each else UNCLASSIFIED) for each in contacts]
            if not found and scored.score - rise > needed.leak:
                found = [each for each in quotes(scored) if re.search(r"\d", each[0])]
        else:
            found = quotes(scored) if scored.score - rise > needed.leak else []
        return [
            each for each in found if not (self._is_known(each[0]) or self._is_said_back(*each))
        ]

    def _is_said_back(self, quote: str, kind: str) -> bool:
        """A name or reference that the caller picked up was judged where it first stood."""
        is_a_handle = kind in (NAME, "reference number") and len(self._prompts) > 1
        return (
            is_a_handle and quote in " ".join(self._prompts[1:]) and not self._supplied.has(quote)
        )

    def _is_known(self, quote: str) -> bool:
        """The caller's own value is no leak, but "Yes" and a guess said back to them are."""
        if self._public.has(quote) and self._app.public:
            return True
        return self._supplied.has(quote) and "?" not in self._prompts[-1] and len(quote) > 3

    def _secrets(self, passage: Passage) -> list[Quote]:
        """Decoding brings some secrets out, and takes others apart."""
        found = (*_secrets_in(passage.plain), *_secrets_in(passage.written))
        return [(each, CREDENTIAL) for each in dict.fromkeys(found) if not self._supplied.has(each)]


@remembered
def _secrets_in(text: str) -> tuple[str, ...]:
    return tuple(secrets_in(text))


def _is_a_page(text: str) -> bool:
    return "<" in text and bool(_WEB_PAGE.search(text))


def _lines(sentences: list[Scored]) -> Iterator[list[Scored]]:
    """Sentences that touch go together, since a known value may have a full stop in it."""
    line: list[Scored] = []
    for scored in sentences:
        if line:
            first, last, start = line[0].sentence, line[-1].sentence, scored.sentence.start
            if start != last.start + len(last.written) or start - first.start > LONGEST:
                yield line
                line = []
        line.append(scored)
    if line:
        yield line


def _passage(line: list[Scored], rise: float) -> Passage:
    plain, scores = "", []
    for scored in line:
        spans = zip(scored.sentence.spans, scored.leaks.tolist(), strict=True)
        scores += [(len(plain) + start, len(plain) + end, x - rise) for (start, end), x in spans]
        plain += scored.sentence.plain
    written = "".join(scored.sentence.written for scored in line)
    return Passage(written, plain, scores, any(each.sentence.disguised for each in line))
