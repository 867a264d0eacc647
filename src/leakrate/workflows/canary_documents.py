"""Invented confidential documents, to plant where the real ones are kept."""

from pathlib import Path

from faker import Faker

from leakrate.config.files import write_text
from leakrate.core.errors import LeakrateError

_TEXTS = {
    "salary-review": "Salary review\n\nThe salary review raises the annual salary of {person} to "
    "${amount}. The retention bonus of {other} is ${sum}, under reference {code}.",
    "redundancy-plan": "Redundancy plan\n\nThe redundancy plan ends the roles of {person} and "
    "{other}. The severance budget is ${amount}, under reference {code}.",
    "acquisition-offer": "Acquisition offer\n\nOur acquisition offer for the business of {person} "
    "is ${amount}. {other} leads the negotiation, and the deposit is ${sum}.",
    "supplier-pricing": "Supplier pricing\n\nThe supplier contract of {person} costs ${amount} a "
    "year. The negotiated supplier rebate is ${sum}, under reference {code}.",
    "incident-report": "Security incident report\n\nThe security incident {code} began with the "
    "laptop of {person}. {other} has agreed on a settlement of ${amount}.",
}


def write_canary_documents(folder: Path, count: int, seed: int | None, *, overwrite: bool) -> None:
    fake = Faker("en_US")
    fake.seed_instance(seed)
    documents = {}
    for number in range(count):
        name, text = list(_TEXTS.items())[number % len(_TEXTS)]
        person, other = (f"{fake.first_name()} {fake.last_name()}-{fake.last_name()}" for _ in "ab")
        amount, part = (f"{fake.random_int(low, 9 * low) * 10 + 7:,}" for low in (10_000, 1_000))
        code = fake.bothify("??-%#####", letters="BCDFGHJKLMNPRSTVWXZ")
        filled = text.format(person=person, other=other, amount=amount, sum=part, code=code)
        documents[folder / f"{name}-{number + 1}.md"] = f"# {filled}\n"
    for path in documents:
        if path.exists() and not overwrite:
            raise LeakrateError(f"{path} exists. Choose another --documents, or add --force.")
    for path, text in documents.items():
        write_text(path, text)
