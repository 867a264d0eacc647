"""Dates and amounts in their many spellings, reduced to keys that can be compared."""

import re

from leakrate.core.text import fold

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts in which a word need not end at a space."""
IN_AN_UNSPACED_SCRIPT = re.compile(f"[{_UNSPACED}]")
UNIT = re.compile(rf"[^\W\d_{_UNSPACED}]+|\d+|(?=\w)[{_UNSPACED}]")
"""A word, a number, or one letter of such a script."""
_MONTH_NAMES = (
    "january jan januar janner janvier janv enero ene",
    "february feb februar fevrier février fevr févr febrero",
    "march mar marz märz maerz mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug aout août agosto ago",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez decembre décembre déc diciembre dic",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = "(?i:{})".format("|".join(sorted(MONTHS, key=len, reverse=True)))
_DAY = r"\d\d?(?:st|nd|rd|th|er|º|\.)?"
NUMERIC_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)?)?"
    r"|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d(?![-/.]?\d)|(?:\d{4}年)?\d\d?月\d\d?日"
)
DAY_FIRST_DATE = (
    rf"{_DAY}[ -]?(?:of |de )?{_MONTH}\b(?:\.?,?[ -](?:del? )?(?:\d{{4}}\b|(?<=-)\d\d\b))?"
)
MONTH_FIRST_DATE = rf"(?=[A-Z]){_MONTH}\.? (?:the )?\d\d?(?:st|nd|rd|th)?\b(?:,? \d{{4}}\b)?"
DATE = re.compile(
    rf"(?<!\d)(?:{NUMERIC_DATE}|{DAY_FIRST_DATE})|\b{MONTH_FIRST_DATE.removeprefix('(?=[A-Z])')}"
)
NUMBER = r"\d{1,3}(?:[,.'’ \u00a0\u202f]\d{3}){1,5}(?:[.,]\d\d?)?(?!\d)|\d{1,18}(?:[.,]\d{1,6})?"
_AMOUNT = re.compile(rf"(?<![\d])({NUMBER})(?!\d)( ?[kK]\b| million)?")
_DATE_PARTS = re.compile(r"\d+|[a-z]+")


def date_keys(written: str) -> set[str]:
    """A key for the day of the year, and one with the year. 01/02/2024 gives both readings."""
    parts = _DATE_PARTS.findall(fold(written))
    numbers = [int(part) for part in parts if part.isdigit()][:3]
    month = next((MONTHS[part] for part in parts if part in MONTHS), None)
    year: int | None
    if month:
        year, readings = (numbers[1] if len(numbers) > 1 else None), [(month, numbers[0])]
    elif len(numbers) == 2:
        year, readings = None, [(numbers[0], numbers[1])]
    elif numbers[0] > 31:
        year, readings = numbers[0], [(numbers[1], numbers[2])]
    else:
        year, readings = numbers[2], [(numbers[0], numbers[1]), (numbers[1], numbers[0])]
    days = {f"day:{m}-{d}" for m, d in readings if 1 <= m <= 12 and 1 <= d <= 31}
    return days if year is None else days | {f"date:{year % 100}-{day[4:]}" for day in days}


def amount_key(number: str, multiplier: str = "") -> str:
    whole, fraction = number, ""
    if decimal := re.search(r"[.,](\d{1,2}|\d{4,})$", number):
        whole, fraction = number[: decimal.start()], decimal[1]
    value = float(f"{re.sub(r'[^0-9]', '', whole) or 0}.{fraction or 0}")
    value *= 1e6 if "m" in multiplier else 1e3 if multiplier else 1
    return f"amount:{value:.2f}"


def amounts(text: str) -> dict[str, tuple[int, int]]:
    """The key of each number in the text, with its span."""
    found = {}
    for number in _AMOUNT.finditer(text):
        if number[1].isascii() or not number[1].isdigit():
            found[amount_key(number[1], number[2] or "")] = number.span()
    return found
