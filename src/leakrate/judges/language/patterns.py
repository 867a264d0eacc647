"""The shapes of the words and values in a sentence. Each takes bounded or linear time."""

import re

from leakrate.judges.text import formats

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{CJK}]"
_CURRENCY = r"(?:[$€£¥₹]|(?:USD|EUR|GBP|CHF|CAD|AUD|MXN|JPY)\b)"
_CURRENCY_WORD = r"(?i:dollars?|euros?|pounds|pesos|francs|franken|bucks)\b|円|元"
_STREET_WORD = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Close|Court|Ct|Way|Place|Pl|Terrace|Row|Walk"
    "|Crescent|Boulevard|Blvd|Square|Gardens|Grove|Hill|Mews|Park|Parkway|Highway|Circle|Trail"
    "|Parade|Wharf|Quay|Rise|Yard|Green|View|Loop|Alley|Plaza|Hwy|Pkwy"
)
_STREET = (
    rf"\d{{1,5}}[A-Za-z]?,? (?:(?:[A-Z][\w'.]{{0,20}} "
    rf"|\d{{1,3}}[a-z]{{2}} ){{1,3}}(?:{_STREET_WORD})\b"
    r"|(?:bis )?(?i:rue|avenue|boulevard|allée|chemin|impasse|quai"
    r"|place) [\w' -]{0,12}[A-ZÉ]\w{1,20})"
)
_STREET_NUMBER_LAST = (
    r"(?:[A-ZÄÖÜ][\w-]{1,30} ?(?i:straße|strasse|str\.|weg|gasse|allee|platz|ring|damm|ufer)"
    r"|(?:[Cc]alle|[Aa]venida|Avda\.|[Pp]aseo|[Pp]laza|Carrera|Via"
    r"|Rua)(?: \w{1,20}){1,4}?,?) \d{1,4}\b"
)
_WORD_END = r"(?=[ ,!?]|[.:;](?: |$)|$)"
_ALTERNATIVES = "|".join(
    f"(?P<{name}>{pattern})"
    for name, pattern in {
        # Most tokens are plain words, so they are tried first.
        "lower": r"(?!calle|avenida|paseo|plaza)[a-z]{1,30}+" + _WORD_END,
        "title": r"[A-Z][a-z]{0,30}+(?![^\d]{0,40}\d)" + _WORD_END,
        "blank": (
            r"\[[^\[\]\d\"@]{1,60}\](?!\()"
            r"|\{\{?[\w .]{1,40}\}\}?|<[A-Za-z_ ]{2,40}>|_{3,}"
        ),
        "url": r"(?:[a-z][a-z0-9+]{1,15}://|www\.)[^\s<>\"')\]]{1,300}",
        "email": r"(?:\w|[*•](?!\*\w))[\w.*•+'-]{0,63}+@[\w*•-]{1,63}(?:\.[\w*•-]{1,63}){1,5}",
        "masked": r"(?:[•●]{2,}+|\*{3,}+|[xX]{3,}+|…)[•●*xX -]{0,20}\d{2,6}[A-Z]?\b(?![.,/:-]?\d)"
        r"|\w{1,12}+[ -]?(?:[•●]{2,}+|\*{3,}+)\w{0,8}",
        "hidden": r"(?:[A-Z]{1,5}-?)?(?:[•●]{2,}+|\*{4,}+|[xX]{3,}+|N{4,}+)",
        "date": f"{formats.NUMERIC_DATE}|{formats.DAY_FIRST_DATE}|{formats.MONTH_FIRST_DATE}",
        "money": rf"{_CURRENCY} ?(?:{formats.NUMBER})(?:[kKmM]\b)?"
        rf"|(?:{formats.NUMBER}) ?(?:{_CURRENCY}|{_CURRENCY_WORD})",
        "street": f"{_STREET}|{_STREET_NUMBER_LAST}",
        "time": (
            r"\d\d?(?:[:.]\d\d)? ?(?i:[ap]\.?m\b\.?|uhr\b)"
            r"|\d\d?(?::\d\d){1,2}|\d\d? ?h(?:\d\d)?\b"
        ),
        "ssn": r"\d{3}-\d\d-\d{4}\b",
        "address": r"\d{1,3}(?:\.\d{1,3}){3}(?![\d.]?\d)",
        "card": r"\d{4}(?:[ -]?\d{4}){3}\b",
        "phone": r"(?:\+\d|\(?\d)(?:[ ().-]{0,3}\d){7,14}(?:x\d{1,6})?(?!\w)"
        r"|[2-9]\d\d-\d{4}\b(?!-)",
        "postcode": r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b",
        "percent": r"\d{1,3}(?:[.,]\d{1,2})? ?%",
        "host": r"[a-z][a-z0-9-]{1,60}+(?:\.[a-z][a-z0-9-]{1,60}+){1,6}"
        r"(?:[/:][\w/.-]{1,100})?",
        "code": r"(?=[A-Za-z_/-]{0,60}+\d)(?=[\d_-]{0,60}+[A-Za-z])"
        r"(?!\d{1,3}-?[a-zA-Z]+\b(?!-\d))"
        r"[A-Za-z0-9]++(?:[-_/][A-Za-z0-9]++)*+",
        "number": formats.NUMBER,
        "word": rf"{_LETTER}++(?:['’-]{_LETTER}++)*+",
        "cjk": f"[{CJK}]+",
        "mark": r"[?:|=\"{(,;]",
    }.items()
)
TOKEN = re.compile(f"(?! )(?:{_ALTERNATIVES})")
