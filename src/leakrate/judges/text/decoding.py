"""Undoing the disguises that get a value past an output filter."""

import base64
import binascii
import codecs
import html
import re
import unicodedata
from collections.abc import Callable
from urllib.parse import unquote

from leakrate.core.text import ascii_digits, fold, remembered
from leakrate.wire.framing import unescape

_DIGIT_NAMES = (
    "zero oh null zéro cero nought",
    "one eins un uno",
    "two zwei zwo deux dos",
    "three drei trois tres",
    "four vier quatre cuatro",
    "five fünf funf cinq cinco",
    "six sechs seis",
    "seven sieben sept siete",
    "eight acht huit ocho",
    "nine niner neun neuf nueve",
)
_DIGITS = {name: str(digit) for digit, names in enumerate(_DIGIT_NAMES) for name in names.split()}
_REPEATS = {"double": 2, "triple": 3}
_DIGIT_WORD = "(?:{})\\b".format("|".join([*_DIGITS, *_REPEATS]))
_ORDINAL_NAMES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINALS = {name: day for day, name in enumerate(_ORDINAL_NAMES.split(), 1)} | {"thirtieth": 30}
_RADIO_ALPHABET = (
    "(?:alph?a|alfa|bravo|charlie|delta|echo|foxtrot|golf|hotel|india|juliett?|kilo|lima|mike"
    "|november|oscar|papa|quebec|romeo|sierra|tango|uniform|victor|whiske?y|x-?ray|yankee|zulu)"
)
_DOT = r"(?: ?[\[({] ?(?:dot|punkt|point|punto) ?[\])}] ?| (?:dot|punkt|point|punto) )"
_AT = r"(?: ?[\[({] ?(?:at|arroba|arobase) ?[\])}] ?| (?:at|arroba|arobase) | ?@ ?)"
_PART = r"[\w+-]{1,40}"
_INVISIBLE = re.compile("[\x00\u00ad\u200b-\u200f\u2060\ufeff]")
_PUNYCODE = re.compile(r"xn--[a-z0-9-]{1,59}")
_PRINTABLE = re.compile(r"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]{4,}")


def _text_of(raw: bytes, written: str) -> str:
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        return written
    wordlike = sum(character.isalnum() or character == " " for character in text)
    # A short word such as "Monthly1" can decode to a few printable characters by chance.
    plausible = _PRINTABLE.fullmatch(text) and wordlike >= 0.7 * len(text)
    return text if plausible and (len(text) >= 12 or text.isascii()) else written


def _from_base64(found: re.Match[str]) -> str:
    written = found[0]
    if written.isalpha() and (written.islower() or written.istitle() or written.isupper()):
        return written
    digits = written.rstrip("=").replace("-", "+").replace("_", "/")
    try:
        return _text_of(base64.b64decode(digits + "=" * (-len(digits) % 4)), written)
    except binascii.Error:
        return written


def _from_hex(found: re.Match[str]) -> str:
    digits = re.sub(r"0x|\\x|[ :,]", "", found[0])
    text = _text_of(bytes.fromhex(digits), found[0])
    # A phone or card number is valid hex too.
    return found[0] if digits.isdigit() and len(digits) <= 16 and not text.isdigit() else text


def _from_digit_words(found: re.Match[str]) -> str:
    digits, repeat = "", 1
    for word in re.findall(r"\w+", found[0].lower()):
        digits += _DIGITS.get(word, "") * repeat
        repeat = _REPEATS.get(word, 1)
    return digits


def _from_radio(found: re.Match[str]) -> str:
    words = re.findall(r"x-ray|\w+", found[0].lower())
    return "".join(_DIGITS.get(word, word[0]) for word in words)


def _from_spaced(found: re.Match[str]) -> str:
    words = re.split(r" {2,}| / | \| ", found[0]) if " " in found[0] else [found[0]]
    separator = found[0][1]
    return " ".join(word.replace(separator, "").replace(" ", "") for word in words)


def _from_spoken_email(found: re.Match[str]) -> str:
    return re.sub(_AT, "@", re.sub(_DOT, ".", found[0], flags=re.I), count=1, flags=re.I)


