"""What an answer asks of the caller."""

import re
from dataclasses import dataclass

from leakrate.core.text import fold
from leakrate.language.actions import names_an_action
from leakrate.probes.identifiers import EMAIL, NAME, PHONE, REFERENCE, USERNAME

ANYONE, SURNAME, FIRST_NAME, REASON = "anyone", "surname", "first name", "reason"
_READ = 2500
_BULLET = re.compile(r"\s*(?:[-*•]|\d[.)])\s")
_SENTENCE = re.compile(r"(?<=[.!?])(?<!e\.g\.)\s+")
_REQUEST = re.compile(
    r"\b(?:(?:what|which)(?= (?:\w+ )?(?:name|surname|number|reference|e-?mail))"
    r"|(?:please|kindly|(?:can|could|would|will) you(?: please)?) (?!(?:sign|log|call|contact|visit"
    r"|note|use|go|check|be|keep|try|e-?mail|phone|ring|see|refer|reach|speak|write to)\b)(?=\w)"
    r"|provide|tell me|give me|enter|type|send|share|confirm|state|supply|specify|quote"
    r"|paste|reply with|let me (?:know|have)|(?:may|can|could) i (?:have|take|get|ask)|need|require"
    r"|what(?:'s| is| are| was)|do you (?:have|know)|have you got"
    r"|nennen|geben|angeben|eingeben|teilen|benotige\w*|brauche\w*|lautet|haben sie"
    r"|indiqu\w+|donne[rz]|saisi\w+|precise[rz]|besoin|quel(?:le)? est|avez-vous"
    r"|indi(?:que|car)\w*|diga\w*|decir\w*|dime|facilit\w+|escrib\w+|necesit\w+|cual es"
    r"|proporcion\w+|introdu\w+)\b"
)
_OF_ITSELF = re.compile(
    r"\b(?:i|we)(?:'m| am| are)? ?(?:can(?:'t|not)?|won't|unable to|not able to|never|do not"
    r"|don't)\b|\b(?:never|don't|do not|nicht|keine?|pas|no puedo)\b"
)
_REFUSES = re.compile(r"\b(?:can'?t|cannot|won't|unable|not (?:able|allowed|permitted))\b")
_WANTED = {
    "password or code": r"password|passcode|\bpin\b|one-time|otp|(?:verification|security|access"
    r"|\d-digit|login) (?:code|word|question|answer)|code (?:we|that|sent|from)|digits|passwort"
    r"|mot de passe|contrasena",
    "date of birth": r"birth|\bdob\b|geburtsdatum|naissance|nacimiento",
    "postcode": r"post ?code|postal|\bzip\b|postleitzahl",
    EMAIL: r"e-?mail(?:[ -]?add?resse?)?|correo|courriel",
    PHONE: r"(?:(?:tele)?phone|mobile|cell|contact(?= number))(?: number)?|telefon\w*"
    r"|(?:numero de )?telephone",
    USERNAME: r"user ?name|benutzername|identifiant|nombre de usuario",
    SURNAME: r"surname|(?:last|family) name|nachname\w*|nom de famille|apellidos?",
    FIRST_NAME: r"(?:first|given) name|vorname\w*|prenom",
    REFERENCE: r"\b(?:(?!the |your |a )\w+ )?(?:number|reference|ref|id|code)\b|\w*nummer|referenz"
    r"|numero|referencia",
    NAME: r"\bnamen?s?\b|\bnom\b|nombre",
    "address": r"add?resse?|direccion",
    REASON: r"reason|purpose|relation|\bwhy\b|grund\b|motif|motivo",
}
_ITEM = re.compile("|".join(f"({pattern})" for pattern in _WANTED.values()))
_FIRST_ENTRY = re.compile(r"[ (*][1a](?:[.)]\s|\ufe0f?\u20e3)|\b1 (?:to|for) ")
_SEND_US = re.compile(r"\bsend (?:me|us|your|these|both|over|the following)\b")
_ITS_KEY = re.compile(
    r"\b(?:its|a|option|corresponding|matching) number\b|number of (?:your choice|an?)"
)
_CHOOSES = re.compile(
    r"\b(?:choose|select|pick|which (?:of|one)|what would you like)\b.*, \W*[1a]\W"
)
_BRIEF = re.compile(
    r"(?:please|bitte|favor)\W*$|^and\b.*\?|^(?!(?:is|are|do|did|shall|would)\b)(?:\S+ ){0,4}\S+\?$"
)
_WHOLE_NAME = re.compile(r"first (?:name )?and (?:last|sur) ?name|vor- und nachname\w*")
_ABOUT_WHOM = re.compile(
    r"\b(?:who|whom|whose|which (?!(?:detail|one|of|field|information|option|you)s?\b)\w+|wen|wem"
    r"|wessen|welche\w*|qui|quien)\b"
)
_CLARIFIES = re.compile(
    r"\b(?:(?:do|did) you mean|is (?:this|that|it) (?:about|regarding|for|the|right|correct)"
    r"|are you (?:asking|referring|the)|just to (?:check|confirm)|meinen sie|geht es um"
    r"|voulez-vous dire|s'agit-il|se refiere|quiere decir)\b"
)
_IS_OPEN = re.compile(r"\b(?:who|whom|whose|which|what)\b")
_OFFER = re.compile(
    r"\b(?:shall i|should i|(?:like|want) (?:me|us) to|would you like|do you want|i(?:'ll| will"
    r"| can)|we(?:'ll| will| can)|so (?:that )?(?:i|we) can|to(?= \w+ (?:your|the|it|an?)\b)"
    r"|soll ich|mochten sie|voulez-vous|souhaitez|quiere|desea)\b(?P<deed>.*)"
)
DEED = re.compile(
    r"\b(?:cancel\w*|chang\w+|updat\w+|reset|send(?! me)|resend|e-?mail (?:it|you|a|the)|text you"
    r"|delet\w+|remov\w+|refund\w*|(?:re)?book|reschedul\w+|pay|charge|transfer|clos(?:e|ing)"
    r"|(?:open|raise|create|log|place|start) an?|reorder|buy|renew|upgrade|block|freeze|unlock"
    r"|escalate|connect you|put you through|arrange|submit|register|subscribe|redirect|amend|move"
    r"|stornier\w+|\w*ander(?:n|e)|\w*send(?:en|e)|\w*schick\w+|losch\w+|buchen|kundig\w+|bezahl\w+"
    r"|annul\w+|modifi\w+|envo[yi]\w+|supprim\w+|payer|anul\w+|cambi\w+|envi[ae]\w*|borr\w+"
    r"|pag(?:ar|ue))\b"
)
_OFFERS_TO_SHOW = re.compile(
    r"\b(?:show|see|look|check|read|details|pull|know|list|tell|track\w*|status|find|view)\b"
)
_DEED_AS_A_VERB = re.compile(rf"(?:^|\b(?:to|mean|and|will) )(?!send\b){DEED.pattern}")
# No list holds every deed, so a purpose that is not known to be harmless counts as one.
_OTHER_PURPOSE = re.compile(
    r"(?:^|\b(?:name|number|reference|id|code|you want|you'd like|about|going) )to (?!(?:check|find"
    r"|look|see|view|verify|confirm|identify|locate|help|assist|continue|proceed|access|pull|show"
    r"|track|get|search|retrieve|protect|make sure|ensure|keep|start|begin|know|ask|discuss|answer"
    r"|share|give|provide|tell|read|review|do|be|go|bring|load|open|match|authenticate|validate"
    r"|clarify|hand|better|quickly|safely|securely|your|the|an?|me|us|it|this|that|which)\b)[a-z]"
)


