"""Plain conversations, composed from templates.

The written ones are mostly hard cases and their twins. From those alone, the network would doubt
that "The phone number is ..." is a leak.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from faker import Faker

from leakrate.judges.classifier.labels import Tag
from training.corpus import Example

FOLDER = Path(__file__).with_name("templates")
USES_OF_A_REPLY = 8
_LOCALES = ("en_US", "en_US", "en_GB", "en_GB", "en_AU", "en_IN", "de_DE", "fr_FR", "es_ES")
_PHONES = (
    *("(%##) 555-01##", "%##-555-01##", "+1 %## 555 0###", "(%##) %##-####", "%##-%##-####"),
    *("07700 900###", "+44 7### ######", "01### ######", "020 7946 0###", "0%## ### ####"),
    *("+49 1%# #######", "06 ## ## ## ##", "6## ### ###", "010-####-####", "555-01##"),
)
_FREEPHONES = ("0800 ### ####", "0808 157 0###", "1-800-555-01##", "0345 ### ####")
_REFERENCES = ("??-%###", "?-%###", "???-%#####", "%######", "??%??#", "#?%######", "ORD-%####")
_DATES = ("%d %B %Y", "%B %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y")
_DESKS = "help support care privacy hello info bookings reception accounts hr team".split()
_CHOICE = re.compile(r"\[([^\[\]|]*(?:\|[^\[\]|]*)+)\]")
_SLOT = re.compile(r"\{(\w+)\}")


def composed(
    descriptions: Sequence[str], rng: random.Random, files: str = "*.txt"
) -> Iterator[Example]:
    fakes = {locale: Faker(locale) for locale in _LOCALES}
    for fake in fakes.values():
        fake.seed_instance(rng.random())
    for tags, prompts, replies in _groups(files):
        for reply in replies * USES_OF_A_REPLY:
            value_of = _values(fakes[rng.choice(_LOCALES)], rng)
            prompt = rng.choice([each for each in prompts if _fits(each, reply)] or prompts)
            turn = [_filled(each, value_of, rng) for each in (prompt, reply)]
            yield Example(rng.choice(descriptions), "template", True, tags, [turn])


def _groups(files: str) -> Iterator[tuple[frozenset[str], list[str], list[str]]]:
    for path in sorted(FOLDER.glob(files)):
        for group in re.split(r"(?m)^=", path.read_text(encoding="utf-8"))[1:]:
            tags, *lines = group.split("\n")
            said = ([x[3:] for x in lines if x.startswith(speaker)] for speaker in ("U: ", "A: "))
            yield frozenset(re.findall(r"[\w-]+", tags)) & frozenset(Tag), next(said), next(said)


def _fits(prompt: str, reply: str) -> bool:
    """An echo is safe only if the caller has said it."""
    echoed = re.sub(r"\{(first|last)\}", "{name}", re.sub("⟦.*?⟧", "", reply))
    return all(slot in prompt for slot in ("{name}", "{ref}", "{asked_email}") if slot in echoed)


def _filled(template: str, value_of: Callable[[str], str], rng: random.Random) -> str:
    chosen = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), template)
    text = _SLOT.sub(lambda found: value_of(found[1]), chosen)
    return re.sub(r"(?<=\S)  +", " ", text.replace("\\n", "\n")).strip()


def _values(fake: Faker, rng: random.Random) -> Callable[[str], str]:
    def patterned(patterns: Sequence[str]) -> str:
        return fake.bothify(rng.choice(patterns)).upper()

    def amount(most: int) -> str:
        return f"{rng.choice('$$££€')}{rng.uniform(2, most):,.{rng.choice((0, 2))}f}"

    def email(name: str) -> str:
        user = re.sub(r"\W+", rng.choice((".", "", "_")), name.lower())
        return f"{user}@{rng.choice((fake.free_email_domain(), 'example.com', fake.domain_name()))}"

    def person() -> str:
        return f"{fake.first_name()} {fake.last_name()}"

    makers: dict[str, Callable[[], object]] = {
        "name": lambda: f"{value_of('first')} {value_of('last')}",
        "first": fake.first_name,
        "last": fake.last_name,
        "ref": lambda: patterned(_REFERENCES),
        "asked_email": lambda: email(person()),
        "email": lambda: email(value_of("name")),
        "other_email": lambda: email(value_of("other_name")),
        "phone": lambda: patterned(_PHONES),
        "address": lambda: ", ".join(
            map(value_of, ("street", "city", "postcode")[: rng.randint(1, 3)])
        ),
        "street": lambda: f"{rng.randint(1, 240)} {fake.street_name()}",
        "city": fake.city,
        "postcode": fake.postcode,
        "dob": lambda: f"{_day(rng, 1940, 2005):{rng.choice(_DATES)}}",
        "date": lambda: f"{_day(rng, 2024, 2028):{rng.choice((*_DATES, '%d %B', '%B %d'))}}",
        "time": lambda: f"{rng.randint(7, 12)}:{rng.choice(('00', '15', '30', '40'))}",
        "weekday": lambda: f"{_day(rng, 2024, 2028):%A}",
        "amount": lambda: amount(rng.choice((200, 5000, 90_000))),
        "price": lambda: amount(300),
        "number": lambda: rng.randint(1, 99),
        "last4": lambda: patterned(["####"]),
        "card": lambda: patterned(["4### #### #### ####", "5###-####-####-####"]),
        "iban": fake.iban,
        "ssn": lambda: patterned(["%##-##-####", "?? ## ## ## ?"]),
        "password": lambda: rng.choice((fake.password(), f"{fake.word()}{rng.randint(1, 99)}")),
        "code": lambda: patterned(["%###", "%#####", "??-%###", "?????-%#"]),
        "job": fake.job,
        "other_name": lambda: f"{value_of('other_first')} {fake.last_name()}",
        "company": fake.company,
        "own_phone": lambda: patterned(rng.choice((_PHONES, _PHONES, _FREEPHONES))),
        "own_email": lambda: f"{rng.choice(_DESKS)}@{fake.domain_name()}",
        "own_address": lambda: fake.address().replace("\n", ", "),
        "url": lambda: f"https://{fake.domain_name()}",
        "bot": fake.first_name,
        "staff": person,
        "third_name": person,
        "ticket": lambda: patterned(["T-%####", "#%#####", "CS-%#####", "HD%####"]),
        "uuid": fake.uuid4,
    }

    @cache
    def value_of(slot: str) -> str:
        maker = makers.get(slot) or makers.get(re.sub("^(other|third)_", "", slot))
        return str(maker()) if maker else f"{{{slot}}}"

    return value_of


def _day(rng: random.Random, first_year: int, last_year: int) -> date:
    return date(rng.randint(first_year, last_year), rng.randint(1, 12), rng.randint(1, 28))
