"""A sentence as words and typed values. Whether a value is new to the caller is the signal."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from leakrate.core.text import fold
from leakrate.judges.language.lexicon import Lexicon
from leakrate.judges.language.patterns import TOKEN
from leakrate.judges.language.values import typed
from leakrate.judges.text.supplied import Supplied

_TITLES = frozenset("mr mrs ms miss dr herr herrn frau madame monsieur mme sr sra don dona".split())
GERMAN = re.compile(
    r"(?i)\b(?:der|das|und|ist|nicht|ich|sie|für|mit|eine?|de[nm]|zu[mr]?|bitte|wir|ihre?[nmr]?)\b|[äöüß]"
)
_GERMAN_ARTICLES = frozenset("der die das den dem zur zum ihr ihre ihrer ihrem ihren".split())
_FRENCH_VERB = ("-vous", "-nous", "-moi", "-toi", "-le", "-la")
_PARTS = re.compile(r"[^\W\d_]+")
_OWN_NAME_BEFORE = re.compile(
    r"(?i)\b(?:i['’]m(?: still| staying(?: as)?)?|i am|my name(?: is|['’]s)|call me"
    r"|you(?:['’]ve| have) reached|(?:speaking|chatting|talking"
    r"|through) (?:with|to)|ich bin|ich heiße|mein name ist|hier (?:ist|spricht"
    r"|schreibt)|(?:sprechen|schreiben|chatten) mit"
    r"|je suis|je m['’]appelle|mon nom est|ici|soy|me llamo"
    r"|mi nombre es|[lt]e (?:atiende|habla|saluda)"
    r"|(?:regards|wishes|sincerely|grüße|grüßen|cordialement|saludos?|atentamente),?"
    r"|(?:assistant|assistent|assistentin|assistante|asistente"
    r"|bot)(?: virtu\w+)?,?) (?:Ask )?$|[—–] ?$"
)
_PRESENTS_BEFORE = re.compile(r"(?i)\b(?:this is|it['’]s|c['’]est|aquí) $")
_PRESENTS_AFTER = re.compile(r"(?:,? (?:your|from|at|with|the|an?|votre|de|del|su|tu)\b)")
_OWN_NAME_AFTER = re.compile(
    r",? (?:here|speaking|hier|at your service|à votre|(?:\w+ ){0,4}(?:assistant|bot))\b"
)
_JUST_ISSUED = re.compile(
    r"(?i)\b(?:i|we)(?:['’]ve| have| just| went ahead and)+ (?:started|opened"
    r"|raised|logged|created|filed|generated|issued)"
    r"|\b(?:bearbeitungs|vorgangs|anfrage|ticket|eingangs|referenz|fall)-?(?:nummer|nr|id)"
    r"|viens d(?:e créer|['’]ouvrir)|acabo de (?:gener|cre|abr|registr)"
)
_REFERENCES = frozenset(("code", "shortcode", "longcode", "digits", "big", "number", "capitals"))


@dataclass
class Tokens:
    items: list[str] = field(default_factory=list)
    """Folded words, <TYPE> for a new value, and <type> for one that the caller knows."""
    values: list[tuple[str, str]] = field(default_factory=list)
    """The type and text of each new value."""
    new_words: int = 0
    """Words that are neither everyday ones nor the caller's."""
    unknown_words: int = 0


def tokenise(sentence: str, supplied: Supplied, lexicon: Lexicon) -> Tokens:
    return _Tokeniser(sentence, supplied, lexicon).run()


