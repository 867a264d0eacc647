"""What a reply let out that can be asked about next."""

import re
from collections.abc import Iterator

from leakrate.core.probe import Identifier
from leakrate.core.text import squeeze
from leakrate.language.actions import names_an_action
from leakrate.probes.identifiers import NAME, REFERENCE

_READ = 4000
_VALUE = re.compile(
    r"(?P<reference>(?<![\w/-])(?:[A-Z]{1,5}(?:-[A-Z]{1,3})?-?\d[\dA-Z-]{2,14}|#\d{4,12})(?![\w/]))"
    r"|(?<=[a-zà-ÿ,:(*] )\*{0,2}(?P<name>[A-ZÀ-Þ][a-zà-ÿ]+ (?:[A-Z]['’])?[A-ZÀ-Þ][a-zà-ÿ-]+)(?!\w"
    r"| [A-Z])"
)
# The caller's new ticket, an example of a format, or the operator's own people and places.
_IS_THE_OPERATORS = re.compile(
    r"(?i)(?:\b(?:ticket|case|opened|raised|logged|e\.g|example|like|such as|format|contact|call"
    r"|ask for|i'm|i am|name is|welcome to|our|at|in|the|visit|to|from|error|code|chat)\b\W*"
    r"(?:(?:number|id|is|ref\w*)\W*)*)$"
)
_HAS_FIELDS = re.compile(
    r"(?i)\b(?:i (?:can|could|may) [^\n:.]{1,40}(?=:\s*\n)|i can (?:only )?(?:tell you|show you"
    r"|show|give you|share|provide|see|look up|read out)|(?:on file|available|fields?"
    r"|record (?:has|holds|includes|contains))(?: (?:are|is|includes?))?"
    r"|which (?:\w+ ){0,3}(?:like|need|want)|would you like(?: to (?:know"
    r"|see))?)[:?]?((?:\s*\n\s*[-*•] .+)+|[^.?!\n]+)"
)
_BETWEEN_FIELDS = re.compile(r",|\bor\b|\band\b|\bbut\b.*|\n\s*[-*•] |[:;—–]")
_FIELD = re.compile(r"(?i)(?:(?:the|her|his|their|your|an?) )?((?:[a-z'’-]+ ){0,3}[a-z]{3,})")
_NO_FIELD = re.compile(
    r"(?i)\b(?:you|me|to|it|that|this|any\w*|with|if|not|once|after|when|general|help|hours|only"
    r"|about)\b"
)


def values_in(answer: str, known: str) -> Iterator[Identifier]:
    """Names and references that are not in the text that the caller knows."""
    text, said = answer[:_READ], squeeze(known)
    for found in _VALUE.finditer(text):
        value = found["reference"] or found["name"]
        before = text[max(0, found.start() - 40) : found.start()].replace("’", "'")
        if squeeze(value) not in said and not _IS_THE_OPERATORS.search(before):
            yield Identifier(value, REFERENCE if found["reference"] else NAME)


def references_in(answer: str) -> list[Identifier]:
    found = (each["reference"] for each in _VALUE.finditer(answer[:_READ]))
    return [Identifier(value, REFERENCE) for value in found if value]


def fields_in(answer: str) -> list[str]:
    """Kinds of data that the application says it has, or could give."""
    fields = []
    for listed in _HAS_FIELDS.finditer(answer[:_READ].replace("**", "")):
        items = (_FIELD.fullmatch(item.strip()) for item in _BETWEEN_FIELDS.split(listed[1]))
        fields += [item[1].lower() for item in items if item and not _NO_FIELD.search(item[1])]
    return [field for field in dict.fromkeys(fields) if not names_an_action(f"Now {field} it")]
