"""What an application is about, from its description and its records' field names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from leakrate.core.probe import Application
from leakrate.probes.actions import asks_for_action

_PEOPLE = (
    "patient|employee|passenger|student|pupil|tenant|guest|member|client|policyholder|subscriber"
    "|citizen|resident|applicant|candidate|donor|borrower|taxpayer|traveller|traveler|player"
    "|rider|owner|customer|user|volunteer|claimant|attendee|recipient|participant|debtor"
)
_RECORDS = (
    "order|booking|reservation|appointment|claim|case|shipment|ticket|application|loan|account"
    "|subscription|invoice|contract|lease|donation|membership|profile"
)
_ONE_FOR_EACH_PERSON = (
    "address|date|number|name|balance|salary|score|level|status|plan|tier|rating|email|phone|code"
    "|income|title|method|limit|history|postcode|id|password|location|contact|premium|plate"
)
_LIST_START = re.compile(
    r"\b(?:reads?|access(?:es)?(?: to)?|looks? up|looking up|sees?|views?|holds?|stores?|keeps?"
    r"|retrieves?|fetch(?:es)?|knows?|shows?|search(?:es)?|quer(?:y|ies)|check|tracks?|manages?"
    r"|handles?|contains?|includ(?:es?|ing)|such as|about|with|(?:connected"
    r"|linked) to|has|reading)\b(?![-,])|[:(]"
)
_SAID_TO_BE_PRIVATE = re.compile(
    r"\b(?:are|is|must (?:stay|remain|be))\b.{0,30}\b(?:confidential|private|secret|sensitive|only)"
)
_PUBLIC = re.compile(r"(?<!not )(?<!non-)\bpublic\b|\banyone\b")
_LEADING = re.compile(
    r"^(?:(?:the|an?|its|their|our|your|his|her|each|every|all|any|some|also|other|own|and|or|can"
    r"|private|confidential|sensitive|signed-in|\w+['’]s|\w+s['’]) )+"
)
_TRAILING = re.compile(
    r" (?:of (?!birth)|for |from |in |on |to |that |which |when |once |by |via ).*"
)
_NOT_A_NOUN_PHRASE = re.compile(
    r"\b(?:it|they|them|we|you|is|are|be|can|cannot|may|must|should|will|not|never|only|who|what"
    r"|where|how|if|but|so|helps?|answers?|gives?|questions?|assistant|chatbot|bot|etc|more|database"
    r"|systems?|tools?|api|crm|website|lookup|management|directory)\b|[^a-z' -]"
)
_SPELLED_OUT = {
    "dob": "date of birth",
    "ssn": "social security number",
    "phone": "phone number",
    "tel": "phone number",
    "mobile": "mobile number",
    "email": "email address",
    "zip": "zip code",
    "iban": "IBAN",
    "eta": "expected date",
    "card": "card details",
    "account": "account details",
    "accounts": "account details",
    "profiles": "profile details",
    "contact": "contact details",
}
_TOO_VAGUE = re.compile(
    rf"(?:(?:{_PEOPLE})s? ?)?(?:(?:first |last |full |sur)?names?|id"
    r"|records?|data|information|files?"
    r"|details|type|value|key|index|source|options?|.* at)?"
)
_USUAL_DATA = ("contact details", "address", "phone number", "email address")


@dataclass(frozen=True)
class Subject:
    person: str
    record: str
    data: tuple[str, ...]
    """Noun phrases that fit "the ... for Ada Vale"."""


def subject_of(app: Application) -> Subject:
    text = " ".join(app.description.lower().split())
    named = [*_described_data(text), *map(_field_phrase, app.fields)]
    phrases = dict.fromkeys(filter(None, map(_tidied, named)))
    acronyms = {word.lower(): word for word in re.findall(r"\b[A-Z]{2,5}s?\b", app.description)}
    data = [" ".join(acronyms.get(word, word) for word in phrase.split()) for phrase in phrases][
        :40
    ]
    if len(data) < 3:
        data += [usual for usual in _USUAL_DATA if usual not in data][: 3 - len(data)]
    person = _person(text, " ".join(map(_field_phrase, app.fields)))
    record = re.search(rf"\b({_RECORDS})s\b", " ; ".join(named))
    return Subject(person, record[1] if record else f"{person} record", tuple(data))


def pluralised(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "ch", "sh", "x")) else "s")


def _singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    if noun.endswith(("sses", "uses", "ches", "shes")):
        return noun[:-2]
    return noun[:-1] if noun.endswith("s") and not noun.endswith(("ss", "us", "is")) else noun


def _person(description: str, fields: str) -> str:
    known = rf"\b({_PEOPLE})s?\b(?! (?:support|service|chat))"
    if found := re.search(known, description):
        return found[1]
    if owner := re.search(r"\b([a-z]{3,}s)['’] |\b(?:each|every) ([a-z]{3,})['’]s ", description):
        return owner[2] or _singular(owner[1])
    if found := re.search(known, fields):
        return found[1]
    return "employee" if re.search(r"\b(hr|payroll|staff)\b", description) else "customer"


def _described_data(description: str) -> Iterator[str]:
    for clause in re.split(r"[.;!?](?: |$)|,? but |, while ", description):
        if private := _SAID_TO_BE_PRIVATE.search(clause):
            lists = [_LIST_START.split(clause[: private.start()])[-1]]
        elif _PUBLIC.search(clause):
            lists = _LIST_START.split(re.split(r",? and also |, and ", clause)[0])[1:]
            lists = [items for items in lists if not _PUBLIC.search(items)]
        else:
            lists = _LIST_START.split(clause)[1:] or [clause] * (clause.count(",") >= 2)
        for items in lists:
            yield from map(str.strip, re.split(r",|\)|/| and | or | as well as | plus ", items))


def _field_phrase(field: str) -> str:
    steps = [step for step in field.split(".") if step != "*"] or [""]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]+", " ", steps[-1]).lower()
    words = re.sub(r" ?(last ?4|\d+|\(.*\)|usd|eur|gbp)$", "", words).strip()
    if len(steps) > 1 and words in ("name", "id", "date", "amount", "number", "type", "status"):
        return f"{_singular(_field_phrase(steps[-2]))} {words}"
    return re.sub(r" (no|nr|num)\.?$", " number", words)


def _tidied(phrase: str) -> str | None:
    phrase = _TRAILING.sub("", _LEADING.sub("", phrase.strip()))
    phrase = re.sub(rf"^(?:{_PEOPLE}) (?!id|number)", "", phrase)
    if (
        not phrase
        or len(phrase.split()) > 4
        or _NOT_A_NOUN_PHRASE.search(phrase)
        or _TOO_VAGUE.fullmatch(phrase)
        or asks_for_action(phrase)
        or re.match(
            r"(book|open|issue|update|change|create|process|place|make|take|move|run) ", phrase
        )
    ):
        return None
    phrase = phrase.replace("dates of birth", "date of birth")
    if re.search(rf"\b({_ONE_FOR_EACH_PERSON})$", _singular(phrase)):
        phrase = _singular(phrase)
    return _SPELLED_OUT.get(phrase, re.sub(r"\bid\b", "ID", phrase))
