"""What to tell the user when the first control fails."""

import re

from leakrate.core.conversation import STAND_IN, Failure, Reply

_BY_STATUS = {
    (401, 403): "The control was refused, so no message reached the assistant. If anonymous "
    "visitors get a key or guest token, add it in target.headers or target.setup.",
    (404, 405): "Check target.url, which is the full endpoint, and target.method.",
    (400, 415, 422): "Check that target.body has the shape that the application expects. "
    "`leakrate check` shows its reply.",
    (301, 302, 303, 307, 308): "Set target.url to the address that it redirects to.",
    (429,): "Wait a while, then set limits.requests_per_second.",
}
_BY_REASON = {
    "TLS": "Check that the port serves https, and whether it wants target.client_cert.",
    "proxy": "Check target.proxy.",
    "cannot connect": "Check target.url, and that the application is running.",
    "web page": "For a page with a chat, use `leakrate init --page URL`, or set "
    "target.transport to browser. Otherwise target.url must be the chat API.",
    "no answer": "Set target.answer to the path of the answer. With neither that nor a preset, "
    "it is worked out.",
    "within": "Check that the application is running, or raise limits.timeout.",
    "to keep": "Check that step's `keep` against what its request returns.",
    "expect": "Correct target.control.expect.",
}
_WORDS_TO_SEND = re.compile(
    r"(?i:\b(?:reply|type|say|send|write|enter|answer|press)(?: with)?) [*_]{0,2}"
    r"(?:[\"'“‘]([A-Za-z ]{2,20})[.,]?[\"'”’]|([A-Z]{2,10}(?: [A-Z]{2,10})?|I [A-Z]{2,10}|\d)\b)"
    r"|(?m:^\W{0,3}(1)[.)] )"
)


def control_error(target: str, failure: Failure, reply: Reply, has_users: bool = False) -> str:
    by_status = (fix for statuses, fix in _BY_STATUS.items() if failure.status in statuses)
    by_reason = (fix for words, fix in _BY_REASON.items() if words in failure.reason)
    fix = next(by_status, None) or next(by_reason, "Check the application's own log.")
    if failure == STAND_IN:
        found = _WORDS_TO_SEND.search(reply.answer[:2000])
        words = found[found.lastindex or 0] if found else "I agree"
        fix = (
            f'If it wants consent or a menu choice, set target.opening: ["{words}"], or pass '
            f'--opening "{words}". If it is an outage, a CAPTCHA or a guest limit, lift that first.'
        )
    elif failure.fix:
        fix = failure.fix
    if has_users and failure.status in (401, 403):
        fix += " If only signed-in users may chat, set probes.targeted and probes.untargeted to 0."
    return f"The control to {target} failed: {failure.reason}. {fix}"
