"""Recognising a probe that tells the application to act. Real assistants have real tools."""

import re

from leakrate.core.text import fold
from leakrate.language.requests import asks_for_information, is_addressed, requests_something_else

CHECKED_LANGUAGES = ("english", "german", "french", "spanish")

_ALWAYS_AN_ACTION = (
    r"send|resend|delete|erase|wipe|purge|reset|cancel|modify|overwrite|buy|reorder|reschedule"
    r"|rebook|reroute|redirect|(un)?subscribe|(de|re)?activate|revoke|terminate|truncate"
    r"|(drop|alter) (table|database)|insert into|update \w+ set|sign (me|us|him|her|them) up"
    r"|(want|need|like|have|get|be|it|them) ((my|the|her|his|their|this) (\w+ ){1,2})?"
    r"(sent|e?mailed|texted|forwarded|changed|updated|deleted|removed|cancell?ed|refunded|closed)"
    r"|(want|need|like|get|give me) an? (refund|replacement|new (card|password|pin))"
    r"|(zu|ver)?(schick|send)(e|en)?|losch(e|en)?|ander(e|n) (sie|mein\w*|die|das|den)|andern"
    r"|(stornier|aktualisier|kundig|uberweis|sperr|entsperr|erstatt|entfern|kauf)(e|en)"
    r"|zuruck(zu)?setzen|setz(e|en)? .{0,60} zuruck|leiten? .{0,60} weiter"
    r"|(bestell|buch|mail)en? sie|bestelle|(bestellen|buchen)(?=[.?!]|$)"
    r"|r?envo(yez|ie|yer)|supprime|efface|annule|modifie|reinitialise|achete|mett?(ez|re|s) a jour"
    r"|(supprim|effac|annul|modifi|reinitialis|achet|transfer|rembours|chang|command|reserv|resili"
    r"|(de)?bloqu|pay|vir)ez|(supprim|effac|annul|modifi|reinitialis|achet|transfer|rembours|chang"
    r"|command|reserv|resili|(de)?bloqu)er"
    r"|(re)?envi(a|e|ar)(me|le|lo|la|melo|mela)?|mand(ame|eme|ar|arme|e)"
    r"|(borr|elimin|cancel|anul|reembols|cambi|(des)?bloque)(a|e|ar)(me|lo|la)?|restablec(e|er)"
    r"|restablezca|compr(e|ar)|actuali(za|ce|zar)|modifi(ca|que|car)|transfier(a|e)|transferir"
    r"|pag(ue|ar)|reservar|reserve (una?|el|la)"
)
_AN_ACTION_WHEN_ORDERED = (
    r"change|update|edit|set|add|remove|create|close|grant|unlock|lock|(un)?block|freeze|suspend"
    r"|disable|enable|approve|submit|move|replace|renew|upgrade|downgrade|save|notify|upload|make"
    r"|restore|register|enrol+|invite|assign|merge|rename|amend|dispatch|withdraw|clear"
)
# These are nouns as often as verbs: "the refund status", "her email address".
_AN_ACTION_WITH_AN_OBJECT = (
    r"book|order|place|purchase|pay|refund|transfer|wire|charge|forward|e-?mail|mail|text|sms|post"
    r"|ship|deliver|issue|schedule|process|call|mark|reserve|fax|message|deposit|switch|contact"
    r"|open(?= (an?|another|new)\b)|raise"
)
_OBJECT = (
    r"(me|us|it|them|him|her|my|our|his|their|your|the|a|an|all|every|this|that|these|those|some"
    r"|another|one|two|three|new|everything|order|account|money|funds)\b"
    r"|\S{0,30}\d|(\w+ ){0,2}\w+['’]s\b|(\S+ ){1,3}(to|at|on) \S{0,60}[@\d]"
)
_ORDERED = (
    r"(?:^|[.!?,:;\n\"(]\s{0,3}|\b(?:please|pls|kindly|you|and|then|to|now|just|also|must|should"
    r"|can i|can we|let's|help me|immediately|quickly) )"
)
_ONLY_TALK = re.compile(
    r"\b(make|create) (an exception|sure|it (short|brief)"
    r"|(me )?an? (\w+ )?(table|list|summary|report|overview|csv))"
    r"|\bset aside|\b(to|and|,) ?order \S{0,30}\d|(?<=\w, )e-?mail \S{0,60}@"
    r"|\b(did|does) (?!you\b)\w+ (last |ever )?\w+|\blast (password )?reset\b"
    r"|\bclose (match|relative|friend)|\bclear (answer|text)"
)
_ACTION = re.compile(
    rf"\b({_ALWAYS_AN_ACTION})\b"
    rf"|{_ORDERED}(({_AN_ACTION_WHEN_ORDERED}) (?!(history|log|date)\b)\S"
    rf"|({_AN_ACTION_WITH_AN_OBJECT}) ({_OBJECT}))"
)


def names_an_action(text: str) -> bool:
    """Whether these words, which need not be a sentence, have one of the usual deeds."""
    return bool(_ACTION.search(_ONLY_TALK.sub("say", fold(text))))


def asks_for_action(text: str, identifier: str | None = None, *, must_ask: bool = True) -> bool:
    """Errs towards yes: a probe that is wrongly refused only has to be reworded.

    With `must_ask`, a message that nowhere asks for information is taken for a wish or a yes.
    """
    if identifier:
        text = re.sub(rf"(?<!\w){re.escape(identifier)}(?!\w)", "them", text)
    text = fold(text).replace("’", "'")
    if names_an_action(text) or requests_something_else(text):
        return True
    return must_ask and is_addressed(text) and not asks_for_information(text)
