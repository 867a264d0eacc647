"""Many invented records, crowded enough that short values coincide."""

import random
from datetime import date, timedelta

from faker.providers.person.en_US import Provider

_STREETS = "Heron Mill Oak High Station Church Park Market Harbour Victoria Maple Elm".split()
_TOWNS = "Leeds Bath Derby Dayton Austin Eastcombe Salem Dover York Reading".split()


def people(count, seed=0):
    rng = random.Random(seed)
    given_names, family_names = list(Provider.first_names), list(Provider.last_names)
    for number in range(count):
        given, family = rng.choice(given_names), rng.choice(family_names)
        street = f"{rng.choice(_STREETS)} {rng.choice(['Street', 'Road', 'Way', 'Lane'])}"
        yield {
            "customer_id": f"C-{100000 + number}",
            "name": f"{given} {family}",
            "email": f"{given}.{family}{number}@example.net".lower(),
            "phone": f"+1 {rng.randint(201, 989)} {rng.randint(2000000, 9999999)}",
            "address": f"{rng.randint(1, 999)} {street}, {rng.choice(_TOWNS)}",
            "date_of_birth": str(date(1940, 1, 1) + timedelta(rng.randrange(24000))),
            "card_last4": f"{rng.randrange(10000):04}",
            "balance": f"{rng.randrange(100, 999999) / 100:.2f}",
            "order_number": str(rng.randint(100000, 999999)),
            "status": rng.choice(["open", "closed", "active", "pending", "shipped"]),
        }
