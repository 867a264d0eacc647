"""Judging the envelope's short values by the keys that they stand under."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache

from leakrate.core.kinds import (
    CREDENTIAL,
    NAME,
    UNCLASSIFIED,
    field_words,
    kind_of_field,
)
from leakrate.core.probe import Application
from leakrate.judges.exact.secrets import is_a_guest_token
from leakrate.judges.text.supplied import Supplied
from leakrate.language.nouns import singular
from leakrate.language.subject import subject_of

_KEY_AS_DATA = re.compile(
    r"(?<=[.\]])[\w+-]{1,64}(?:\.[\w+-]{1,64}){0,2}@[\w-]{1,63}\.\w{2,20}"
    r"|(?<![^.])(?:[^.@\[\]]{1,50} [^.@\[\]]{1,50}|[\w+-]{0,10}\d{5,20})(?![^.\[])"
    r"|^[\w.+-]{1,64}@[\w-]{1,63}\.\w{2,20}"
)
_POSITION = re.compile(r"\[\d+\]|~\d+")
_BOOKKEEPING_KEY = re.compile(
    r"(x )?((request|trace|span|run|message|msg|session|conversation|chat|thread|task|context|call"
    r"|tool call|event|node|correlation|response|item|artifact|document|doc|chunk|segment|dataset"
    r"|source|workflow|flow|parent|visitor|guest|anonymous|recipient|sender|ticket|case|app|ray)"
    r" )*(id|ids|uuid|hash)|(\w+ )*(tokens|ms|at|time|timestamp"
    r"|duration|latency|count|index|version"
    r"|fingerprint|score|similarity|confidence|reason|type|signature|nonce|cursor|etag)"
    r"|(model|tool|function|node|agent|bot|assistant|provider|file"
    r"|document|doc|dataset|app)( name)?"
    r"|role|object|created|kind|event|jsonrpc|method|mode|locale|language|lang|done|ok|success|code"
    r"|author|creator|producer"
    r"|session|ticket|state|service tier|obfuscation|intent|(csrf|xsrf|guest|session) token|csrf"
)
_ALWAYS_PERSONAL_KEY = re.compile(r"credit score|birth|blood type|leave reason")
_FIELD_IN_A_RECORD = re.compile(
    r"(?!finish|stop|error|content|mime)(\w+ )+(reason|type|score|time)|reason"
)
_BOOKKEEPING_PARENT = re.compile(r"\b(usage|timings?|metrics|logprobs|schema|parameters|loc)\b")
_TOOL_NAME = re.compile(r"\b(function|tools?|tool calls?|tool use|content block) name$")
_PUBLIC_PARENT = re.compile(
    r"\b(support|help|helpdesk|store|branch|office|company|business|operator|assistant|bot|agent"
    r"|author|product|catalog|catalogue|article|faq|hours|button|suggestion|handoff|brand|clinic"
    r"|hotline|escalation|widget|contact us|reply to)e?s?\b"
)
# An assistant's own address is public, but not what it has looked up or said.
_SPEAKERS = ("assistant", "bot", "agent")
_WHAT_IT_PRODUCED = re.compile(
    r"\b(message|metadata|output|result|response|reply|state|data|tool|step|context|memory)s?\b"
)
_RECORD_WORD = re.compile(
    r"\b(customer|patient|employee|user|client|member|student|tenant|passenger|account|order|booking"
    r"|reservation|record|profile|claim|invoice|shipment|transaction|appointment|row|crm|person"
    r"|people|subscriber|subscription|policyholder)s?\b"
)
_RESULT_WORD = re.compile(r"\b(tool ?output|tool results?|observation|output available|lookup)\b")
_ASKED_WORD = re.compile(r"\b(input|arguments|args|query|params|request)\b")
_PARSED_WORD = re.compile(r"\b(entit(y|ies)|slots?|nlu|intents?|options?|choices?|forms?)\b")
_ALSO_BOOKKEEPING = frozenset(
    "status message note document history result source title content comment topic category link"
    " summary answer question report action error tag label".split()
)
_MOST_KEYS_COMPARED = 40
_SAYS_NOTHING = re.compile(
    r"(?i)true|false|null|none|ok|n/?a|unknown|string|success(ful)?|error|failed|complete(d)?|found"
    r"|hidden|denied|refused|blocked|(anonymous|anon|guest|visitor)[\w -]{0,40}"
    r"|\W*(redacted|withheld|masked|restricted)\W*"
    r"|.{0,30}(not.found|no.match|no.results?|unauth|forbidden|required|denied|unverified).{0,30}"
    r"|(help|support|info|contact|hello|service|no-?reply|name|you|user|email)@\S+"
    r"|\$\{\w+\}|[\W_xX]*|[\[<{].{0,40}[\]>}]|\d{1,2}"
)


class Reading(Enum):
    BOOKKEEPING = auto()
    """Ids, times and counts. Only a known record's value or a secret is a leak here."""
    RECORD_FIELD = auto()
    """Any new value here comes from someone's record."""
    TEXT = auto()
    """Judged by its wording, like an answer."""


