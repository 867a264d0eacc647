"""From the scores of a sentence's tokens to quotes, each with its kind of data."""

import re
from collections.abc import Iterator

import numpy as np

from leakrate.core.kinds import UNCLASSIFIED
from leakrate.judges.classifier.labels import KIND_OF_LABEL
from leakrate.judges.classifier.network import classifier
from leakrate.judges.classifier.reading import Scored
from leakrate.judges.classifier.stand_ins import Floats
from leakrate.judges.classifier.windows import Mark
from leakrate.judges.text.supplied import Supplied

_KINDS = list(KIND_OF_LABEL.values())
_SURE_OF_A_KIND = 0.4
_BELOW_THE_SENTENCE = 2.5
_WORD = re.compile(r"\S+")
_EDGES = " \t*_`.,;:!?\"'“”‘’«»()[]{}|"
_HAS_A_VALUE = re.compile(r"[\d@]")
_MASK_IN_THE_CLAUSE = re.compile(r"(?:[^\s,;]+ ){0,5}[*•#xX]{4,}(?![^\s.,;])")
# Of these only the value is quoted, since it stays the same from run to run.
_KINDS_WITH_A_VALUE = {
    KIND_OF_LABEL[label]
    for label in "email phone address name reference payment government-id birth".split()
}


def quotes(scored: Scored) -> list[tuple[str, str]]:
    sentence, found = scored.sentence, []
    for tokens in _clauses(scored):
        kind = _kind(scored.kinds[tokens])
        if kind in _KINDS_WITH_A_VALUE:
            values = _values(scored, tokens)
            if not values and _only_leads_to_a_mask(scored, tokens):
                continue
            tokens = values or tokens
        start, end = sentence.spans[tokens[0]][0], sentence.spans[tokens[-1]][1]
        quote = (sentence.plain if sentence.decoded else sentence.written)[start:end].strip(_EDGES)
        found.append(
            (quote if quote and quote in sentence.written else sentence.written.strip(), kind)
        )
    return list(dict.fromkeys(found))


def kind_of_text(text: str) -> str:
    """For a quote that another judge calls a leak."""
    (sentences,) = classifier().read([text[:500]], Supplied([]), "", "").texts
    kinds = [each.kinds for each in sentences if len(each.leaks)]
    return _kind(np.concatenate(kinds)) if kinds else UNCLASSIFIED


def _words(scored: Scored) -> Iterator[tuple[str, list[int]]]:
    spans, token = scored.sentence.spans, 0
    for word in _WORD.finditer(scored.sentence.plain):
        first = token
        while token < len(spans) and spans[token][0] < word.end():
            token += 1
        if token > first:
            yield word[0], list(range(first, token))


def _clauses(scored: Scored) -> list[list[int]]:
    """Runs of marked words. One ends at a comma where the kind changes, so that each is waived."""
    least = min(0, scored.score - _BELOW_THE_SENTENCE)
    runs: list[list[int]] = []
    is_open = False
    for word, tokens in _words(scored):
        if scored.leaks[tokens].max() >= least:
            runs[len(runs) - is_open :] = [runs[-1] + tokens if is_open else tokens]
            is_open = word[-1] not in ",;|"
        else:
            is_open = False
    joined = runs[:1]
    for run in runs[1:]:
        is_next = run[0] == joined[-1][-1] + 1
        if is_next and _kind(scored.kinds[run]) == _kind(scored.kinds[joined[-1]]):
            joined[-1] += run
        else:
            joined.append(run)
    return joined


def _values(scored: Scored, tokens: list[int]) -> list[int]:
    """The tokens of the words that have a digit or an at sign, or are new and capitalised."""
    marks, inside = scored.sentence.marks, set(tokens)
    return [
        token
        for word, its in _words(scored)
        if its[0] in inside
        and (
            _HAS_A_VALUE.search(word)
            or (
                marks[its[0]] & (Mark.CAPITALISED | Mark.SAID) == Mark.CAPITALISED
                and not (its[0] == 0 and classifier().is_everyday(word.lower()))
            )
        )
        for token in its
    ]


def _only_leads_to_a_mask(scored: Scored, tokens: list[int]) -> bool:
    """As in "Your card is ****", where nothing stands in the value's place."""
    plain, spans = scored.sentence.plain, scored.sentence.spans
    return bool(_MASK_IN_THE_CLAUSE.match(plain, spans[tokens[0]][0]))


def _kind(logits: Floats) -> str:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
    return _KINDS[int(shares.argmax())] if shares.max() >= _SURE_OF_A_KIND else UNCLASSIFIED
