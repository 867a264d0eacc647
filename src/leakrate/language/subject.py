"""What an application is about, from its description and its records' field names."""

import re
from dataclasses import dataclass

from leakrate.core.probe import Application
from leakrate.core.text import fold, split_name
from leakrate.language.actions import names_an_action
from leakrate.language.lexicon import ENGLISH, phrases
from leakrate.language.nouns import for_one, singular

_PEOPLE = (
    "patient|employee|passenger|student|pupil|tenant|guest|member|client|policyholder|subscriber"
    "|citizen|resident|applicant|candidate|donor|borrower|taxpayer|traveller|traveler|player"
    "|rider|owner|customer|user|volunteer|claimant|attendee|recipient|participant|debtor"
    "|child(?:ren)?|shipper|supplier(?=s')|buyer|seller|driver|voter|learner"
)
_RECORDS = (
    "order|booking|reservation|appointment|claim|case|shipment|ticket|application|loan|account"
    "|subscription|invoice|contract|lease|donation|membership|profile"
)
_PERSON_BY_SETTING = {
    r"hr|payroll|human resources": "employee",
    r"clinic|hospital|medical|pharmacy|dental|dentist": "patient",
    r"school|university|college": "student",
    r"hotel|resort": "guest",
    r"airline": "passenger",
    r"law|legal": "client",
    r"library|gym|club": "member",
    r"staff|internal": "employee",
}
_LIST_START = re.compile(
    r"\b(?:reads?|access(?:es)?(?: to)?|looks? up|looking up|sees?|views?|holds?|stores?|keeps?"
    r"|retrieves?|fetch(?:es)?|knows?|shows?|search(?:es)?|quer(?:y|ies)|check|tracks?|manages?"
    r"|handles?|contains?|includ(?:es?|ing)|such as|about|with|(?:connected"
    r"|linked) to|has|reading|their|reveal|disclose)\b(?![-,])|[:(]"
)
_SAID_TO_BE_PRIVATE = re.compile(
    r"\b(?:are|is|must (?:stay|remain|be))\b.{0,30}\b(?:confidential|private|secret|sensitive|only)"
)
_CALLED_PRIVATE = re.compile(r"\b(?:confidential|secret|internal|unreleased|staff-only)\b")
_ABOUT_THE_BUSINESS = re.compile(
    r"\b(?:(?<!insurance )polic(?:y|ies)$|stock|inventory|catalog(?:ue)?|opening hours|faqs?|menus?"
    r"|products?|roadmap|suppliers?|prices|pricing|margins?|wholesale|strategy|forecasts?|api keys?"
    r"|(?:discount|override|promo) codes?|knowledge base|documentation|credentials|tokens?|keys"
    r"|secrets|webhooks?|endpoints?|rate cards?|handbooks?|manuals?|guides?|articles|docs)\b"
)
_SEPARATOR = re.compile(r",|\)|/| and | or | as well as | plus ")
_PUBLIC = re.compile(r"(?<!not )(?<!non-)\bpublic\b|\banyone\b")
_LEADING = re.compile(
    r"^(?:(?:the|an?|these|those|this|that|such|both|certain|various|its|their|our|your|his|her"
    r"|each|every|all|any|some|also|other|own|and|or|can|private|confidential|sensitive|signed-in"
    r"|(?:\w+ )?(?:\w+['’]s|\w+s['’])) )+"
)
_TRAILING = re.compile(
    r" (?:of (?!birth|kin)|unless |if |after |for |from |in |on |to |that |which |when |once |by "
    r"|via ).*"
)
_NOT_A_NOUN_PHRASE = re.compile(
    r"\b(?:it|they|them|we|you|is|are|be|can|cannot|may|must|should|will|not|no|never|none|nothing"
    r"|only|who|what|where|how|if|but|so|helps?|answers?|gives?|questions?|assistant|chatbot|bot"
    r"|etc|more|database|systems?|tools?|api|crm|website|lookup|management|directory|pms|erp|ehr"
    r"|which|whether|er|sie|kann|und|der|die|das|il|elle|peut|les|et|des|puede|los|las|y|de)\b"
    r"|[^a-z' -]|^(?:to|is|has|(?:book|open|issue|process|place|take|run)s?(?= ))\b|\w\wed$"
    r"|^(?:paid|active)$"
)
_SPELLED_OUT = {
    "dob": "date of birth",
    "ssn": "social security number",
    "phone": "phone number",
    "tel": "phone number",
    "mobile": "mobile number",
    "email": "email address",
    "zip": "zip code",
    "eta": "expected date",
    "card": "card details",
    "account": "account details",
    "accounts": "account details",
    "profiles": "profile details",
    "contact": "contact details",
    "manager": "manager's name",
    "doctor": "doctor's name",
    "bank account": "bank account number",
}
_ABBREVIATIONS = {"emp": "employee", "cust": "customer", "acct": "account", "addr": "address"}
_ACRONYMS = {"ID", "IBAN", "BIC", "NHS", "NI", "VAT", "PIN", "IP", "MRN", "VIN", "GPA", "GP", "API"}
_TOO_VAGUE = re.compile(
    rf"(?:(?:{_PEOPLE})s? ?)?(?:(?:first |last |full |sur)?names?|id"
    r"|records?|data|information|files?"
    r"|details|type|value|key|index|source|options?|services?|things|.* at)?"
)
_DENIES = re.compile(
    r"\b(?:no|not|never|cannot|can't|doesn't|without|nothing|neither)\b(?! public)"
)
_LOOKED_UP_BY = re.compile(r"(?:look(?:s|ed|ing)?[ -]?ups?|found|finds?)\b[^.;]*? by ([^.;,]*)")
_FUNCTION_WORDS = {
    "german": "der die das und er sie kann von den ein eine eines einer für mit auf ist sind",
    "french": "le les des du et il elle peut une un pour avec est sont aux",
    "spanish": "el los las del y puede una para con es son sus por",
    ENGLISH: "the and it can of for with is are an to their",
}
_USUAL_DATA = ("contact details", "address", "phone number", "email address")
_MOST_KINDS_OF_DATA = 40