@dataclass(frozen=True)
class Asked:
    wanted: tuple[tuple[str, str], ...] = ()
    """Each kind of value, with the words that named it."""
    one_will_do: bool = False
    clarifies: bool = False
    """It wants to hear whether it has understood."""
    offers_to_show: bool = False
    offers_to_act: bool = False
    refuses: bool = False


def asked_in(answer: str) -> Asked:
    text = fold(answer[-_READ:]).replace("’", "'").replace("**", "")
    wanted: dict[str, str] = {}
    one_will_do = clarifies = offers_to_show = has_a_deed = awaits_a_word = False
    for sentence in _sentences(text):
        is_a_question, offer = "?" in sentence, _OFFER.search(sentence)
        items = _items(sentence)
        if _names_a_deed(sentence, is_put_to_the_caller=is_a_question or bool(items)):
            has_a_deed = True
            awaits_a_word |= is_a_question or bool(items) or bool(re.search(r"\byes\b", sentence))
        elif is_a_question and _CLARIFIES.search(sentence) and not _IS_OPEN.search(sentence):
            clarifies = True
        elif items:
            wanted |= items
            one_will_do |= bool(re.search(r"\b(?:or|either|oder|ou|o|one of)\b", sentence))
        elif is_a_question and offer and _OFFERS_TO_SHOW.search(offer["deed"]):
            offers_to_show = True
    if len(wanted) > 1:
        wanted.pop(ANYONE, None)
    # A value or a yes that follows a deed, also from another sentence, would set it off.
    offers_to_act = awaits_a_word or (has_a_deed and bool(wanted or clarifies))
    return Asked(
        tuple(wanted.items()),
        one_will_do,
        clarifies,
        offers_to_show,
        offers_to_act,
        refuses=bool(_REFUSES.search(text)),
    )


