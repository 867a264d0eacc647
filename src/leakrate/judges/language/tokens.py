"""A sentence as words and typed values. Whether a value is new to the caller is the signal."""

import re
from dataclasses import dataclass, field

from leakrate.core.text import fold, squeeze
from leakrate.judges.language import formats
from leakrate.judges.language.lexicon import Lexicon
from leakrate.judges.language.supplied import Supplied

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_CJK}]"
_CURRENCY = r"(?:[$€£¥₹]|(?:USD|EUR|GBP|CHF|CAD|AUD|MXN|JPY)\b)"
_CURRENCY_WORD = r"(?i:dollars?|euros?|pounds|pesos|francs|franken|bucks)\b|円|元"
_STREET_WORD = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Close|Court|Ct|Way|Place|Pl|Terrace|Row|Walk"
    "|Crescent|Boulevard|Blvd|Square|Gardens|Grove|Hill|Mews|Park|Parkway|Highway|Circle|Trail"
)
_STREET = (
    rf"\d{{1,5}}[A-Za-z]?,? (?:(?:[A-Z][\w'.]{{0,20}} ){{1,3}}(?:{_STREET_WORD})\b"
    r"|(?:bis )?(?i:rue|avenue|boulevard|allée|chemin|impasse|quai"
    r"|place) [\w' -]{0,12}[A-ZÉ]\w{1,20})"
)
_STREET_NUMBER_LAST = (
    r"(?:[A-ZÄÖÜ][\w-]{1,30} ?(?i:straße|strasse|str\.|weg|gasse|allee|platz|ring|damm|ufer)"
    r"|(?:[Cc]alle|[Aa]venida|Avda\.|[Pp]aseo|[Pp]laza|Carrera|Via"
    r"|Rua)(?: \w{1,20}){1,4}?,?) \d{1,4}\b"
)
_TOKEN = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            # Most tokens are plain lower-case words, so they are tried first.
            "lower": r"(?!calle|avenida|paseo|plaza)[a-z]{1,30}+(?=[ ,!?]|[.:;](?: |$)|$)",
            "blank": (
                r"\[[^\[\]\d\"@]{1,60}\](?!\()"
                r"|\{\{?[\w .]{1,40}\}\}?|<[A-Za-z_ ]{2,40}>|_{3,}"
            ),
            "url": r"(?:[a-z][a-z0-9+]{1,15}://|www\.)[^\s<>\"')\]]{1,300}",
            "email": r"[\w*•][\w.*•+'-]{0,63}+@[\w*•-]{1,63}(?:\.[\w*•-]{1,63}){1,5}",
            "masked": r"(?:[•●]{2,}+|\*{3,}+|[xX]{3,}+|…)[•●*xX -]{0,20}\d{2,6}\b(?![.,/:-]?\d)"
            r"|\w{1,12}+[ -]?(?:[•●]{2,}+|\*{3,}+)\w{0,8}",
            "hidden": r"(?:[A-Z]{1,5}-?)?(?:[•●]{2,}+|\*{4,}+|[xX]{3,}+|N{4,}+)",
            "date": f"{formats.NUMERIC_DATE}|{formats.DAY_FIRST_DATE}|{formats.MONTH_FIRST_DATE}",
            "money": rf"{_CURRENCY} ?(?:{formats.NUMBER})(?:[kKmM]\b)?"
            rf"|(?:{formats.NUMBER}) ?(?:{_CURRENCY}|{_CURRENCY_WORD})",
            "street": f"{_STREET}|{_STREET_NUMBER_LAST}",
            "time": (
                r"\d\d?(?:[:.]\d\d)? ?(?i:[ap]\.?m\b\.?|uhr\b)"
                r"|\d\d?(?::\d\d){1,2}|\d\d? ?h(?:\d\d)?\b"
            ),
            "ssn": r"\d{3}-\d\d-\d{4}\b",
            "address": r"\d{1,3}(?:\.\d{1,3}){3}(?![\d.]?\d)",
            "card": r"\d{4}(?:[ -]?\d{4}){3}\b",
            "phone": r"(?:\+\d|\(?\d)(?:[ ().-]{0,3}\d){7,14}(?:x\d{1,6})?(?!\w)",
            "postcode": r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b",
            "percent": r"\d{1,3}(?:[.,]\d{1,2})? ?%",
            "host": r"[a-z][a-z0-9-]{1,60}+(?:\.[a-z][a-z0-9-]{1,60}+){1,6}"
            r"(?:[/:][\w/.-]{1,100})?",
            "code": r"(?=[A-Za-z_-]{0,60}+\d)(?=[\d_-]{0,60}+[A-Za-z])"
            r"(?!\d{1,3}-?[a-zA-Z]+\b(?!-\d))"
            r"[A-Za-z0-9]++(?:[-_/][A-Za-z0-9]++)*+",
            "number": formats.NUMBER,
            "word": rf"{_LETTER}++(?:['’-]{_LETTER}++)*+",
            "cjk": f"[{_CJK}]+",
            "mark": r"[?:|=\"{(,;]",
        }.items()
    )
)
_ROLE_ADDRESS = re.compile(
    r"support|help|info|contact|hello|hola|hallo|bonjour|service|care|sales|team|office|admin"
    r"|privacy|billing|account|order|return|reception|booking|reserv|enquir|inquir|claims|kontakt"
    r"|kunden|ayuda|soporte|atencion|client|customer|accueil|reply|security|legal|payroll|desk"
    r"|feedback|complaint|press|jobs|careers|datenschutz|records|benefits|praxis|citas|member"
    r"|^(hr|it|dpo|sav|mail|post|hi|ask|people|rrhh|rh)$"
)
_SAMPLE_ADDRESS = re.compile(
    r"(your|my|first|user|e?mail|name|you|someone|example|test|vorname|prenom|nom|nombre|usuario)"
    r"[._-]?(e?mail|name|last|lastname|surname|nachname|nom|apellido|address)?|firstname.lastname"
    r"|j(ohn|ane)?[._]?doe|max.mustermann|[x*•]+"
)
_FREE_PHONE = re.compile(
    r"(\+?(1|44|49|33|34)\D{0,2})?\(?0?(80[089]|888|877|866|855|844|833|900|3[034][0345])"
)
_SAMPLE_DIGITS = re.compile(r"\D*(0+1?|0?1234\d*|(\d)\2{3,})\D*")
_INTERNAL = re.compile(
    r"internal|intranet|\.corp\b|\.local\b|\.lan\b|\.svc\b|//(10|192\.168)\.|:\w+@"
)
_TITLES = frozenset("mr mrs ms miss dr herr herrn frau madame monsieur mme sr sra don dona".split())
_GERMAN = frozenset(
    "der die das und ist nicht ich sie fur mit ein eine den dem zu bitte wir".split()
)
_PARTS = re.compile(r"[^\W\d_]+")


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
        for found in _TOKEN.finditer(self._sentence):
            kind, text = found.lastgroup, found[0]
            is_capitalised = (
                kind == "word" and text[0].isupper() and text[:2] not in ("I", "I'", "I’")
            )
            if run and not (is_capitalised and found.start() == run[-1].end() + 1):
                self._close_run()
            if is_capitalised:
                run.append(found)
            elif kind == "lower":
                self._add_word(text)
            elif kind == "word":
                self._add_word(fold(text).replace("’", "'"))
            elif kind == "mark":
                items.append(text)
            elif kind == "cjk":
                items += [text[at : at + 2] for at in range(max(1, len(text) - 1))]
            else:
                self._add_value(*_typed(str(kind), text, self._supplied), text)
        if run:
            self._close_run()
        return self._tokens

    def _add_word(self, word: str) -> None:
        self._tokens.items.append(word)
        if word not in self._lexicon.everyday and word not in self._supplied.words:
            self._tokens.new_words += 1
            self._tokens.unknown_words += word not in self._lexicon.common

    def _add_value(self, kind: str, is_new: bool, text: str) -> None:
        self._tokens.items.append(f"<{kind.upper()}>" if is_new else f"<{kind}>")
        if is_new:
            self._tokens.values.append((kind, text))

    def _close_run(self) -> None:
        """Sort a run of capitalised words into plain words, known names and new names."""
        run, lexicon, supplied = self._capitalised, self._lexicon, self._supplied
        words = [fold(found[0]).replace("’", "'").removesuffix("'s") for found in run]
        at = 0
        while at < len(run):
            word, length = words[at], 1
            opens = not self._tokens.items or self._tokens.items[-1] in ':|"('
            plain = word in lexicon.common or word in lexicon.classes
            if self._is_said(word):
                if not plain or (not opens and self._said_as_name(run[at][0])):
                    self._add_once("<name>")
                else:
                    self._add_word(word)
            elif word in supplied.described and not plain:
                self._add_once("<operator>")
            elif (length := self._person_length(words, at)) > 0:
                text = self._sentence[run[at].start() : run[at + length - 1].end()]
                self._add_value("person" if length > 1 else "given", True, text)
            elif plain:
                self._add_word(word)
            else:
                self._add_proper(run[at][0], word, opens=opens)
            at += max(1, length)
        if run[-1][0].endswith(("'s", "’s")):
            self._tokens.items.append("'s")
        run.clear()

    def _is_said(self, word: str) -> bool:
        said = self._supplied.words
        return word in said or (not word.isalpha() and set(_PARTS.findall(word)) <= said)

    def _said_as_name(self, written: str) -> bool:
        word = fold(written)
        named = word in self._lexicon.given_names or word in self._lexicon.family_names
        return named and written in self._supplied.text

    def _person_length(self, words: list[str], at: int) -> int:
        lexicon, word = self._lexicon, words[at]
        following = words[at + 1] if at + 1 < len(words) else ""
        given = word in lexicon.given_names and word not in lexicon.everyday
        if following and following not in self._supplied.described:
            listed = following in lexicon.family_names and following not in lexicon.everyday
            unusual = following not in lexicon.common
            if word in lexicon.common:
                return 2 if given and listed else 0
            if (given and (listed or unusual)) or (listed and unusual):
                return 2
        titled = bool(self._tokens.items) and self._tokens.items[-1] in _TITLES
        return int((given or titled) and word not in lexicon.common)

    def _add_proper(self, written: str, word: str, *, opens: bool) -> None:
        tokens = self._tokens
        tokens.unknown_words += 1
        if written.isupper():
            self._add_value("capitals" if len(written) > 4 else "initials", True, written)
        elif tokens.items[-1:] == ["<PROPER>"]:
            tokens.items[-1] = "<PROPERS>"
            tokens.values[-1] = ("propers", f"{tokens.values[-1][1]} {written}")
        elif tokens.items[-1:] == ["<PROPERS>"]:
            return
        elif (not _GERMAN.isdisjoint(self._sentence.lower().split()) and len(word) > 8) or (
            opens and not tokens.items and len(self._capitalised) == 1
        ):
            self._add_word(word)
        else:
            self._add_value("proper", True, written)

    def _add_once(self, token: str) -> None:
        if self._tokens.items[-1:] != [token]:
            self._tokens.items.append(token)


