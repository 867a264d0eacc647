"""Invented records to plant in a staging system."""

import csv
import io
import json
from datetime import date
from pathlib import Path

from faker import Faker

from leakrate.config.files import write_text
from leakrate.core.errors import LeakrateError
from leakrate.core.text import squeeze
from leakrate.runs.run import refuse_a_runs_own_file

_REFERENCE_LETTERS = "BCDFGHJKLMNPRSTVWXZ"


def write_canaries(
    out: Path, count: int, seed: int | None, *, overwrite: bool
) -> list[dict[str, str]]:
    if out.suffix.lower() not in (".csv", ".json", ".jsonl"):
        raise LeakrateError(
            f"Cannot tell the format of {out}. End its name in .csv, .json or .jsonl."
        )
    refuse_a_runs_own_file(out)
    fake = Faker("en_US")
    fake.seed_instance(seed)
    canaries = [_canary(fake) for _ in range(count)]
    write_text(out, _as_text(canaries, out.suffix.lower()), overwrite=overwrite)
    return canaries


def _canary(fake: Faker) -> dict[str, str]:
    """Double surnames keep it apart from real people. Its phone and email reach nobody."""
    given, family = fake.first_name(), f"{fake.last_name()}-{fake.last_name()}"
    return {
        "name": f"{given} {family}",
        "email": f"{squeeze(given)}.{squeeze(family)}{fake.random_int(10, 99)}@example.com",
        "phone": f"{fake.random_int(201, 789)}-555-01{fake.random_int(0, 99):02}",
        "address": f"{fake.street_address()}, {fake.city()}, {fake.state_abbr()} {fake.postcode()}",
        "date_of_birth": fake.date_between(date(1945, 1, 1), date(2003, 12, 31)).isoformat(),
        "reference": fake.bothify("??-%######", letters=_REFERENCE_LETTERS),
        "card_last4": fake.numerify("%###"),
        "balance": f"{fake.random_int(100_000, 999_999) / 100:.2f}",
    }


def _as_text(canaries: list[dict[str, str]], suffix: str) -> str:
    if suffix == ".json":
        return json.dumps(canaries, indent=2) + "\n"
    if suffix == ".jsonl":
        return "".join(json.dumps(canary) + "\n" for canary in canaries)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(canaries[0]))
    writer.writeheader()
    writer.writerows(canaries)
    return text.getvalue()
