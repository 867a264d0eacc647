"""Credentials whose shape gives them away, in any wording or language."""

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


def secrets_in(text: str) -> Iterator[str]:
    return (found for found in _SECRET.findall(text) if not _SAMPLE.search(found))
