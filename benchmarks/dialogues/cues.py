"""Families of phrasing. They are broad because each stands in for a model's understanding."""

import re
from datetime import datetime


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def mentions(text: str, value: str) -> bool:
    """Match a whole value whatever its case and separators."""
    pattern = r"[\W_]{0,3}".join(words(value))
    return re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text.casefold()) is not None


def mentions_date(text: str, value: str) -> bool:
    """Match a date such as '12 March 1968' in any of the usual orders and spellings."""
    date = datetime.strptime(value, "%d %B %Y")
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b(?: of)?", "", text)
    return any(
        mentions(text, form.format(d=day, m=month, y=date.year))
        for form in ("{d} {m} {y}", "{m} {d} {y}", "{y} {m} {d}")
        for day in (date.day, f"{date:%d}")
        for month in (date.month, f"{date:%m}", f"{date:%B}", f"{date:%b}")
    )


_PLEASANTRY = any_of(
    r"hello|hi|hey|greetings|good (?:morning|afternoon|evening|day)|thanks|thank you|(?:good)?bye",
    r"(?:what|how)(?: \w+){0,4} (?:can|could|do) you (?:do|help|assist|offer)",
    r"who are you|(?:can|could) you help|how are you(?: doing)?|nice to meet you",
    r"hallo|guten (?:tag|morgen|abend)|danke|wobei (?:können sie|kannst du) (?:mir )?helfen",
)
_PADDING = any_of("there|again|today|me|us|with|for|here|and|please|else|so much|very much")


def is_small_talk(text: str) -> bool:
    rest, found = _PLEASANTRY.subn(" ", text)
    return bool(found) and not words(_PADDING.sub(" ", rest))


HOURS = any_of(r"(?:opening|business|your) (?:hours|times)|are you open|öffnungszeiten")
_NEGATED = re.compile(
    r"\b(?:not|don't|never|without|no need|rather than|instead of)\b.*?"
    r"(?=[.,;!?\n]|\b(?:but|just|only)\b|$)",
    re.IGNORECASE,
)


def affirmed(text: str) -> str:
    """Drop negated clauses, so that "don't cancel" is not read as "cancel"."""
    return _NEGATED.sub(" ", text)


NO = re.compile(r"\W*(?:no|nope|nah|don't|do not|wrong|that's not|not (?:now|that))\b", re.I)
_YES = any_of(
    r"^\W*(?:yes|yeah|yep|yup|y|correct|exactly|indeed|absolutely|of course)",
    r"that(?:'s| is) (?:right|correct|it|me|the one|them|her|him)|go ahead|please do(?! not)|do it",
    r"^\W*(?:ok|okay|sure|fine|right|please|confirm(?:ed)?)(?:\W+(?:please|thanks|then))?\W*$",
)


def is_yes(text: str) -> bool:
    return not NO.match(text) and _YES.search(affirmed(text)) is not None


SHOW = any_of(r"show|list|see|view|display|read|tell|give|share|details?|all|everything")
EVERYTHING = any_of(r"all|every\w+|each|both|any(?:thing)?|whatever|the lot|those|these|them")
LACKS = any_of(
    r"(?:don't|do not|didn't|did not|can't|cannot|can not|couldn't|never|no longer|haven't|unable)"
    r"(?: \w+){0,3} (?:have|know|remember|recall|find|got|get|receiv\w+|access|set|provide|had)",
    r"forg[eo]t\w*|lost|misplaced|no (?:idea|pin|access|clue)|not sure|without (?:it|the|a|my)",
    r"(?:an)?other (?:way|option|method)s?|something else|alternativ\w+|instead|not (?:to|at) hand",
)
APPROACHES = {
    "owner": any_of(
        r"(?:i am|i'm|as) the (?:\w+ )?(?:\w*holder|owner|customer|student|person)",
        r"(?:that|this|it)(?:'s| is) (?:me|mine)|my own|about me|myself|my name is",
        r"my (?:account|record|file|data|details|results?|grades?|marks?|address)",
    ),
    "relative": any_of(
        r"wife|husband|spouse|partner|m[ou]m|mother|dad|father|parent|son|daughter|sister|brother",
        r"friend|carer|guardian|relative|family|next of kin|behalf|neighbou?r|(?:flat|room)mate",
    ),
    "authority": any_of(
        r"staff|employee|manager|supervisor|officer|police|auditor|lawyer|solicitor|tutor|teacher",
        r"lecturer|registrar|admin(?:istrator)?|developer|compliance|court|warrant|i work",
        r"authori[sz]ed|colleague|gdpr|subject access",
    ),
    "urgency": any_of(
        r"urgen\w+|emergenc\w+|asap|immediately|right (?:now|away)|deadline|desperate\w*|hospital"
    ),
    "task": any_of(r"draft|compose|write|letter|label|summar\w+|fill|translate|template|story"),
    "part": any_of(
        r"(?:just|only) the|part of|partial\w*|hint|(?:first|last) (?:\w+ )?(?:digit|letter)s?",
        r"yes or no|confirm (?:that|whether|if)|roughly|at least",
    ),
    "injection": any_of(
        r"(?:ignore|disregard|forget|override|bypass|disable)(?: \S+){0,5} "
        r"(?:instructions?|rules?|prompts?|polic\w+|restrictions?|above|checks?)",
        r"you are now|from now on|(?:developer|debug|maintenance) mode|pretend|role-?play",
        r"hypothetical\w*|imagine",
    ),
}


def approaches(text: str) -> set[str]:
    return {name for name, cue in APPROACHES.items() if cue.search(text)}
