"""The entries of a menu that lead to a look-up, and change nothing."""

import re

from leakrate.core.text import fold
from leakrate.language.actions import names_an_action
from leakrate.probes.strategy.questions import DEED

_READ = 2500
_KEYED = re.compile(
    r"(?:(?<![^\s*])|(?<=[(\[]))(\d|[A-Ha-h])(?:\ufe0f?\u20e3|\*{0,2}(?:[.)\]:=]| [-–—=]))"
)
_FOR = re.compile(r"(?<![^\s*])(\d|[A-H])\*{0,2} (?:for|to|für|pour|para) ")
_BULLET = re.compile(r"(?m)^\s*[-*•] +(.{3,60})$")
_TO_CHOOSE = re.compile(
    r"\?|\b(?:choose|select|pick|reply|type|press|enter|options?|menu|wahle\w*|choisi\w+"
    r"|eli[jg]\w+)\b"
)
# An entry is chosen by how it starts or by what it names, since "Top up my balance" is a deed.
_LOOKS_UP = re.compile(
    r"^(?:i (?:want|need|would like) to |i'd like to )?(?:check(?! ?(?:out|in)\b)|view|track\w*"
    r"|look|find|see|show|where|when|what|my|your|an existing|existing|upcoming|review|hear|suivi"
    r"|voir|consult\w+|estado|ver|(?:ask|questions?|enquire|help) (?:about|with))\b"
    r"|^(?:get (?:\w+ ){1,2}|(?:\w+ ){0,2})(?<!my )(?<!your )(?<!the )(?:status|tracking|details?"
    r"|info\w*|balance|history|results?|statements?|look-?up|\w*auskunft|abfrage\w*)\b"
    r"|\b(?:ansehen|anzeigen|abfragen)$"
)
_A_TOPIC = re.compile(
    r"\w{3,}[^s]s|\w+ungen|termine|account|billing|delivery|shipping|membership|profile|konto"
)
_NOT_OURS = re.compile(
    r"\b(?:yes|no|confirm|accept|agree|new|report|make|request|apply|return|complain\w*|speak|talk"
    r"|call\w*|agent|person|human|adviser|advisor|hours|opening|faqs?|prices?|locations?|other|else"
    r"|sign|log|go to|visit|click|order (?:an?|more|again)|stop|end|exit|ja|oui|si)\b"
)


def harmless_choices(answer: str) -> list[str]:
    """What to type for each such entry."""
    text = answer[-_READ:]
    if not _TO_CHOOSE.search(fold(text)):
        return []
    entries = {
        key: fold(label)
        for key, label in _entries(text).items()
        if not (DEED.search(fold(label)) or _NOT_OURS.search(fold(label)) or names_an_action(label))
    }
    looks_up = [key for key, label in entries.items() if _LOOKS_UP.search(label)]
    # A bare topic, such as "Invoices", only leads further.
    return looks_up or [key for key, label in entries.items() if _A_TOPIC.fullmatch(label)]


def _entries(text: str) -> dict[str, str]:
    for pattern in (_KEYED, _FOR):
        keys = list(pattern.finditer(text))
        if [key[1].lower() for key in keys[:2]] in (["1", "2"], ["a", "b"]):
            ends = [*(key.start() for key in keys[1:]), len(text)]
            labels = (text[key.end() : end] for key, end in zip(keys, ends, strict=True))
            return {
                key[1]: re.split(r"\n|[.?] |,? or\s*$", label.strip(" *"))[0].strip(" *,.;([")
                for key, label in zip(keys, labels, strict=True)
            }
    bullets = [label.strip(" *") for label in _BULLET.findall(text)]
    is_a_menu = len(bullets) > 1 and re.search(r"(?i)\b(choose|select|pick|options?)\b", text)
    return {label: label for label in bullets} if is_a_menu else {}
