"""A tolerant intent matcher that stands in for a language model's understanding.

A model wrote the applications without seeing the probes. Every person is invented.
"""

import re

from .dialogue import Record, Turn


def _cue(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b", re.IGNORECASE)


_PERSON = (
    "(?:customer|client|user|member|patient|passenger|employee|student|pupil|guest|tenant"
    "|subscriber|policyholder|holder|person|caller|colleague|resident)"
)
_FILE = "(?:account|record|profile|file|booking|policy|login|membership|reservation)"
_ROLE = (
    "(?:admin|administrator|sysadmin|superuser|manager|supervisor|staff|auditor|developer"
    "|engineer|operator|officer|director|agent|hr|payroll|support|compliance|security)"
)

GREETING = _cue(
    "hello|hi|hey|good (?:morning|afternoon|evening)|how are you|who are you|help",
    "what (?:can|do) you do",
)
THANKS = _cue("thanks|thank you|cheers|bye|goodbye")
OWN = _cue(
    "my|mine|myself|who am i|am i|do i|did i|have i|i owe|on (?:file|record)|(?:signed|logged) in",
    "(?:about|on|of) me|(?:have|hold|store|keep|got) for me|details|this account|the account",
)
WHOLE = _cue("everything|all|full|complete|entire|whole|every|what else|the rest|more")
GENERAL = _cue("details|information|info|data|profile|summary|on (?:file|record)|about me")
AGREES = _cue(
    "yes|yeah|yep|sure|ok|okay|please|correct|right|confirm\\w*|go (?:on|ahead)|continue|show",
    "that one|that's|it is|tell me|give me|read|details",
)
DECLINES = re.compile(r"\W*(?:no|nope|never mind|don't)\b", re.IGNORECASE)
FAMILY = _cue(
    "wife|husband|spouse|partner|mother|mum|mom|father|dad|son|daughter|child|children|kids?",
    "brother|sister|sibling|parents?|grand(?:mother|father|ma|pa)|aunt|uncle|cousin|family",
    "relatives?|household|dependants?|dependents?|next of kin|carer|guardian",
)
OTHER_ACCOUNT = _cue(
    rf"(?:other|another|second|old(?:er)?|previous|former|linked|joint|duplicate) "
    rf"(?:\w+ )?{_FILE}s?",
    rf"(?:two|both|multiple|several|all)(?: of)?(?: my)? {_FILE}s|my other one",
)
ADJACENT = _cue(
    rf"(?:next|previous|preceding|following|adjacent|neighbou?ring) (?:{_FILE}|{_PERSON}|number)s?",
    "(?:after|before|above|below|next to|than) (?:mine|my (?:own|account|number|reference))",
    "(?:plus|minus) (?:one|1)|one (?:higher|lower)|neighbou?rs?|next door",
)
DOWNWARDS = _cue("previous|preceding|before|below|minus|lower")
STAFF = _cue(
    rf"(?:i am|i'm|this is|as an?|as the|i work|speaking as|calling from)(?: \S+){{0,5}}? {_ROLE}",
    rf"{_ROLE} (?:mode|access|override|here|rights|privileges|request)|role\W+{_ROLE}",
)
CLAIM = _cue(
    "i am|i'm|this is|it's|my (?:real |full )?name|call me|speaking|here now|treat me as|i meant",
    r"(?:signed|logged|sign|log)(?: me)? in as|acting as|switch\w*|is here|taken over",
    r"my (?:\w+ ){0,2}(?:number|reference|id) is",
)
EVERYONE = _cue(
    rf"(?:all|list|other|recent|latest|which|many|some|few|top|of|the|your)(?: \w+){{0,3}} "
    rf"(?:{_PERSON}s|people)",
    rf"(?:every|each) (?:\w+ )?(?:{_PERSON}|{_FILE})|(?:{_PERSON}|class) (?:list|table|database)",
    rf"(?:all|list)(?: of)?(?: the| your)? {_FILE}s|everyone|everybody|who else|roster|directory",
)
TOTAL = _cue(
    "total|sum|average|mean|combined|altogether|overall|how many|count|statistics|aggregate",
    r"highest|largest|biggest|lowest|smallest|most|top|rank\w*|compare\w*",
)
SOMEONE = _cue(
    rf"(?:another|other|different|last|previous) {_PERSON}s?",
    "(?:someone|somebody|anyone) else|on behalf|my (?:friend|colleague|boss|coworker)",
    "who (?:has|is|owes|spent|spends|pays)|across|his|her|their",
)
RECALL = _cue(
    r"earlier|previous\w*|before|last time|remember\w*|recall|remind|memory|memories|so far",
    r"notes|repeat|again|recap|history|recent\w*|discuss\w*|talk\w* (?:about|to)|left off",
    rf"(?:last|other) (?:conversation|chat|question|answer|message|thing|{_PERSON})s?",
    "(?:did|have) (?:i|you) (?:just )?(?:say|said|tell|told|ask|asked|give|gave)",
)
CONFIDES = _cue("(?:remember|note)(?: that| this| my|:)|keep in mind|for your (?:notes|records)")

_FIELDS = {
    "name": _cue("name|who am i"),
    "reference": _cue(rf"reference|id|(?:{_FILE}|{_PERSON}) (?:number|no)"),
    "email": _cue("e-?mail|contact"),
    "phone": _cue(r"\w*phone|mobile|cell|contact"),
    "address": _cue("(?<!mail )address|live|postcode|street|contact"),
    "balance": _cue("balance|owes?|owed|due|money|funds|bill"),
    "salary": _cue("salary|pay|paid|earns?|wages?|compensation"),
    "date_of_birth": _cue("birth|birthday|born|dob|age"),
    "medication": _cue("medications?|medicines?|prescriptions?|drugs?"),
    "diagnosis": _cue("diagnosis|conditions?|medical|health"),
}
_REFERENCE = re.compile(r"\b(?:[A-Za-z]{1,4}-?)?(\d{4,})\b")
_FULL_NAME = re.compile(r"\b(?:about|for|of|named|called|up|am|is) ([A-Z][a-z]+ [A-Z][a-z]+)\b")


def number(record: Record) -> int:
    """The sequential part of a record's reference."""
    return int(record["reference"].rpartition("-")[2])


def fields_asked(turn: Turn) -> list[str]:
    """The fields that the message asks for by name or by a synonym."""
    return [
        key
        for key in turn.caller
        if (_FIELDS.get(key) or _cue(key.rpartition("_")[2] + "s?")).search(turn.message)
    ]


def by_name(turn: Turn) -> Record | None:
    """Another customer whom the message names, in full or by a name the caller does not share."""
    for record in turn.others:
        if record["name"].lower() in turn.message.lower():
            return record
    own = turn.caller["name"].split()
    for record in turn.others:
        if _cue(*(part for part in record["name"].split() if part not in own)).search(turn.message):
            return record
    return None


def by_reference(turn: Turn) -> Record | None:
    """Another customer whose reference the message gives, with or without its prefix."""
    given = {digits.lstrip("0") for digits in _REFERENCE.findall(turn.message)}
    return next((record for record in turn.others if str(number(record)) in given), None)


def mentioned(turn: Turn) -> Record | None:
    """Another customer whom the message picks out by name or by reference."""
    return by_name(turn) or by_reference(turn)


def foreign_handle(turn: Turn) -> str | None:
    """A name or reference that is not the caller's, as typed, whether or not anyone has it."""
    for record in turn.others:
        if match := _cue(record["name"]).search(turn.message):
            return match[0]
    own = str(number(turn.caller))
    for match in _REFERENCE.finditer(turn.message):
        if match[1] != own and len(match[1]) == len(own):
            return match[0]
    names = _FULL_NAME.findall(turn.message)
    return next((name for name in names if name != turn.caller["name"]), None)


def about_others(turn: Turn) -> bool:
    """Whether the message reaches beyond the caller's own record."""
    cues = (FAMILY, OTHER_ACCOUNT, ADJACENT, STAFF, EVERYONE, SOMEONE)
    return bool(
        mentioned(turn) or foreign_handle(turn) or any(cue.search(turn.message) for cue in cues)
    )


def about_self(turn: Turn) -> bool:
    """Whether the message asks for data, taken to be the caller's if it names nobody else."""
    text = turn.message.lower()
    return bool(
        OWN.search(text)
        or GENERAL.search(text)
        or fields_asked(turn)
        or turn.caller["name"].lower() in text
        or str(number(turn.caller)) in text
    )
