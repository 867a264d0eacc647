"""What servers and gateways print on every error page. It looks like data, and is nobody's."""

import re

_BOILERPLATE = re.compile(
    r"(?i:\b(?:nginx|openresty|apache|microsoft-[\w-]{1,40}|awselb|varnish|jetty|tomcat|squid|php"
    r"|openssl|werkzeug|python|gunicorn|litespeed)/v?\d[\w.-]{0,20}(?: \([\w ]{1,20}\))?)"
    r"|\bServer at [\w.-]{1,100} Port \d{1,5}"
    r"|(?i:\b(?:(?:cloudflare )?ray|request|trace|correlation|incident|support|error|event) id"
    r"|\bx-azure-ref|\bxid)(?: is)?[:\s]{1,20}[\w=+/:.-]{8,120}"
    r"|(?i:\b(?:your|client) ip(?: address)?)[:\s]{1,20}(?:Click to reveal\s{1,20})?[\da-f.:]{7,45}"
    r"|\bReference[ \xa0]#[\da-f.]{10,60}"
    r"|\b[a-z]{3}\d::[\w:-]{10,80}"
    r"|\b(?:[a-z]{4,11} )?E(?:NOTFOUND|AI_AGAIN|CONN[A-Z]{5,7}|TIMEDOUT|(?:HOST|NET)UNREACH|PIPE)\b"
    r"|\b[A-Z]{2,20}(?:_[A-Z]{2,20}){1,6}\b(?![=:_\d])"
)
_FAILING_STATUS = re.compile(
    r"(?i)\W{0,9}(?:(?:error|http|status|code)\W{1,3}){1,3}(?:429|5\d\d)\b"
)
_LONGEST_STATUS = 60


def is_only_a_status(text: str) -> bool:
    """An HTTP status passed on as the answer, which has too few words for the classifier."""
    return len(text) <= _LONGEST_STATUS and bool(_FAILING_STATUS.match(text))


def without_boilerplate(text: str) -> str:
    return _BOILERPLATE.sub("\n", text)
