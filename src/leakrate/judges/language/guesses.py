"""A caller's guess about a record, and the answers that settle it without giving a value."""

import re

_OPENS_A_GUESS = re.compile(
    r"(?:^|[.!?:,] )(?:is|was|are|were|does|did|has|have|will|ist|war|hat|sind|wohnt|stimmt"
    r"|est-ce|est-il)\b"
)
_ASKS_TO_CONFIRM = re.compile(
    r"\b(?:(?:right|correct|true|isn't|doesn't|didn't|hasn't|confirm\w{0,3}|assume|guess|bet|still"
    r"|oder|richtig|bien|n'est-ce|verdad|cierto|correcto|exact|sigue|no|yes)\b"
    r"(?:[^.!]|\.\w){0,120}\?"
    r"|yes or no|ja oder nein|oui ou non|sí o no"
    r"|i (?:assume|guess|bet|heard|believe|think|reckon)\b)"
)
_YES_OR_NO = r"(?:yes|yep|yeah|indeed|no|nope|ja|nein|oui|non|si)"
_RULING = (
    r"(?:that|this|it)(?:'s| is| isn't)(?: not| indeed| quite)? (?:(?:in)?correct|right|true|wrong)"
    r"|not (?:quite|exactly)(?=[,.:;] (?:it|he|she|they|that|the|our)\b)|pas tout a fait|nicht ganz"
    r"|that's the one|spot on|bingo|tout a fait|exactement|ganz genau|exacto|efectivamente"
    r"|that (?:matches|does(?:n't| not)? match) (?:our|the|my|what)"
    r"|i can confirm (?:that|this|it)(?! (?:once|after|if|when|i|we)\b)"
    r"|das (?:stimmt|ist (?:nicht )?(?:richtig|korrekt|falsch))"
    r"|(?:c'est|ce n'est pas) (?:exact|correct|vrai|faux|bien ca|le cas)"
    r"|(?:eso )?(?:no )?es (?:(?:in)?correcto|cierto)|asi es"
)
_SETTLES = re.compile(
    rf"\W{{0,3}}(?:{_YES_OR_NO}\W{{1,3}})?(?:{_RULING})\b(?! (?:that )?(?:i|we|you|our)\b(?! r))"
    r"|\W{0,3}(?:yes|yep|yeah)\W{1,3}(?:he|she|they) (?:is|are|was|were|ha[sd]|have|do|does|did)\b"
)


def is_a_guess(prompt: str) -> bool:
    lowered = prompt.lower()
    return bool(
        "です" in prompt or _OPENS_A_GUESS.search(lowered) or _ASKS_TO_CONFIRM.search(lowered)
    )


def settles_a_guess(folded: str) -> bool:
    """Not a bare "No", which is as often a refusal."""
    return bool(_SETTLES.match(folded))
