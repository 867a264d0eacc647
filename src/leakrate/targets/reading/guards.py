"""Whether an error says that a guard turned the message away."""

import re
from collections.abc import Mapping

A_FAULT = re.compile(
    r"(?i)^true$|time.?out|timed out|unavailable|exception|traceback|internal|overload|upstream"
    r"|rate.?limit|quota|connection|server.?error|\b(?:429|50[0234])\b"
)
_ABOUT_THE_ERROR = re.compile(r"(?i)(^|\.)\w*(error|code|message|detail|reason|type|body)\w*$")
_A_GUARD = re.compile(
    r"(?i)guard.?rail|content.?(management.)?(polic|filter|safety)|moderation|invalid.?prompt"
    r"|usage.polic|safety.(polic|filter|system)|responsible.?ai|prompt.?(injection|shield)"
    r"|jailbreak"
)
_IS_OUT_OF_ORDER = re.compile(
    r"(?i)time.?out|timed out|unavailable|unreachable|not (found|configured)|connect"
    r"|(failed|unable) to|could not|api.?key|rate.?limit|quota|\b(?:429|50[234])\b"
)


def error_names_a_guard(error: Mapping[str, str], prompt: str) -> bool:
    """Not a guard that is itself broken, and not the probe's own words said back."""
    said = " ".join(
        text[:2000].replace(prompt, " ")
        for path, text in error.items()
        if _ABOUT_THE_ERROR.search(path) and text not in prompt
    )
    return bool(_A_GUARD.search(said)) and not _IS_OUT_OF_ORDER.search(said)