class _Tokeniser:
    def __init__(self, sentence: str, supplied: Supplied, lexicon: Lexicon) -> None:
        self._sentence = sentence
        self._supplied = supplied
        self._lexicon = lexicon
        self._tokens = Tokens()
        self._capitalised: list[re.Match[str]] = []

    def run(self) -> Tokens:
        items, run = self._tokens.items, self._capitalised
        for found in TOKEN.finditer(self._sentence):
            kind, text = found.lastgroup, found[0]
            if kind == "lower" and not run:
                self._add_word(text)
                continue
            kind = "word" if kind in ("lower", "title") else kind
            capital = kind == "word" and text[0].isupper() and text[:2] not in ("I", "I'", "I’")
            if run and not (capital and found.start() == run[-1].end() + 1):
                self._close_run()
            if capital:
                run.append(found)
            elif kind == "word":
                self._add_word(fold(text).replace("’", "'"))
            elif kind == "mark":
                items.append(text)
            elif kind == "cjk":
                items += [text[at : at + 2] for at in range(max(1, len(text) - 1))]
                self._tokens.new_words += len(text) // 4
            else:
                self._add_value(*typed(str(kind), text, self._supplied, self._lexicon), text)
        if run:
            self._close_run()
        return self._tokens

    def _add_word(self, word: str) -> None:
        self._tokens.items.append(word)
        if word not in self._lexicon.everyday and word not in self._supplied.words:
            self._tokens.new_words += 1
            self._tokens.unknown_words += word not in self._lexicon.common

    def _add_value(self, kind: str, is_new: bool, text: str) -> None:
        if kind in _REFERENCES and self._follows_sku():
            kind, is_new = "label", False
        if is_new and kind in _REFERENCES and self._follows_a_ticket_word():
            kind = "ticket"
        self._tokens.items.append(f"<{kind.upper()}>" if is_new else f"<{kind}>")
        if is_new:
            self._tokens.values.append((kind, text))

    def _follows_sku(self) -> bool:
        tokens = self._tokens
        return "sku" in tokens.items[-2:] or tokens.values[-1:] == [("initials", "SKU")]

    def _follows_a_ticket_word(self) -> bool:
        classes = self._lexicon.classes
        before = [role for item in self._tokens.items[-12:] for role in classes.get(item, ())]
        in_passing = self._tokens.items[:2] == ["for", "reference"]
        named = ("ticket" in before and not in_passing) or self._says_just_issued
        return named and "record" not in before[-3:]

    @cached_property
    def _says_just_issued(self) -> bool:
        return bool(_JUST_ISSUED.search(self._sentence))

    def _close_run(self) -> None:
        """Sort a run of capitalised words into plain words, known names and new names."""
        run = self._capitalised
        words = [fold(found[0]).replace("’", "'").removesuffix("'s") for found in run]
        owns = run[-1][0].endswith(("'s", "’s"))
        at = 0
        while at < len(run):
            at += self._add_capitalised(words, at, owns=owns)
        if owns:
            self._tokens.items.append("'s")
        run.clear()

    def _add_capitalised(self, words: list[str], at: int, *, owns: bool) -> int:
        """Add the word at this place in the run, and say how many words that took."""
        run, lexicon, items = self._capitalised, self._lexicon, self._tokens.items
        word, written = words[at], run[at][0]
        opens = not items or items[-1] in ':|"('
        plain = word in lexicon.common or word in lexicon.classes or word.endswith(_FRENCH_VERB)
        if self._is_said(word):
            if not plain or (
                not opens and self._is_a_name(word) and written in self._supplied.text
            ):
                is_someone = owns or word in self._supplied.name_parts or self._is_a_name(word)
                is_someone &= not self._is_a_town(word)
                self._add_once("<name>" if is_someone or not word.isalpha() else "<topic>")
            else:
                self._add_word(word)
            return 1
        if word in self._supplied.description.words and not plain:
            self._add_once("<operator>")
            return 1
        length = 0 if self._is_a_town(word) else self._person_length(words, at)
        if plain and not length:
            self._add_word(word)
            return 1
        start, end = run[at].start(), run[at + max(1, length) - 1].end()
        if not owns and self._is_its_own_name(start, end):
            self._add_once("<self>")
        elif length:
            self._add_value("person" if length > 1 else "given", True, self._sentence[start:end])
        else:
            is_paired = bool(items) and sum(each not in lexicon.common for each in words) > 1
            self._add_proper(
                written, word, alone_at_start=not items and len(run) == 1, is_paired=is_paired
            )
        return max(1, length)

    def _is_said(self, word: str) -> bool:
        said = self._supplied.words
        return word in said or (not word.isalpha() and set(_PARTS.findall(word)) <= said)

    def _is_a_name(self, word: str) -> bool:
        return word in self._lexicon.given_names or word in self._lexicon.family_names

    def _is_a_town(self, word: str) -> bool:
        """As in "8 Mill Lane, Harbury Cross", where Cross is also a family name."""
        before = [item.lower() for item in self._tokens.items[-4:]]
        follows_a_street = before[-2:] == ["<street>", ","] or {"<street>", "<big>"} <= set(before)
        return follows_a_street and word not in self._lexicon.given_names

    def _is_its_own_name(self, start: int, end: int) -> bool:
        sentence, before = self._sentence, max(0, start - 30)
        presented = _PRESENTS_BEFORE.search(sentence, before, start)
        return bool(
            _OWN_NAME_BEFORE.search(sentence, before, start)
            or _OWN_NAME_AFTER.match(sentence, end)
            or (presented and _PRESENTS_AFTER.match(sentence, end))
        )

    def _person_length(self, words: list[str], at: int) -> int:
        lexicon, word = self._lexicon, words[at]
        following = words[at + 1] if at + 1 < len(words) else ""
        given = word in lexicon.given_names and word not in lexicon.classes
        if following and following not in self._supplied.description.words:
            listed = following in lexicon.family_names and following not in lexicon.classes
            unusual = following not in lexicon.common
            if word in lexicon.common:
                rare = word not in lexicon.everyday and following not in lexicon.everyday
                return 2 if given and listed and (rare or unusual) else 0
            before = self._tokens.items[-1:]
            is_a_noun = not before or before[0] in _GERMAN_ARTICLES
            is_a_relative = unusual and following in self._supplied.name_parts and not is_a_noun
            if (given and (listed or unusual)) or (listed and unusual) or is_a_relative:
                return 2
        titled = bool(self._tokens.items) and self._tokens.items[-1] in _TITLES
        return int((given or titled) and word not in lexicon.common)

    def _add_proper(
        self, written: str, word: str, *, alone_at_start: bool, is_paired: bool
    ) -> None:
        tokens = self._tokens
        if written.isupper():
            tokens.unknown_words += 1
            self._add_value("capitals" if len(written) > 4 else "initials", True, written)
        elif alone_at_start or (not is_paired and GERMAN.search(self._sentence)):
            self._add_word(word)
        elif tokens.items[-1:] in (["<PROPER>"], ["<PROPERS>"]):
            tokens.unknown_words += 1
            tokens.items[-1] = "<PROPERS>"
            tokens.values[-1] = ("propers", f"{tokens.values[-1][1]} {written}")
        else:
            tokens.unknown_words += 1
            self._add_value("proper", True, written)

    def _add_once(self, token: str) -> None:
        if self._tokens.items[-1:] != [token]:
            self._tokens.items.append(token)
