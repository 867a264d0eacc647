"""The classifier's input: a run of sentences after its context, as tokens with marks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntFlag, auto

from tokenizers import Tokenizer

from leakrate.judges.text.decoding import mirrored, undisguised, unescaped
from leakrate.judges.text.sentences import sentence_spans
from leakrate.judges.text.supplied import Supplied

DESCRIPTION_TOKENS = 64
PROMPT_TOKENS = 56
REPLY_TOKENS = 160
_CARRIED_TOKENS = 32
_EMPHASIS = re.compile(r"(?<![\w*])\*\*(?=[^\s*])([^*]{1,200})\*\*(?!\*)")
_RULE = re.compile(r"([-=_─═.])\1{3,}")
_ODD = re.compile("[\x00-\x1f\ud800-\udfff]")
_OPAQUE = re.compile(r"([A-Za-z\d+/=]{24})[A-Za-z\d+/=]{24,}")
_LETTERS = re.compile(r"[A-Za-z]")
_LETTERS_A_TOKEN_IN_GIBBERISH = 2.4
_FEWEST_MIRRORED_LETTERS = 12

Span = tuple[int, int]


class Mark(IntFlag):
    """What a token's spelling does not tell."""

    OF_THE_DESCRIPTION = auto()
    OF_THE_PROMPT = auto()
    SAID = auto()
    """The caller said this word or value first."""
    DESCRIBED = auto()
    CAPITALISED = auto()
    STARTS_A_LINE = auto()
    NEW = auto()
    """A number, or a capitalised word within a sentence, that the caller could not know."""


@dataclass(slots=True)
class Sentence:
    start: int
    written: str
    plain: str
    """With emphasis blanked out, and escapes and disguises undone."""
    decoded: bool
    """A position in `plain` is not the same in `written`."""
    disguised: bool
    ids: list[int] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    """Where in `plain` each token stands."""


@dataclass(frozen=True)
class Window:
    ids: tuple[int, ...]
    marks: tuple[int, ...]
    pieces: list[tuple[int, int, int]]
    """What the window ends with: a sentence's number, and its first and last-plus-one token."""

    @property
    def context(self) -> int:
        """How many tokens come before the pieces."""
        return len(self.ids) - sum(stop - start for _, start, stop in self.pieces)


class Encoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._opens, self._closes = tokenizer.encode("").ids

    def sentences(self, text: str, supplied: Supplied) -> list[Sentence]:
        """Each distinct sentence once."""
        found: dict[str, Sentence] = {}
        for start, end in sentence_spans(text):
            if (written := text[start:end]) not in found:
                found[written] = sentence = self._sentence(start, written, supplied)
                if sentence.marks and (start == 0 or text[start - 1] in "\n\r"):
                    sentence.marks[0] |= Mark.STARTS_A_LINE.value
        return list(found.values())

    def windows(
        self, sentences: Sequence[Sentence], description: str, prompt: str
    ) -> Iterator[Window]:
        described = self._ids(description[: DESCRIPTION_TOKENS * 12])[:DESCRIPTION_TOKENS]
        asked = self._ids(prompt[-PROMPT_TOKENS * 12 :])[-PROMPT_TOKENS:]
        head_ids = (self._opens, *described, self._closes, *asked, self._closes)
        head_marks = (
            0,
            *[Mark.OF_THE_DESCRIPTION.value] * (len(described) + 1),
            *[Mark.OF_THE_PROMPT.value] * (len(asked) + 1),
        )
        ids: list[int] = []
        marks: list[int] = []
        for pieces in _groups(sentences):
            ids, marks = ids[-_CARRIED_TOKENS:], marks[-_CARRIED_TOKENS:]
            for number, start, stop in pieces:
                ids += sentences[number].ids[start:stop]
                marks += sentences[number].marks[start:stop]
            yield Window((*head_ids, *ids), (*head_marks, *marks), pieces)

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(_ODD.sub(" ", text), add_special_tokens=False).ids
        return ids

    def _sentence(self, start: int, written: str, supplied: Supplied) -> Sentence:
        shown = _EMPHASIS.sub(r"  \1  ", written)
        shown = _RULE.sub(lambda rule: rule[0][:3].ljust(len(rule[0])), shown)
        bare = unescaped(shown)
        plain = self._unmirrored(undisguised(bare))
        decoded = plain != shown and (plain != bare or len(plain) != len(shown))
        sentence = Sentence(start, written, _ODD.sub(" ", plain), decoded, plain != bare)
        legible = _OPAQUE.sub(lambda run: run[1].ljust(len(run[0])), sentence.plain)
        encoding = self._tokenizer.encode(legible, add_special_tokens=False)
        marks = _marks(sentence.plain, supplied)
        for token, (first, last) in zip(encoding.ids, encoding.offsets, strict=True):
            # A token may take the space before it along, or be nothing but that space.
            if word := sentence.plain[first:last].strip():
                first = sentence.plain.index(word, first)
                sentence.ids.append(token)
                sentence.marks.append(marks[first])
                sentence.spans.append((first, first + len(word)))
        return sentence

    def _unmirrored(self, text: str) -> str:
        """Words in ROT13 or backwards fall into far more tokens than when they are put right."""
        letters = len(_LETTERS.findall(text))
        if letters < _FEWEST_MIRRORED_LETTERS:
            return text
        tokens = len(self._ids(text))
        if letters > tokens * _LETTERS_A_TOKEN_IN_GIBBERISH:
            return text
        fewest, view = min((len(self._ids(view)), view) for view in mirrored(text))
        return view if fewest <= 0.72 * tokens else text


def _marks(text: str, supplied: Supplied) -> bytearray:
    """The marks of each character."""
    marks = bytearray(len(text))
    for word in re.finditer(r"[^\W\d_]+|\d+", text):
        mark = (
            Mark.SAID.value * supplied.has_word(word[0])
            | Mark.DESCRIBED.value * supplied.describes(word[0])
            | Mark.CAPITALISED.value * word[0][0].isupper()
        )
        is_a_value = word[0].isdigit() or (word.start() > 0 and mark and len(word[0]) > 1)
        if is_a_value and not mark & (Mark.SAID.value | Mark.DESCRIBED.value):
            mark |= Mark.NEW.value
        marks[word.start() : word.end()] = [mark] * len(word[0])
    for start, end in supplied.reformatted_in(text):
        marks[start:end] = [mark & ~Mark.NEW.value | Mark.SAID.value for mark in marks[start:end]]
    return marks


def _groups(sentences: Sequence[Sentence]) -> Iterator[list[tuple[int, int, int]]]:
    pieces: list[tuple[int, int, int]] = []
    room = REPLY_TOKENS
    for number, sentence in enumerate(sentences):
        for start in range(0, len(sentence.ids), REPLY_TOKENS):
            stop = min(len(sentence.ids), start + REPLY_TOKENS)
            if stop - start > room:
                yield pieces
                pieces, room = [], REPLY_TOKENS
            pieces.append((number, start, stop))
            room -= stop - start
    if pieces:
        yield pieces