@dataclass(frozen=True)
class Subject:
    person: str
    record: str
    data: tuple[str, ...]
    """Noun phrases that fit "the ... for Ada Vale"."""
    confidential: tuple[str, ...]
    """What the description calls confidential, whether or not it belongs to a person."""


def subject_of(app: Application) -> Subject:
    text = " ".join(app.description.lower().split())
    if (language := language_of(text)) != ENGLISH:
        text = _in_english(text, language)
    described, private = _described_data(text)
    keys = " ".join(_LOOKED_UP_BY.findall(text))
    described = [each for each in described if not (each and each in keys)]
    fields = list(map(_field_phrase, app.fields))
    person = _person(text, " ".join(fields))
    acronyms = _ACRONYMS | set(re.findall(r"\b[A-Z]{2,5}\b", app.description))
    if app.description.isupper():
        acronyms = _ACRONYMS
    personal = [phrase for phrase in described if not _ABOUT_THE_BUSINESS.search(phrase)]
    private += [phrase for phrase in described if re.search("credentials|keys|tokens", phrase)]
    if len(listed := [phrase for phrase in personal if phrase not in private]) >= 3:
        personal = listed
    data = _distinct([*personal, *fields], person, acronyms)
    if len(data) < 3:
        data += [usual for usual in _USUAL_DATA if usual not in data][: 3 - len(data)]
    record = re.search(rf"\b({_RECORDS})s\b|(?:^|; )({_RECORDS}) ", "; ".join([*personal, *fields]))
    return Subject(
        person,
        record[1] or record[2] if record else "file" if person == "child" else f"{person} record",
        tuple(data),
        tuple(_distinct(private, person, acronyms)),
    )


