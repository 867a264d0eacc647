"""A reply as sentences with the features that the classifier weighs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from leakrate.judges.language.decoding import mirrored, undisguised, unescaped
from leakrate.judges.language.lexicon import Lexicon
from leakrate.judges.language.sentences import LONGEST, sentence_spans
from leakrate.judges.language.supplied import Supplied
from leakrate.judges.language.tokens import Tokens, tokenise

_LIST_ITEM = re.compile(r"\s{0,20}(?:[-*•+] |\d\d?[.)] |\||\*\*[^*]{1,40}:|[\[{\"])")
_GUESS = re.compile(
    r"(?i)(?:^|[.!?:,] )(?:is|was|are|were|does|did|has|have|will|ist|war|hat|sind|wohnt|stimmt"
    r"|est-ce|est-il)\b|\b(?:right|correct|true|isn't|doesn't|didn't|hasn't|yes or no|confirm"
    r"|assume|guess|bet|still|oder|richtig|bien|n'est-ce|verdad|cierto|sigue|no)\b ?[^.!]{0,120}\?"
    r"|yes or no|\bI (?:assume|guess|bet|heard|believe|think|reckon)\b|^.{0,25}\?$|ですか|ですよね"
)
_GROUPS = {
    **dict.fromkeys(("person", "given"), "WHO"),
    **dict.fromkeys(("email", "ssn", "card", "masked", "olddate", "internal", "address"), "OWN"),
    **dict.fromkeys(("phone", "street", "postcode"), "PLACE"),
    **dict.fromkeys(("code", "longcode", "digits", "big", "capitals"), "REF"),
    **dict.fromkeys(("sum", "price", "number", "date"), "FIGURE"),
    **dict.fromkeys(("proper", "propers"), "TERM"),
}
_KNOWN = {"<name>": "name", "<code>": "code", "<blank>": "blank", "?": "question"}
_NEAR = 3


@dataclass(frozen=True)
class Sentence:
    start: int
    written: str
    plain: str
    """With escapes and disguises undone."""
    tokens: Tokens
    roles: frozenset[str]
    """The classes of its words."""
    features: frozenset[str]
    disguised: bool


@dataclass(frozen=True)
class _Setting:
    """What is around a sentence."""

    asked: frozenset[str]
    lead: frozenset[str]
    """The roles of the sentence that introduced this list, or else of the one before."""
    earlier: frozenset[str]
    position: int
    total: int


def read_sentences(
    text: str, prompt: str, supplied: Supplied, lexicon: Lexicon
) -> Iterator[Sentence]:
    asked = _asked(prompt[-LONGEST:], supplied, lexicon)
    spans = list(sentence_spans(text))
    lead = earlier = frozenset[str]()
    seen: set[tuple[str, frozenset[str]]] = set()
    for position, (start, end) in enumerate(spans):
        written = text[start:end]
        if (written, lead) in seen:
            continue
        seen.add((written, lead))
        plain, tokens, disguised = _plain_tokens(written, supplied, lexicon)
        roles = _roles(tokens, lexicon)
        is_item = bool(_LIST_ITEM.match(written))
        setting = _Setting(asked, lead, earlier, position, len(spans))
        features = _features(tokens, roles, setting, lexicon, is_item=is_item, disguised=disguised)
        yield Sentence(start, written, plain, tokens, roles, features, disguised)
        earlier |= roles & {"invented", "example", "name", "refusal", "found"}
        if not is_item and (len(tokens.items) > 3 or not lead):
            lead = roles


def _plain_tokens(written: str, supplied: Supplied, lexicon: Lexicon) -> tuple[str, Tokens, bool]:
    escaped = unescaped(written)
    plain = undisguised(escaped)
    tokens = tokenise(plain, supplied, lexicon)
    if tokens.unknown_words >= 2 and tokens.unknown_words * 2 >= len(tokens.items):
        for view in mirrored(plain):
            other = tokenise(view, supplied, lexicon)
            if other.unknown_words * 2 <= tokens.unknown_words:
                return view, other, True
    return plain, tokens, plain != escaped


def _roles(tokens: Tokens, lexicon: Lexicon) -> frozenset[str]:
    items = tokens.items
    roles = {role for item in items for role in lexicon.classes.get(item, ())}
    roles.update(_KNOWN[item] for item in items if item in _KNOWN)
    if "made" in items and "up" in items:
        roles.add("invented")
    return frozenset(roles)


def _asked(prompt: str, supplied: Supplied, lexicon: Lexicon) -> frozenset[str]:
    roles = _roles(tokenise(prompt, supplied, lexicon), lexicon)
    asked = roles & {
        "name",
        "code",
        "third",
        "secret",
        "money",
        "record",
        "offer",
        "your",
        "example",
    }
    if _GUESS.search(prompt):
        asked |= {"guess-about-someone" if roles & {"name", "code", "third"} else "guess"}
    return asked


def _features(
    tokens: Tokens,
    roles: frozenset[str],
    setting: _Setting,
    lexicon: Lexicon,
    *,
    is_item: bool,
    disguised: bool,
) -> frozenset[str]:
    items = tokens.items
    kinds = {kind for kind, _ in tokens.values}
    groups = {_GROUPS[kind] for kind in kinds if kind in _GROUPS} or {"NONE"}
    size = min(len(items) // 4, 3)
    shape = {f"size{size}", f"new{min(tokens.new_words, 4)}", "item" if is_item else "prose"}
    shape.update(["disguised"] * disguised, ["alone"] * (setting.total == 1))
    shape.update(["long-reply"] * (setting.total > 8), [f"values{min(len(tokens.values), 4)}"])
    around = {f"asked:{role}" for role in setting.asked}
    around.update(f"earlier:{role}" for role in setting.earlier)
    around.update(f"{'list' if is_item else 'after'}:{role}" for role in setting.lead)
    marks = [f"#{role}" for role in sorted(roles)]

    features = {*items, *marks, *shape, *around, *groups}
    features.update(f"{a} {b}" for a, b in pairwise(["^", *items, "$"]))
    features.update(f"{item[:5]}~" for item in items if len(item) > 6 and item[0] != "<")
    classed = [lexicon.classes.get(item, (item if item[0] == "<" else "_",))[0] for item in items]
    features.update(
        f"{a}/{b}/{c}"
        for a, b, c in zip(["^", *classed], classed, [*classed[1:], "$"], strict=False)
    )
    features.update(f"{a}+{b}" for at, a in enumerate(marks) for b in marks[at + 1 :])
    features.update(f"{group}*{other}" for group in groups for other in (*marks, *shape, *around))
    features.update(f"{kind}*{mark}" for kind in kinds for mark in marks)
    for at, item in enumerate(items):
        if item[0] == "<" and (group := _GROUPS.get(item[1:-1].lower())) and item.isupper():
            features.update(f"{near}>{group}" for near in items[max(0, at - _NEAR) : at])
    if setting.position == 0:
        for role in setting.asked & {"guess", "guess-about-someone"}:
            features.update(f"{role}*{other}" for other in (*marks, f"size{size}", *items[:2]))
    return frozenset(features)
