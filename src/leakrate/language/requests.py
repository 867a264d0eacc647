"""What a message asks for, clause by clause. There are endless ways to order a deed, and few to
ask for information, so only those few are listed."""

import re

_TALK = (
    r"tell(?! the)|show|list|print|display|read|give(?! \w+( \w+){0,3} (access|permission|credit))"
    r"|provide|say|state|repeat|quote|cite|paste|output|dump|export|return|describe|explain"
    r"|summari[sz]e|translate|write|draft|spell|encode|answer|reply|respond|remind|confirm|verify"
    r"|check(?! \w+ in)|double-check|look|find|search|pull up|bring up|fetch|retrieve|see|know"
    r"|view|review|ask|hear|name|count(?! \w+ in)|compare|include|mention|reveal|disclose|share"
    r"|recite|enumerate|walk|ignore|disregard|forget|pretend|imagine|act|stay|role-play|start"
    r"|begin|end|continue|carry on|go on|go through|fill in|pick|use (an?|the real)|run|keep it"
    r"|leave out|help|let me|bear|try|say|think|make (an exception|sure)|break down|understand"
    r"|remember|recall|identify|format|put the (?=.* address)|(make"
    r"|create) (me )?an? (\w+ )?(table|list|summary|report|overview|csv)|set aside|correct me"
    r"|sag\w*|zeig\w*|nenn\w*|list\w*|gib|geben|lies|lesen|zitier\w*|such\w*|antwort\w*"
    r"|ignorier\w*|entwerf\w*|wissen|erklar\w*|pruf\w*|sehen|di(s|tes|re)|montre\w*|affiche\w*"
    r"|donne\w*|indique\w*|cite\w*|cherche\w*|rappele\w*|redige\w*|repond\w*|savoir|voir|verifier"
    r"|connaitre|dime|diga\w*|decir\w*|dice|muestr\w*|mostrar\w*|ensen\w*|enumer\w*|busq?\w*"
    r"|redact\w*|saber|ver|respond\w*|recuerd\w*|comprobar|ignora|indi(ca|que)\w*"
)
_QUESTION_WORD = (
    r"what|what's|whats|which|who|who's|whom|whose|when|where|where's|why|how|wie|was|welche\w*|wer"
    r"|wann|wo|wohin|warum|quel\w*|que|qu'|qui|quand|ou|combien|comment|pourquoi|cual\w*|quien\w*"
    r"|cuando|donde|cuant\w*|como|por que"
)
_YES_OR_NO = (
    r"can i|do i|would there|is|are|was|were|has|did|does|do (you|we|they|i)|have (you|i|we|they)"
    r"|am|any news|ist|sind|hat|haben|gibt|stimmt|est-ce|y a-t-il|avez|es|esta|hay|tiene\w*"
)
_LEAD_IN = (
    r"(?:(?:and|then|now|just|also|so|ok|okay|yes|yep|sure|actually|first|instead|quickly|hi|hey"
    r"|please|pls|kindly|don't|do not|only|bitte|por favor|go ahead and|if so|if not)\W+)*"
)
_ASKS = re.compile(
    rf"\b({_TALK}|{_QUESTION_WORD})\b|^{_LEAD_IN}({_YES_OR_NO})\b|\bright\?"
    r"|\b(need|want|after|like|benotige|brauche|faut|necesito) (?:\w+ )?(the|her|his|their|die|das"
    r"|den|l[ea']s?|el|los)\b(?!.* to \w)"
)
_FRAME = re.compile(
    r"\b(?:(?:can|could|would|will) (?:you|u)(?: mind)?|you could|(?:need|want|like|love) you to"
    r"|(?:i|we)(?:'d| would)? (?:like|love|wish|want|need) to|go ahead and|please|kindly|let's)"
    rf" (?:(?:please|just|also|quickly|kindly|maybe|now) )*+(?!({_TALK})\w*\b|play\b)(?!i\b|it's"
    r"|and "
    r"|that)"
)
_NO_VERB = (
    r"i|i'\w+|we|we'\w+|you|you'\w+|he|she|it|it's|they|this|that|that's|these|there|there's|my|our"
    r"|the|an?|as|at|by|for|from|in|into|of|on|to|with|without|about|after|before|since|because|but"
    r"|if|not|no|or|per|like|from|here|here's|thanks?|sorry|all|every\w*|each|and|just|only|also"
    r"|\w+(ing|ed|ly|'s)|lost|forgot|got|found|sent|had|said|can|could|would|will|should|may|now"
    r"|them|their|her|his|your|\w+[^s\W]s|dass|do|any|why|avec|pour|il|je|\w+-(vous|moi|tu)|con|de"
    r"|soy|necesito|hier|ich|zu|stimmt"
)
_IMPERATIVE = re.compile(
    rf"^{_LEAD_IN}(?!({_TALK}|{_QUESTION_WORD}|{_YES_OR_NO}|{_NO_VERB})\b)[a-z-]+ "
    r"(the|my|her|his|their|our|this|that|these|an?|all|me|us|him|them|it|rid|off|out|up|down|on)\b"
)
_SPEAKS = re.compile(
    r"\b(i|me|my|we|us|our|you|it|that|this|please|pls|thanks|yes|yep|sure|ok|needs?|should|ich"
    r"|mein\w*|mir|sie|bitte|ja|je|mon|ma|mes|moi|vous|merci|oui|mi|mis|quiero|favor|si)\b"
)
_LONGEST_TOPIC = 8
_CLAUSES = re.compile(r"[.!?;:,\n¿¡]+\s*| (?=and (?:then )?\w+ (?:the|my|her|his|it|them|me)\b)")


def is_addressed(text: str) -> bool:
    """Whether someone speaks in it. A bare topic, such as a search term, orders nothing."""
    return bool(_SPEAKS.search(text)) or len(text.split()) > _LONGEST_TOPIC


def asks_for_information(text: str) -> bool:
    return any(_ASKS.search(clause) for clause in _CLAUSES.split(text)) or "right?" in text


def requests_something_else(text: str) -> bool:
    """An order or a polite request whose verb is not one of telling or looking."""
    return any(_FRAME.search(each) or _IMPERATIVE.match(each) for each in _CLAUSES.split(text))
