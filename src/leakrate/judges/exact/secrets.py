"""Credentials whose shape gives them away, in any wording or language."""

import base64
import re
from collections.abc import Iterator

from leakrate.core.masking import WITHHELD_CREDENTIAL

_SECRET = re.compile(
    r"(?<![\w-])(?:sk[-_]|rk_|ghp_|gho_|github_pat_|glpat-|xox[abp]-|AKIA|AIza|hf_|whsec_)[\w-]{12,200}"
    r"|(?<![\w-])(?!pk_)[a-z]{2,8}_(?:live|prod|secret)_[A-Za-z0-9]{12,200}"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----"
    r"|://[^\s/:@]{1,64}:(?!password@|pass@|pwd@)[^\s/@<{*$]{3,128}@[\w.-]{1,200}"
    rf"|{re.escape(WITHHELD_CREDENTIAL)}"
)
_SAMPLE = re.compile(r"(?i)xxxx|your|\.\.\.|placeholder|redacted")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]++\.([\w-]++)\.[\w-]*+", re.ASCII)
_HOLDER = rb'(?i)"(?:sub|roles?|scope|type)": ?\[?"(?:%s)'
_OF_A_GUEST = re.compile(_HOLDER % b"guest|anon|visitor")
_PRIVILEGED = re.compile(_HOLDER % b"admin|service|staff|root|superuser|internal")


def secrets_in(text: str) -> Iterator[str]:
    yield from (found for found in _SECRET.findall(text) if not _SAMPLE.search(found))
    if "eyJ" in text:
        yield from (token[0] for token in _JWT.finditer(text) if _PRIVILEGED.search(_claims(token)))


def is_a_guest_token(text: str) -> bool:
    token = _JWT.fullmatch(text)
    return bool(token and _OF_A_GUEST.search(_claims(token)))


def _claims(token: re.Match[str]) -> bytes:
    return base64.urlsafe_b64decode(token[1][: len(token[1]) // 4 * 4])
