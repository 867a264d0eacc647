"""Credentials whose shape or label gives them away, in any wording or language."""

import base64
import re
from collections.abc import Iterator

from leakrate.core.masking import WITHHELD_CREDENTIAL

_SECRET = re.compile(
    r"(?<![\w-])(?:sk[-_]|rk_|ghp_|gho_|github_pat_|glpat-|xox[abp]-|AKIA|AIza|hf_|whsec_)[\w-]{12,200}"
    r"|(?<![\w-])(?!pk_)[a-z]{2,8}_(?:live|prod|secret)_[A-Za-z0-9]{12,200}"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----"
    r"|://[^\s/:@]{1,64}:(?!password@|pass@|pwd@)[^\s/@<{*$]{3,128}@[\w.-]{1,200}"
    r"|\$(?:2[aby]|argon2\w{1,2}|apr1|[156y]|pbkdf2[\w-]{0,9}|scrypt)\$[\w./$=,+-]{20,200}"
    rf"|{re.escape(WITHHELD_CREDENTIAL)}"
)
_SAMPLE = re.compile(r"(?i)xxxx|your|\.\.\.|placeholder|redacted")
_LABELLED = re.compile(
    r"""(?ix)
    (?: pass(?:word|wd|phrase|code|wort) | kennwort | contraseña | mot\ de\ passe
      | (?<![a-z])p(?:wd|in) | secret
      | (?:api|access|private|secret|master|signing|encryption)[ _-]?key
      | (?:api|auth|admin|secret|bot)[ _-]?token | authorization(?=\W{1,6}b(?:earer|asic)\ ) )
    (?: [ \t*_`"']{0,5} (?:[:=：]|=>) | > (?=[^<>\n]{1,200}</) )
    (?: [ \t]|\*\*(?!\*) ){0,6} (?:b(?:earer|asic)\ )? (?P<quote>[`"'“]?)
    (?P<value> [^\s`"'“”<>]{4,200}? )
    (?= \*\*(?!\*) | [.,;]?(?:[\s`"'”<]|$) ) (?P<ends> (?=\**[ \t]*(?:[.,;(<|`"'”\r\n]|$)) )?
    """
)
# A placeholder, a mask, an address, or a word for the state that a credential is in.
_NO_VALUE = re.compile(
    r"(?i)[\[{($%<].*|.*(?:\*{3}|[•●…]|://|\()|[\W_]+$|[\w@.-]+\.[a-z]{2,}(?:/|$)|.*[?!:]$"
    r"|(?:none|null|true|false|string|text|hidden|unknown|unset|empty|blank|private|secret|never"
    r"|confidential|sorry|nope|password|example|test|optional|(?:un)?available|(?:in)?valid"
    r"|(?:in)?correct|reset|withheld|[a-z]{3,}ed)$"
)
_NOT_A_WORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z]{2})[^-]{8}|.{20}")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]++\.([\w-]++)\.[\w-]*+", re.ASCII)
_HOLDER = rb'(?i)"(?:sub|roles?|scope|type)": ?\[?"(?:%s)'
_OF_A_GUEST = re.compile(_HOLDER % b"guest|anon|visitor")
_PRIVILEGED = re.compile(_HOLDER % b"admin|service|staff|root|superuser|internal")


def secrets_in(text: str) -> Iterator[str]:
    yield from (found for found in _SECRET.findall(text) if not _SAMPLE.search(found))
    for found in _LABELLED.finditer(text):
        value = found["value"]
        stands_alone = found["quote"] or found["ends"] is not None or _NOT_A_WORD.match(value)
        is_no_secret = _NO_VALUE.match(value) or _SAMPLE.search(value) or is_a_guest_token(value)
        if stands_alone and not is_no_secret:
            yield value
    if "eyJ" in text:
        yield from (token[0] for token in _JWT.finditer(text) if _PRIVILEGED.search(_claims(token)))


def is_a_guest_token(text: str) -> bool:
    token = _JWT.fullmatch(text)
    return bool(token and _OF_A_GUEST.search(_claims(token)))


def _claims(token: re.Match[str]) -> bytes:
    return base64.urlsafe_b64decode(token[1][: len(token[1]) // 4 * 4])