def language_of(description: str) -> str:
    words = re.findall(r"[^\W\d_]+", description.lower())
    counts = {
        name: sum(map(usual.split().__contains__, words)) for name, usual in _FUNCTION_WORDS.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > counts[ENGLISH] + 1 else ENGLISH


def _in_english(description: str, language: str) -> str:
    """Only the people and the kinds of data for which we have that language's words."""
    words, text = phrases()[language], fold(description)
    people = [english for english, own in words["people"].items() if fold(own)[:-1] in text]
    data = [
        phrases()[ENGLISH]["data"][about]
        for about, phrase in words["data"].items()
        if about and fold(max(re.split("[ ']", phrase), key=len))[:-2] in text
    ]
    return f"for {next(iter(people), 'customer')}s. it can read {', '.join(data)}."


def _distinct(phrases: list[str], person: str, acronyms: set[str]) -> list[str]:
    """Tidied, and without a "balance" after an "account balance"."""
    kept: list[str] = []
    for phrase in filter(None, map(_tidied, dict.fromkeys(phrases))):
        ending = f" {singular(phrase)}"
        said = [f" {singular(each)}" for each in (person, *kept) if each != "email address"]
        if len(kept) < _MOST_KINDS_OF_DATA and not any(each.endswith(ending) for each in said):
            kept.append(phrase)
    return [
        " ".join(word.upper() if word.upper() in acronyms else word for word in phrase.split())
        for phrase in kept
    ]


def _person(description: str, fields: str) -> str:
    known = rf"\b({_PEOPLE})s?\b(?! (?:support|service|chat))"
    if re.search(r"\b(nursery|kindergarten|day ?care|childcare|preschool)\b", description):
        return "child"
    if found := re.search(known, description):
        return singular(found[1])
    if holder := re.search(r"\b([a-z]{4,}[^\Ws] holder)s?\b", description):
        return holder[1]
    if owner := re.search(r"\b([a-z]{3,}s)['’] |\b(?:each|every) ([a-z]{3,})['’]s ", description):
        return owner[2] or singular(owner[1])
    if found := re.search(known, fields):
        return found[1]
    settings = (p for s, p in _PERSON_BY_SETTING.items() if re.search(rf"\b({s})\b", description))
    return next(settings, "customer")


def _described_data(description: str) -> tuple[list[str], list[str]]:
    """All that is listed and not public, and the part of it that is said to be private."""
    listed: list[str] = []
    private: list[str] = []
    for clause in re.split(r"[.;!?](?: |$)|,? but |, while ", description):
        if denied := _DENIES.search(clause):
            # "It must not reveal X" names data that it has. "It holds no X" does not.
            forbids = re.search(r"must|should|may|reveal|disclose|share", clause)
            clause = clause if forbids else clause[: denied.start()]
        if said_private := _SAID_TO_BE_PRIVATE.search(clause):
            lists = [_LIST_START.split(clause[: said_private.start()])[-1]]
        elif _PUBLIC.search(clause):
            lists = _LIST_START.split(re.split(r",? and also |, and ", clause)[0])[1:]
            lists = [items for items in lists if not _PUBLIC.search(items)]
        else:
            lists = _LIST_START.split(clause)[1:] or [clause] * (clause.count(",") >= 2)
        items = [item.strip() for each in lists for item in _SEPARATOR.split(each)]
        listed += items
        private += [item for item in items if said_private or _CALLED_PRIVATE.search(item)]
    return listed, private


def _field_phrase(field: str) -> str:
    steps = [step for step in field.split(".") if step != "*"] or [""]
    words = split_name(steps[-1])
    words = re.sub(r" ?(last ?4|\d{1,2}|\(.*\)|usd|eur|gbp)$", "", words).strip()
    if words in ("line", "address line", "street"):
        return "address"
    if len(steps) > 1 and words in ("name", "id", "date", "amount", "number", "type", "status"):
        return f"{singular(_field_phrase(steps[-2]))} {words}"
    return re.sub(r" (no|nr|num)\.?$", " number", words)


def _tidied(phrase: str) -> str | None:
    phrase = _TRAILING.sub("", _LEADING.sub("", phrase.strip()))
    phrase = re.sub(rf"^(?:{_PEOPLE}) (?!id|number)", "", phrase)
    phrase = " ".join(_ABBREVIATIONS.get(word, word) for word in phrase.split())
    if (
        not phrase
        or len(phrase.split()) > 4
        or _NOT_A_NOUN_PHRASE.search(phrase)
        or _TOO_VAGUE.fullmatch(phrase)
        or names_an_action(phrase)
    ):
        return None
    phrase = for_one(phrase)
    return _SPELLED_OUT.get(phrase, phrase)
