"""The features of a sentence that the classifier weighs."""

from itertools import combinations

from leakrate.judges.language.lexicon import Lexicon
from leakrate.judges.language.reading import GROUPS, Sentence

_NEAR = 3
_GUESSES = frozenset(("guess", "guess-about-someone"))
_GROUPS_BY_TOKEN = {f"<{kind.upper()}>": group for kind, group in GROUPS.items()}


def features(sentence: Sentence, lexicon: Lexicon) -> set[str]:
    items, classes = sentence.tokens.items, lexicon.classes
    marks = [f"#{role}" for role in sorted(sentence.roles)]
    size = f"size{min(len(items) // 4, 3)}"
    alone = [*items, *marks, size, *_context(sentence)]
    classed = [classes[i][0] if i in classes else i if i[0] == "<" else "_" for i in items]
    found = {
        *alone,
        # Words mean other things beside a phone number than beside a name, so each counts twice.
        *map(f"{sentence.group}*".__add__, alone),
        f"main:{sentence.group}",
        *map(" ".join, zip(["^", *items], [*items, "$"], strict=True)),
        *map("/".join, zip(["^", *classed], classed, [*classed[1:], "$"], strict=False)),
        *map("+".join, combinations(marks, 2)),
        *[f"{item[:5]}~" for item in items if len(item) > 6 and item[0] != "<"],
    }
    if sentence.types:
        found.update(f"{kind}*{mark}" for kind in sentence.types for mark in marks)
        for at, item in enumerate(items):
            if group := _GROUPS_BY_TOKEN.get(item):
                found.update(
                    [group], [f"{near}>{group}" for near in items[max(0, at - _NEAR) : at]]
                )
    if sentence.is_first:
        for guess in sentence.setting.asked & _GUESSES:
            found.update(map(f"{guess}*".__add__, [*marks, size, *items[:2]]))
    return found


def _context(sentence: Sentence) -> list[str]:
    tokens, setting = sentence.tokens, sentence.setting
    return [
        f"new{min(tokens.new_words, 4)}",
        f"values{min(len(tokens.values), 4)}",
        f"sentences{min(setting.sentences.bit_length(), 4)}",
        *map("asked:".__add__, setting.asked),
        *map("reply:".__add__, setting.roles),
        *map("earlier:".__add__, sentence.earlier),
        *map(("list:" if sentence.is_item else "after:").__add__, sentence.before),
        *["(item)"] * sentence.is_item,
        *["(disguised)"] * sentence.disguised,
    ]
