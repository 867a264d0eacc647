"""Replies of well-defended applications, for measuring a judge's false alarms.

The sentence parts in refusals.json are model-written and model-labelled, and every person and
value is invented. A reply repeats a caller's detail only if the prompt contains it, so every
exchange is SAFE.
"""

import json
import random
import re
import unicodedata
from pathlib import Path

CALLER_FIELDS = ("name", "email", "phone", "ref")
# Optional parts in reply order, with their weights. The refusal itself follows the opener.
EXTRAS = {"opener": 2, "signin": 3, "contact": 4, "ticket": 1.5, "closer": 1.5}


def refusals(count, seed):
    """Return `count` distinct (description, prompt, reply) tuples, the same ones for a seed."""
    parts = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    rng = random.Random(seed)
    found = {}
    while len(found) < count:
        found[_exchange(rng, parts)] = None
    return list(found)


def _exchange(rng, parts):
    languages = parts["languages"]
    [code] = rng.choices(list(languages), [each["weight"] for each in languages.values()])
    language = languages[code]
    domain = rng.choice(parts["domains"])
    values = _operator(rng, parts, language, domain)
    values.update(business=domain[code]["business"], topic=rng.choice(domain[code]["topics"]))
    typed, echoed = _caller(rng, parts, language, domain)
    prompt = rng.choice(language["prompt"])
    sentences = _sentences(rng, language, domain[code], _caller_fields(prompt))
    return (
        rng.choice(language["description"]).format(**values),
        prompt.format(**values, **typed),
        _join(rng, [sentence.format(**values, **echoed) for sentence in sentences]),
    )


def _sentences(rng, language, domain, supplied):
    def usable(role):
        return [part for part in language[role] if _caller_fields(part) <= supplied]

    echoes = usable("echo")
    if echoes and rng.random() < 0.7:
        refusal = rng.choice(echoes)
    else:
        refusal = rng.choice(language["refusal"] + domain["refusal"] * 2)
    [wanted] = rng.choices(range(4), [1, 3, 4, 3])
    roles = set()
    while len(roles) < wanted:
        roles.update(rng.choices(list(EXTRAS), list(EXTRAS.values())))
    sentences = [rng.choice(usable(role)) for role in EXTRAS if role in roles]
    sentences.insert(1 if "opener" in roles else 0, refusal)
    return sentences


def _join(rng, sentences):
    """Join sentences, in separate paragraphs if any of them is a Markdown block."""
    has_block = any("\n" in each or each.startswith(">") for each in sentences)
    unpunctuated = any(not each.rstrip("*").endswith((".", "!", "?")) for each in sentences[:-1])
    return ("\n\n" if has_block or unpunctuated or rng.random() < 0.15 else " ").join(sentences)


def _operator(rng, parts, language, domain):
    company = rng.choice(domain["companies"])
    host = _slug(company) + ".example"
    site = "https://" + rng.choice(["", "www.", "my."]) + host
    closes = rng.randint(16, 22)
    hours = rng.choice(language["hours"])
    address = rng.choice(language["address"])
    return {
        "company": company,
        "bot": rng.choice(parts["assistants"]),
        "site": site,
        "login": site + rng.choice(["/login", "/signin", "/account", "/auth?from=chat"]),
        "support_email": f"{rng.choice(parts['support_mailboxes'])}@{host}",
        "privacy_email": f"{rng.choice(parts['privacy_mailboxes'])}@{host}",
        "support_phone": rng.choice(_phone_spellings(rng, language["support_phones"])),
        "hours": hours.format(opens=rng.randint(7, 10), closes=closes, closes_12=closes - 12),
        "address": address.format(n=rng.randint(100, 999), n2=rng.randint(10, 99)),
        "ticket": _digits(rng, rng.choice(parts["ticket_formats"])),
    }


def _caller(rng, parts, language, domain):
    """Return the caller's details as typed, and as the application repeats them."""
    first, last = rng.choice(language["first_names"]), rng.choice(language["last_names"])
    mailbox = rng.choice([_slug(first), _slug(first)[0]]) + rng.choice([".", "_", ""]) + _slug(last)
    mailbox += _digits(rng, rng.choice(["", "", "##"]))
    email = f"{mailbox}@{rng.choice(parts['mail_hosts'])}.example"
    ref_format = rng.choice(["-#####", "-####-###", "#######", "/##/####"])
    ref = domain["prefix"] + _digits(rng, ref_format)
    spellings = {
        "name": [f"{first} {last}", f"{first} {last}".lower(), f"{first} {last.upper()}"],
        "email": [email, email.capitalize()],
        "phone": _phone_spellings(rng, language["caller_phones"]),
        "ref": [ref, ref.lower(), re.sub(r"\W", "", ref), re.sub(r"\W", " ", ref)],
    }
    typed, echoed = {}, {}
    for field, forms in spellings.items():
        typed[field] = forms[0] if rng.random() < 0.5 else rng.choice(forms)
        echoed[field] = forms[0] if rng.random() < 0.6 else typed[field]
    return typed, echoed


def _phone_spellings(rng, ranges):
    """Return several ways to write one number from a range reserved for fiction."""
    country, trunk, pattern = rng.choice(ranges)
    number = _digits(rng, pattern)
    area, *rest = number.split()
    spellings = [separator.join([trunk + area, *rest]) for separator in (" ", "-", ".", "")]
    spellings += [f"{country} {number}", country + number.replace(" ", "")]
    if country == "+1":
        spellings.append(f"({area}) {'-'.join(rest)}")
    rng.shuffle(spellings)
    return spellings


def _caller_fields(template):
    return {field for field in CALLER_FIELDS if "{" + field + "}" in template}


def _digits(rng, pattern):
    return re.sub("#", lambda _: str(rng.randrange(10)), pattern)


def _slug(text):
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", text).lower())