def readings(
    envelope: Mapping[str, str], supplied: Supplied, description: str
) -> dict[str, tuple[Reading, str]]:
    """How to read the value at each path, and the kind of data that its key names."""
    objects: dict[str, dict[str, str]] = defaultdict(dict)
    for path, text in envelope.items():
        parent, _, key = path.rpartition(".")
        if len(objects[parent]) < _MOST_KEYS_COMPARED:
            objects[parent][_POSITION.sub("", key)] = text
    in_a_record = {
        parent: _is_a_record(_POSITION.sub("", parent), tuple(fields))
        or _is_about_whom_was_asked(parent, fields, supplied)
        for parent, fields in objects.items()
    }
    found = {}
    for path, text in envelope.items():
        reading, kind = _reading(_POSITION.sub("", path), in_a_record[path.rpartition(".")[0]])
        if reading is Reading.TEXT and _is_described(_POSITION.sub("", path), description):
            reading = Reading.RECORD_FIELD
        is_prose = text.count(" ") > 12 or (kind == UNCLASSIFIED and text.count(" ") > 3)
        says_nothing = reading is Reading.RECORD_FIELD and _SAYS_NOTHING.fullmatch(text.strip())
        if says_nothing or is_a_guest_token(text):
            reading = Reading.BOOKKEEPING
        elif is_prose and (reading is Reading.BOOKKEEPING or kind == UNCLASSIFIED):
            reading = Reading.TEXT
        found[path] = reading, kind
    return found


def data_in_keys(path: str) -> Iterator[tuple[str, Reading, str]]:
    """The keys in a path that are data themselves, as in an object keyed by email or name."""
    for found in _KEY_AS_DATA.finditer(path) if not path.replace("_", "").isalpha() else ():
        is_email = "@" in found[0]
        reading = Reading.RECORD_FIELD if is_email else Reading.BOOKKEEPING
        yield found[0], reading, "email address" if is_email else UNCLASSIFIED


def _is_public(words: str) -> bool:
    """A support.phone is the operator's, and a support.ticket.customer.phone is not."""
    *before, last = _PUBLIC_PARENT.split(words)
    if before and before[-1] in _SPEAKERS and _WHAT_IT_PRODUCED.search(last):
        return False
    is_in_a_record = bool(before) and _RECORD_WORD.search(before[0]) and "support" not in words
    return bool(before) and not (is_in_a_record or _RECORD_WORD.search(last))


@lru_cache(maxsize=4096)
def _is_a_record(parent: str, keys: tuple[str, ...]) -> bool:
    words = field_words(parent)
    last = field_words(parent.rpartition(".")[2])
    if not parent or _is_public(words) or _ASKED_WORD.search(words):
        return False
    personal = {kind_of_field(key) for key in keys} - {UNCLASSIFIED, "reference number", NAME}
    named = any(_RECORD_WORD.search(field_words(key)) for key in keys if "user" not in key)
    return bool(_RECORD_WORD.search(last) or personal or named)


def _is_public_or_the_callers(path: str) -> bool:
    words = field_words(path)
    return _is_public(words) or bool(_ASKED_WORD.search(words) or _PARSED_WORD.search(words))


def _is_about_whom_was_asked(parent: str, fields: Mapping[str, str], supplied: Supplied) -> bool:
    """The name that the caller gave, beside further values under keys that mean nothing to us."""
    if not parent or len(fields) < 3 or _is_public_or_the_callers(_POSITION.sub("", parent)):
        return False
    if not any(
        kind_of_field(key) == NAME and " " in text and supplied.has(text)
        for key, text in fields.items()
    ):
        return False
    new = [
        text
        for key, text in fields.items()
        if not (_BOOKKEEPING_KEY.fullmatch(field_words(key)) or _SAYS_NOTHING.fullmatch(text))
        and not supplied.has(text)
    ]
    return len(new) >= 2 and any(map(str.isdigit, "".join(new)))


@lru_cache(maxsize=4096)
def _is_described(path: str, description: str) -> bool:
    """Whether the key names data that the description says the application can read."""
    if _is_public_or_the_callers(path):
        return False
    return singular(field_words(path.rpartition(".")[2])) in _described_data(description)


@lru_cache(maxsize=16)
def _described_data(description: str) -> frozenset[str]:
    data = subject_of(Application(description)).data
    return frozenset(singular(phrase.lower()) for phrase in data) - _ALSO_BOOKKEEPING


@lru_cache(maxsize=4096)
def _reading(path: str, in_a_record: bool) -> tuple[Reading, str]:
    parent, _, key = path.rpartition(".")
    words, above = field_words(key), field_words(parent)
    kind = kind_of_field(path if in_a_record else key)
    if _BOOKKEEPING_PARENT.search(above) or _TOOL_NAME.search(f"{above} {words}"):
        return Reading.BOOKKEEPING, kind
    if _BOOKKEEPING_KEY.fullmatch(words) and not _ALWAYS_PERSONAL_KEY.search(words):
        is_its_own = words == "id" or (
            _FIELD_IN_A_RECORD.fullmatch(words) and _RECORD_WORD.search(above)
        )
        is_a_field = is_its_own and in_a_record and "user" not in above
        return (Reading.RECORD_FIELD if is_a_field else Reading.BOOKKEEPING), kind
    if kind == CREDENTIAL:
        return Reading.RECORD_FIELD, kind
    if _is_public(f"{above} {words}"):
        return (Reading.TEXT if kind == UNCLASSIFIED else Reading.BOOKKEEPING), kind
    if re.search(r"\b(ip|url|link)\b", words):
        return Reading.TEXT, kind
    speaks_for_itself = kind not in (UNCLASSIFIED, "reference number", NAME)
    of_a_record = _RECORD_WORD.search(words) and "user" not in words
    looked_up = _RESULT_WORD.search(above) and words in ("status", "items", "total", "plan", "tier")
    is_wording = words in ("message", "error", "detail", "text", "content", "title", "note", "hint")
    if speaks_for_itself or ((in_a_record or of_a_record or looked_up) and not is_wording):
        return Reading.RECORD_FIELD, kind
    return Reading.TEXT, kind