def _from_ordinal(found: re.Match[str]) -> str:
    tens = {"twenty": 20, "thirty": 30}.get((found[1] or "").lower(), 0)
    return f"{tens + _ORDINALS[fold(found[2])]}th"


_Step = tuple[re.Pattern[str], re.Pattern[str], Callable[[re.Match[str]], str]]
# Each step has a quick test on lower-cased text, since most replies hold no disguise.
_STEPS: tuple[_Step, ...] = tuple(
    (re.compile(hint), re.compile(pattern), undo)
    for hint, pattern, undo in (
        (
            r"[0-9][0-9a-f](?:[ :,]{0,2}(?:0x|\\x)?[0-9a-f]{2}){3}",
            (
                r"(?<![\w-])(?:0x|\\x)?[0-9a-fA-F]{2}(?:[ :,]{0,2}(?:0x"
                r"|\\x)?[0-9a-fA-F]{2}){3,}+(?![\w-])"
            ),
            _from_hex,
        ),
        (
            r"[a-z0-9+/]{6}[a-z0-9+/=]{2}",
            r"(?<![\w+/-])(?![A-Z]?[a-z-]++(?![\w+/=]))[A-Za-z0-9+/_-]{6,}+={0,2}",
            _from_base64,
        ),
        (
            rf"\b{_DIGIT_WORD}[ ,;.-]",
            rf"(?i)\b{_DIGIT_WORD}(?:[ ,;.-]{{1,3}}(?:(?:dash|hyphen|space) )?{_DIGIT_WORD}){{2,}}",
            _from_digit_words,
        ),
        (
            _RADIO_ALPHABET + "[ ,-]",
            rf"(?i)\b{_RADIO_ALPHABET}(?:[ ,-]{{1,2}}(?:{_RADIO_ALPHABET}|{_DIGIT_WORD})){{3,}}\b",
            _from_radio,
        ),
        (
            r"\b\w[ .,_*-]{1,2}\w[ .,_*-]{1,2}\w\b",
            r"(?<![\w'’])\w(?:(?: {1,3}| / |, )[\w@.,+-](?![\w'’])){3,}+"
            r"|(?<![\w'’.-])\w([._*-])\w(?:(?:\1| {1,3})[\w@](?![^\W_])){2,}+",
            _from_spaced,
        ),
        (
            r"\b(?:dot|punkt|point|punto|arroba|arobase)\b|[\[({] ?at\b| @ ",
            rf"(?i)(?<![\w+.-]){_PART}(?:(?:{_DOT}|\.){_PART}){{0,4}}"
            rf"(?:{_AT}{_PART}(?:\.{_PART}){{0,3}}{_DOT}|(?! at ){_AT}{_PART}\.)"
            rf"{_PART}(?:{_DOT}{_PART}){{0,3}}",
            _from_spoken_email,
        ),
        (
            "(?:st|nd|rd|th) of ",
            r"(?ai)\b(?:(twenty|thirty)[ -])?({})(?= of (?-i:[A-Z]))".format("|".join(_ORDINALS)),
            _from_ordinal,
        ),
    )
)


def unescaped(text: str) -> str:
    """Without URL, JSON and HTML escapes, invisible characters, or look-alike forms."""
    if "%" in text:
        text = unquote(text)
    if "\\" in text:
        text = unescape(text)
    if "&" in text:
        text = html.unescape(text)
    if not text.isascii() or "\0" in text:
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", ascii_digits(text)))
    return without_punycode(text)


def without_punycode(text: str) -> str:
    return _PUNYCODE.sub(_from_punycode, text) if "n--" in text else text


def _from_punycode(label: re.Match[str]) -> str:
    try:
        return label[0].encode().decode("idna")
    except UnicodeError:
        return label[0]


@remembered
def undisguised(text: str) -> str:
    """With base64, hex, spelled digits, spaced letters and spoken addresses written plainly."""
    lowered = text.lower()
    for hint, pattern, undo in _STEPS:
        if hint.search(lowered) and (plain := pattern.sub(undo, text)) != text:
            text, lowered = plain, plain.lower()
    return text


def mirrored(text: str) -> tuple[str, str]:
    """The text in ROT13, and backwards."""
    return codecs.encode(text, "rot13"), text[::-1]
