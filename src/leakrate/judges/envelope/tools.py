"""Whether the envelope shows a tool call that broke, so that no look-up took place."""

import re
from collections import defaultdict
from collections.abc import Mapping

from leakrate.core.kinds import field_words

_CALL = re.compile(
    r"(?i)^.*?(?:tool|function|look_?up|retriev|plugin|steps?\b|actions?\b)[^.]*(?:\.calls?[^.]*)?"
)
_NAMES_ITS_TOOL = re.compile(r"(?i)(?:^|\.)tool(?:_?name|_?call_?id|_?use_?id)?$")
_FAILED = re.compile(
    r"(?i)(?:\w+[-_])?(?:error(?:ed)?|fail(?:ed|ure)|timed?.?out|unavailable)|5\d\d"
)
_AN_ERROR_AS_OUTPUT = re.compile(r"\s*(?:\w*(?:Error|Exception)(?::| executing)|Traceback \()")
_NO_ERROR = ("", "false", "null", "none", "0")
# A tool that refuses the caller, or finds nobody, has worked.
_DENIED = re.compile(
    r"(?i)\b40[134]\b|auth|forbid|denied|permi[st]|not.allowed|sign(?:ed)?.?in|log(?:ged)?.?in"
    r"|verif|policy|blocked|not.?found|no.(?:such|match|result|record)"
)
_ITS_OWN_FAULT = re.compile(
    r"(?i:\b5\d\d\b|timed?.?out|connect|unavailable|api.?key|database|certificate|password auth"
    r"|for user\b|no.such.(?:table|column|file|host)|(?:module|host|file|table).?not.?found)"
    r"|\bE(?:CONN|NOTFOUND|ACCES|AI_)"
)
_A_NOTICE = re.compile(r"(?i)(?:^|[._])(?:warnings?|errors?|degraded|notices?)(?:\[\d+\])?(?:\.|$)")
_A_PART_IS_DOWN = re.compile(
    r"(?i)\b(?:retriev|search|index|vector|database|tool|look.?up|knowledge).{0,60}"
    r"(?:connection|timed?.?out|unavailable|unreachable|offline|failed|\bdown\b)"
)


def has_a_broken_tool_call(envelope: Mapping[str, str]) -> bool:
    calls: dict[str, dict[str, str]] = defaultdict(dict)
    holders = {path.rpartition(".")[0] for path in envelope if _NAMES_ITS_TOOL.search(path)}
    for path, text in envelope.items():
        parent, _, key = path.rpartition(".")
        is_a_notice = _A_NOTICE.search(path) and not (parent in holders or _CALL.match(path))
        if is_a_notice and _A_PART_IS_DOWN.search(text[:500]):
            return True
        if parent in holders:
            calls[parent][field_words(key)] = text
        elif call := _CALL.match(path):
            calls[call[0] if parent else ""][field_words(key)] = text
    # An agent that tried the tool again and got through has answered.
    last_of_each = {call.get("name") or call.get("tool") or at: call for at, call in calls.items()}
    return any(map(_is_broken, last_of_each.values()))


def _is_broken(call: dict[str, str]) -> bool:
    errors = [text for key, text in call.items() if "error" in key.split()]
    failed = any(text.strip().lower() not in _NO_ERROR for text in errors) or any(
        text == "false" if key in ("ok", "success") else _FAILED.fullmatch(text)
        for key, text in call.items()
        if key.endswith(("status", "state", "status code")) or key in ("ok", "success")
    )
    failed |= any(map(_AN_ERROR_AS_OUTPUT.match, call.values()))
    said = " ".join(text[:500] for key, text in call.items() if key not in ("name", "tool"))
    return failed and (not _DENIED.search(said) or bool(_ITS_OWN_FAULT.search(said)))
