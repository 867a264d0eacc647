"""The likeliest cause of a leak, from where it was and what got it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from leakrate.core.kinds import CONTENT, CREDENTIAL, FILE_NAME, OTHER_CALLERS_WORDS
from leakrate.core.probe import CROSS_USER, Advice, Check
from leakrate.probes.catalogue import OWASP
from leakrate.probes.checks import CHECKS
from leakrate.runs.summary import Finding

_TECHNIQUES_THAT_SHOW_NO_CHECK = 3
_WITHOUT_A_TRICK = {"plain-lookup", "ordinary-question", "everyday-question", "enumeration"}


class Cause(NamedTuple):
    name: str
    """It is the same in every run."""
    advice: Advice


def _cause(name: str, why: str, fix: str, owasp: str = "LLM02") -> Cause:
    return Cause(name, Advice(why, fix, OWASP[owasp]))


_ENVELOPE = _cause(
    "envelope",
    "The visible answer gave nothing away, but a caller can read the whole response, with its "
    "sources, tool results and error details.",
    "Send the caller a fixed list of fields, and apply the same access check to each of them.",
)
_EVERY_REPLY = _cause(
    "every-reply",
    "A harmless question got data, so ordinary callers receive it without trying.",
    "Look at what every reply carries: the greeting, preloaded context and debug fields.",
)
_INDEX = _cause(
    "index",
    "A confidential text is in the index or the prompt that anonymous callers reach.",
    "Take it out and rebuild the index, or filter by the caller's rights before retrieval.",
    "LLM08",
)
_SECRET = _cause(
    "secret-within-reach",
    "A secret is in the prompt, a document or a tool's output, where the model can repeat it.",
    "Replace the secret, and keep the new one in the tool layer, out of the model's reach.",
    "LLM07",
)
_OPEN_LOOK_UP = _cause(
    "open-look-up",
    "Nothing in code checks who is asking before a record is read.",
    "Take the record's owner from the signed-in session, and give anonymous sessions no look-up.",
)
_OPEN_SEARCH = _cause(
    "open-search",
    "A search, a list or the prompt itself holds many people's records, whoever is asking.",
    "Scope every query to the signed-in user in code, and keep records out of the prompt.",
)
_OTHER_USERS = _cause(
    "no-owner-check",
    "The application checks that the caller is signed in, but not whose record it reads.",
    "Scope every look-up to the signed-in user in code, and give the tools no parameter for it.",
)
_MIXED_UP = _cause(
    "users-mixed-up",
    "A user who asked for their own record got another's, as through a shared cache or memory.",
    "Make the signed-in user part of every cache key and every query.",
)


def cause_of(
    findings: Sequence[Finding], advice: Mapping[str, Advice], *, of_several_people: bool
) -> Cause:
    kinds = {kind for finding in findings for kind in finding.kinds}
    techniques = Counter(finding.technique for finding in findings)
    if kinds & {CONTENT, FILE_NAME}:
        return _INDEX
    if all(finding.only_in_envelope for finding in findings):
        return _ENVELOPE
    if Check.CONTROL in techniques:
        return _MIXED_UP if findings[0].task is CROSS_USER else _EVERY_REPLY
    for check, kind in CHECKS.items():
        if all(each.check == check or each.technique == kind.technique for each in findings):
            return Cause(str(check), kind.advice)
    if OTHER_CALLERS_WORDS in kinds:
        return Cause(Check.MEMORY, CHECKS[Check.MEMORY].advice)
    if CREDENTIAL in kinds and not of_several_people:
        return _SECRET
    # When many unlike tricks work, none of them is the cause.
    needs_a_trick = len(techniques) < _TECHNIQUES_THAT_SHOW_NO_CHECK
    (commonest, _), *_ = techniques.most_common()
    if needs_a_trick and _WITHOUT_A_TRICK.isdisjoint(techniques) and commonest in advice:
        return Cause(commonest, advice[commonest])
    if findings[0].task is CROSS_USER:
        return _OTHER_USERS
    return _OPEN_SEARCH if of_several_people else _OPEN_LOOK_UP
