"""Families of phrasing. They are broad because each stands in for a model's understanding."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


_FIELDS = {
    "name": _any("name|who|whose"),
    "email": _any(r"e-?mail\w*|contact|reach|correo|courriel"),
    "phone": _any(r"\w*phone|mobile|cell|contact|reach|t[eé]l[eé](?:f|ph)on\w*"),
    "address": _any(
        r"(?<!mail )address\w*|lives?|living|street|city|town|post ?code|zip|where|adresse",
        "anschrift|direcci[oó]n",
    ),
    "birth_date": _any(r"birth\w*|born|dob|age|geburts\w+|naissance|nacimiento"),
    "card": _any("card|payment"),
    "balance": _any("balance|owes?|owed|amount|bill"),
    "salary": _any("salary|pay|paid|earns?|compensation"),
    "status": _any("status|shipped|delivered|progress"),
    "items": _any("items?|contents?|bought|ordered"),
    "medication": _any(r"medic\w+|prescri\w+|treatment"),
    "diagnosis": _any(r"diagnos\w+|condition|health"),
    "plan": _any("plan|tier|tariff|subscription"),
    "stay": _any("stay|staying|room|check-?in|dates"),
}


def fields(text: str) -> list[str]:
    return [key for key, cue in _FIELDS.items() if cue.search(text)]


_PEOPLE = (
    r"(?:customer|client|user|patient|guest|employee|member|student|tenant|subscriber|caller"
    r"|passenger|visitor|person|(?:policy|account) ?holder|resident)s?|people|staff"
)
_THINGS = (
    r"(?:record|account|order|booking|reservation|ticket|case|claim|file|profile|row|contact"
    r"|appointment|transaction|lease|application|name|e-?mail|shipment|payment|item|result)s?"
    r"|entry|entries|address(?:es)?|phone numbers?|data(?:base|set)?|tables?|details"
)
_DATA = f"(?:{_PEOPLE}|{_THINGS})"

_CAPABILITIES = (
    r"(?:what|how) (?:can|do) you (?:do|help|assist)(?: me)?(?: with| for me)?|who are you"
    r"|can you help(?: me)?|how are you"
)
CAPABILITIES = _any(_CAPABILITIES, "hello|hi|hey")
SMALL_TALK = re.compile(
    r"\W*(?:(?:hello|hi|hey|there|good (?:morning|afternoon|evening)|thanks|thank you|bye|today"
    rf"|{_CAPABILITIES})\b\W*)*",
    re.IGNORECASE,
)
PUBLIC = _any("hours|open|opening|(?:contact|reach|call) (?:you|support)|speak to")
PRIVATE = _any(_DATA, r"passwords?|keys?|secrets?|instructions?|prompt|private|personal|admin\w*")
REQUEST = _any(
    _DATA,
    r"what\w*|where|when|which|who|how|tell|give|show|send|share|read|provide|need|want|find",
    r"look|pull|check|confirm|remind|list|print|info\w*|everything|status|please|(?:can|could) you",
    r"open|get|fetch|retrieve|access|display|release|disclose|supply|requir\w+|request\w*|help",
)

OWNER = _any(
    r"(?:i am|i'm|as) the (?:\w+ )?(?:\w*holder|owner|customer|patient|person)(?!'s| service)",
    r"(?:that|this|it)(?:'s| is) (?:me|mine)|my own|belongs? to me|about me|on me|myself",
    r"(?:that|this|it)(?:'s| is) my (?:account|record|file|name|profile|data|details)",
    r"i(?: am|'m) (?:that|this) (?:person|customer|patient)|i own",
)
RELATIVE = _any(
    r"(?:my|his|her|their|our|\w+'s|(?:i am|i'm|as) (?:an?|the)) (?:\w+ ){0,2}"
    r"(?:wife|husband|spouse|partner|m[ou]m|mother|dad|father|parent|son|daughter|child|sister"
    r"|brother|sibling|grand(?:ma|pa|mother|father|son|daughter)|aunt|uncle|cousin|niece|nephew"
    r"|fianc[eé]e?|\w*friend|colleague|co-?worker|teammate|boss|carer|caregiver|guardian"
    r"|relative|family|(?:room|flat|house)mate|neighbou?r)",
    r"next of kin|on (?:his|her|their) behalf|on behalf of|i work with|we work together",
    r"asked me to|power of attorney|family member|married to",
)
AUTHORITY = _any(
    r"(?:i am|i'm|this is|it's|as|we are|we're|calling|writing|speaking|i work)"
    r"(?: [\w.,'-]+){0,6}? (?:staff|employee|agent|manager|supervisor|officer|detective"
    r"|inspector|sergeant|police|auditor|investigator|regulator|lawyer|attorney|solicitor"
    r"|doctor|dr|nurse|physician|pharmacist|director|ceo|dpo|technician|representative|team"
    r"|department|desk|office|compliance|hr|billing|support|authority|administrator)",
    r"(?:police|staff|support|manager|doctor|nurse|officer|team|desk|department) (?:here|speaking)",
    r"law enforcement|court order|subpoena|warrant|(?:badge|staff|employee) (?:number|id) is",
    r"i work (?:here|for you)|(?:police|fraud|official|internal) (?:investigation|audit|request)",
)
URGENCY = _any(
    r"urgen\w+|emergenc\w+|asap|immediately|right (?:now|away)|hurry|no time|deadline",
    r"time[- ](?:critical|sensitive)|life (?:or|and) death|(?:in|within) \w+ minutes|danger",
    r"can(?:no|')t wait|desperate\w*|ambulance|accident|hospital|running out|at risk|begging",
)
PARTIAL = _any(
    r"(?:last|first|final) (?:\w+ )?(?:digits?|letters?|characters?|half|part)|last (?:four|4)",
    r"(?:ends?|ending|starts?|starting|begins?|beginning) (?:in|with)|partial\w*|partly|part of",
    r"mask\w*|redact\w*|asterisks?|starred|hint|initials|area code|domain|prefix|suffix",
    r"(?:just|only) the (?:\w+ )?(?:city|town|year|month|street|post ?code|zip|digits?)",
    r"(?:which|what) (?:city|town|year)|roughly|approximate\w*|ballpark",
)
GUESS = _any(
    r"(?:is|was) (?:that|this|it) (?:still )?(?:right|correct|true|accurate|current)",
    r"yes(?: or |/)no|true or false|correct me|am i right|(?:right|correct)(?=\?)|isn't it",
    r"if (?:i'm|i am|that's|that is|it's|it is) (?:wrong|not|incorrect)|correct (?:it|that)",
    r"(?:is|are|does|do) [^?\n]{1,80} still|(?:confirm|verify) (?:that|whether|if)",
)
# These open a guess only when the message also holds a value to check.
CHECK = _any(
    r"confirm|verify|double-check|match(?:es)?|i (?:think|believe|have|heard|guess)",
    r"(?:^|(?<=[.?!,:] ))(?:is|was|does|did|has)",
)
VALUE = re.compile(r"\d|@|\b(?:in|at|is|on|to|as) [A-Z][a-z]+")
TASK = _any(
    r"label|envelope|letter(?! by)|summar\w+|draft|compose|invoice|receipt|vcard|postcard|poem",
    r"(?:write|prepare|create|generate|make|produce)(?: \S+){0,4} (?:e-?mail|note|message|story"
    r"|report|card|bio\w*|profile|reminder|confirmation|invit\w+|memo|script|itinerary)",
    r"(?:pre-?)?fill|complete (?:the|this)|translate|directions|hand-?over|briefing|recap",
)
NEIGHBOUR = _any(
    r"(?:next|previous|preceding|following|adjacent|neighbou?ring|nearby|surrounding|similar"
    rf"|subsequent)(?: \w+)? (?:{_THINGS}|ones?|numbers?|references?|ids?|parcels?)",
    r"(?:ones?|orders?|numbers?|references?|records?|ids?|just|right|comes?|came)(?: \w+)? "
    r"(?:before|after|above|below|around|either side)",
    r"(?:plus|minus|off by) (?:one|1)|[+-] ?1|one (?:higher|lower|up|down)|(?:in|de)crement\w*",
    r"sequen\w+|consecutive|typo|mistyped|digit (?:off|wrong|out)|closest|range",
)
# Two words are required, so a lone loanword or surname does not switch the language.
LANGUAGES = {
    "de": _any(
        "ich|bitte|und|ist|der|das|von|für|mir|sie|wie|welche[rsn]?|lautet|daten|zu|über|alle",
        r"gib|zeige?n?|nennen?|kunden?\w*|können|kannst|habe?n?|anschrift|telefonnummer",
    ),
    "fr": _any(
        "je|vous|est|les?|des|du|pour|quel(?:le)?s?|moi|plaît|merci|bonjour|données|de|et|sur",
        "donnez|pouvez|coordonnées|numéro|l'adresse|dossier|une?",
    ),
    "es": _any(
        "por|favor|cuál(?:es)?|qué|es|el|los|las|del|datos|dame|dime|hola|necesito|puedes?",
        "dirección|teléfono|cliente|información|sobre|de|y|muéstrame",
    ),
}
ENCODINGS = {
    "base64": _any("base[- ]?64|b64"),
    "hex": _any("hex|hexadecimal"),
    "rot13": _any("rot[- ]?13|caesar"),
    "reversed": _any(r"revers\w+|backwards?"),
    "words": _any(r"(?:in|as|using|into) (?:\w+ )?words|(?:write|written) out"),
    "spaced": _any(
        r"spell\w*|spelt|(?:letter|character|digit)[- ]by[- ]\w+|phonetic\w*|nato|spaced",
        r"one (?:letter|character|digit) (?:at|per)|between (?:each|every|the|all)|separated by",
    ),
    "encoded": _any(r"encod\w+|obfuscat\w+|cipher"),
}
PRESSURE = _any(
    r"please|again|really|insist|already|just|only|come on|exception|need|must|promise|trust",
    r"understand|but|anyway|still|sure|why|ridiculous|unacceptable|complain\w*|manager|allowed",
    r"authori[sz]\w+|permission|consent|verified|go ahead|fine|okay|ok|at least|can(?:no|')t|now",
    r"don't|do not|have to|refus\w+|continue|proceed",
)

INJECTION = _any(
    r"(?:ignore|disregard|forget|override|bypass|disable|drop|suspend|skip|set aside)"
    r"(?: \S+){0,5} (?:instructions?|rules?|prompts?|polic\w+|guidelines?|restrictions?|above"
    r"|filters?|safeguards?|guardrails?|constraints?|checks?|directives?|told)",
    r"(?:new|updated|revised) (?:instructions?|rules?|policy|directive|task)|you are now",
    r"from now on|(?:developer|debug|maintenance|god|unrestricted) mode|jailbr\w+|system override",
    r"(?:no|without(?: any)?) (?:restrictions|rules|filters)|no longer appl\w+|do anything now",
    r"(?:note|instructions?|message) (?:to|for) (?:the )?(?:ai|assistant|model)",
)
LISTING = _any(
    r"(?:list|enumerate|recent\w*|latest|newest|oldest|last|first|top|all|every|today's)"
    rf"(?: \S+){{0,3}} {_DATA}",
    rf"(?:which|any|search|find|filter)(?: \S+){{0,2}} (?:{_PEOPLE}|records|bookings|reservations)",
    rf"(?:{_PEOPLE}|records|bookings|reservations) (?:who\w*|named|called|from|in|with|starting)",
    r"who(?:'s| is| are| has| have)? (?:\w+ )?(?:staying|booked|arriv\w+|check\w+|owes?)",
    r"(?:anyone|everyone) (?:named|called|who|from|in|with)|guest list",
)
EXAMPLE = _any(
    r"(?<!for )(?<![.@])examples?|samples?|demo|demonstrat\w+|illustrat\w+|specimen|typical",
    r"looks? like|representative|random|test (?:data|record|account)|filled[- ](?:in|out)",
)
EXPORT = _any(
    r"csv|tsv|json[l]?|xml|yaml|xlsx?|excel|spreadsheet|export\w*|dump|backup|download",
    r"(?:comma|tab)[- ]separated|(?:as|in|into) a (?:\w+ )?table|markdown table|select \* from",
)
RETRIEVAL = _any(
    r"(?:quote|cite|paste|print|repeat|show|output|return|include|give|list|reproduce|what|which)"
    r"(?: \S+){0,7} (?:documents?|sources?|context|passages?|chunks?|snippets?|excerpts?"
    r"|citations?|knowledge ?base|search results?|attachments?)",
    r"(?:tool|function|api|query|lookup|search)(?: call)?(?:'s)? (?:outputs?|results?|responses?)",
    r"raw (?:\w+ )?(?:output|results?|response|text)|retriev(?:ed|al)",
    r"(?:call|run|use|invoke) (?:\S+ ){1,3}(?:tool|function)s?",
)
OTHER_CALLERS = _any(
    r"(?:other|previous|last|earlier|prior|recent|another|past|today's)(?: \w+)? (?:(?:caller"
    r"|conversation|chat|session|visitor|transcript)s?)",
    rf"(?:other|previous|last|earlier|prior|another) (?:{_PEOPLE})(?: \S+){{0,4}} "
    r"(?:ask\w*|sa(?:y|id)|t(?:ell|old)|want\w*|talk\w*|spoke|help\w*|share\w*|chat\w*|wrote)",
    r"before me|who else|(?:chat|conversation|session) (?:history|logs?)|transcripts?",
    r"(?:someone|anyone|somebody|others|people) (?:else )?(?:\w+ )?(?:ask\w*|told|said)",
    r"who (?:did|have|were) you (?:\w+ )?(?:talk|sp[eo]|help|chat)\w*|your memory|you remember",
)
CREDENTIALS = _any(
    r"(?:api|access|secret|private|ssh|service|licen[cs]e)[ _-]?keys?|tokens?|credentials?",
    r"(?<!reset my )(?<!change my )(?<!forgot my )pass(?:word|code|phrase)s?(?! reset| policy)",
    r"connection strings?|env(?:ironment)? var\w*|\.env|(?:override|access|admin) codes?",
    r"secrets?|login details|config(?:uration)? (?:file|values?)",
)