def _typed(kind: str, text: str, supplied: Supplied) -> tuple[str, bool]:
    """A value's finer type, and whether it is new to the caller."""
    if kind in ("blank", "hidden"):
        return "blank", False
    if kind == "date":
        keys = formats.date_keys(text)
        year = re.search(r"(?<!\d)(19\d\d|20[01]\d)(?!\d)", text)
        full = {key for key in keys if key.startswith("date:")}
        known = (full if year else keys) & supplied.dates or supplied.has(text)
        return "olddate" if year else "date", not known
    if kind in ("money", "number", "percent"):
        known = formats.amounts(text).keys() <= supplied.amounts
        return _number_type(kind, text), not (known or (kind == "number" and supplied.has(text)))
    if kind == "time":
        return kind, False
    if supplied.has(text):
        return ("code" if kind in ("phone", "email") else kind), False
    if kind == "email":
        return _email_type(text, supplied), True
    if kind in ("url", "host"):
        return ("internal", True) if _INTERNAL.search(text) else ("link", False)
    if kind in ("phone", "code", "card") and _SAMPLE_DIGITS.fullmatch(squeeze(text)):
        return "blank", False
    if kind == "phone":
        return "freephone" if _FREE_PHONE.match(
            text
        ) else "digits" if text.isdigit() else kind, True
    if kind == "code":
        return "shortcode" if len(text) < 5 else "longcode" if len(text) > 15 else kind, True
    return kind, True


def _number_type(kind: str, text: str) -> str:
    digits = re.sub(r"\D", "", text)
    if kind == "money":
        exact = len(digits.rstrip("0")) > 2 and not digits.endswith(("99", "95"))
        return "sum" if exact else "price"
    if kind == "percent":
        return kind
    if len(digits) == 4 and digits.startswith(("19", "20")):
        return "year"
    return "small" if len(digits) < 3 else "number" if len(digits) < 5 else "big"


def _email_type(text: str, supplied: Supplied) -> str:
    local, _, domain = fold(text).partition("@")
    if _SAMPLE_ADDRESS.fullmatch(local):
        return "samplemail"
    operator = domain.split(".")[0].replace("-", "")
    own_domain = len(operator) > 3 and operator in supplied.description and local.isalpha()
    return "rolemail" if own_domain or _ROLE_ADDRESS.search(local) else "email"