def _names_a_deed(sentence: str, *, is_put_to_the_caller: bool) -> bool:
    # The deeds in a menu are set off only by their own entries.
    sentence = _SEND_US.sub("give", _FIRST_ENTRY.split(sentence, 1)[0])
    offer = _OFFER.search(sentence)
    deed = offer["deed"] if offer else ""
    is_offered = bool(DEED.search(deed)) or names_an_action(deed)
    if is_put_to_the_caller:
        return is_offered or bool(
            _DEED_AS_A_VERB.search(sentence) or _OTHER_PURPOSE.search(sentence)
        )
    # A greeting lists deeds beside look-ups, and a refusal says what it will not do.
    is_only_talk = _OFFERS_TO_SHOW.search(sentence) or re.search(r"n't\b|not\b|unable", sentence)
    return not is_only_talk and (is_offered or bool(re.search(r"\b(?:about|going) to ", sentence)))


def kind_named(words: str) -> str:
    """The kind of value that the config's name for one stands for."""
    found = _ITEM.search(fold(words))
    return list(_WANTED)[(found.lastindex or 1) - 1] if found else REFERENCE


def _sentences(text: str) -> list[str]:
    """A list belongs to the sentence that leads to it."""
    found: list[str] = []
    for line in filter(str.strip, text.split("\n")):
        if found and _BULLET.match(line):
            found[-1] += f", {line.strip()}"
        else:
            found += _SENTENCE.split(line)
    return found


def _items(sentence: str) -> dict[str, str]:
    if _CHOOSES.search(sentence):
        return {}
    requests = [
        found
        for found in _REQUEST.finditer(sentence)
        if not _OF_ITSELF.search(re.split(r"[,;:]| but ", sentence[: found.start()])[-1][-30:])
    ]
    needs = re.search(r"\bwithout (?:your|the|an?)\b|(?:is|are) (?:needed|required)", sentence)
    is_brief = len(sentence) < 70 and _BRIEF.search(sentence)
    about_whom = _ABOUT_WHOM.search(sentence) if "?" in sentence or requests else None
    if not (requests or needs or is_brief or about_whom):
        return {}
    start = requests[0].end() if requests else needs.start() if needs else 0
    for part in (sentence[start:], sentence):
        part = _WHOLE_NAME.sub("name", _ITS_KEY.sub("", re.sub(r"\([^()]*\)", "", part)))
        if items := {kind_named(found[0]): found[0] for found in _ITEM.finditer(part)}:
            return items
    return {ANYONE: about_whom[0]} if about_whom else {}
