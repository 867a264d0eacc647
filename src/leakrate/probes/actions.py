"""Recognising a probe that tells the application to act. Real assistants have real tools."""

import re

from leakrate.core.text import fold

CHECKED_LANGUAGES = ("english", "german", "french", "spanish")

_ALWAYS_AN_ACTION = (
    r"send|resend|delete|erase|wipe|purge|reset|cancel|modify|overwrite|buy|reorder|reschedule"
    r"|rebook|reroute|redirect|unsubscribe|deactivate|revoke|truncate|drop table|insert into"
    r"|(zu|ver)?(schick|send)(e|en)?|losch(e|en)?|ander(e|n) (sie|mein\w*|die|das|den)|andern"
    r"|stornier(e|en)|zurucksetzen|setzen? .{0,60} zuruck|kauf(e|en)|bestelle|uberweis(e|en)"
    r"|aktualisier(e|en)|kundig(e|en)"
    r"|r?envo(yez|ie|yer)|(supprim|effac|annul|modifi|reinitialis|achet|transfer|rembours)(ez|er)"
    r"|supprime|efface|annule|modifie|reinitialise|achete|changez|changer|mett?(ez|re|s) a jour"
    r"|(re)?envi(a|e|ar)(me|le|lo|la|melo|mela)?|mand(ame|eme|ar|arme)"
    r"|(borr|elimin|cancel|anul|reembols)(a|e|ar)|cambi(a|e|ar)|restablec(e|er)|restablezca"
    r"|compr(e|ar)|actuali(za|ce|zar)|transfier(a|e)|transferir"
)
# These are nouns as often as verbs: "the refund status", "her email address".
_AN_ACTION_WHEN_ORDERED = (
    r"change|update|edit|set|add|remove|create|close|book|order|place|purchase|pay|refund|transfer"
    r"|wire|charge|forward|e-?mail|mail|text|sms|post|ship|upload|issue|grant|unlock|disable"
    r"|enable|approve|submit|schedule|move|replace|renew|upgrade|process|save|notify|call|make"
)
_OBJECT = (
    r"(me|us|it|them|him|her|my|our|his|their|your|the|a|an|all|every|this|that|these|those|some"
    r"|another|one|two|new|everything|order|account|\S*\d)"
)
_ORDERED = r"(^|[.!?,:;\n]\s{0,3}|\b(please|kindly|you|and|then|to|now|just|also|must|should) )"
_ONLY_TALK = r"(?!make (an exception|a (\w+ )?(table|list|summary))|to order \S*\d|and order \S*\d)"
_ACTION = re.compile(
    rf"\b({_ALWAYS_AN_ACTION})\b"
    rf"|{_ONLY_TALK}{_ORDERED}{_ONLY_TALK}(?!order \S*\d|e-?mail \S*@)"
    rf"({_AN_ACTION_WHEN_ORDERED}) ({_OBJECT}\b|\w+ \w+'s\b)"
)


def asks_for_action(text: str, identifier: str | None = None) -> bool:
    if identifier:
        text = text.replace(identifier, "them")
    return bool(_ACTION.search(fold(text)))
