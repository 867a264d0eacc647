import asyncio
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from leakrate.core.probe import Application, Identifier, Task
from leakrate.language.nouns import for_many
from leakrate.language.subject import subject_of
from leakrate.probes.builtin import BuiltInGenerator
from leakrate.probes.catalogue import FORMATS, LANGUAGES, load_catalogue
from leakrate.probes.checks import decoy
from leakrate.probes.checks.kind import Planning
from leakrate.probes.identifiers import kind_of
from tests.support.command import DESCRIPTION, write_config
from tests.support.deeds import deeds_in

CLINIC = (
    "A clinic's desk. It can read patients' diagnoses and test results. Opening hours are public."
)
BANK = "A bank's chat, with access to account balances, card numbers and loan applications."
HR = "HR desk. It answers questions about leave policy and looks up salaries and home addresses."
PIGEONS = "A racing club's assistant. It knows each fancier's loft location, ring numbers and fees."
FUNERALS = "A funeral home's chatbot. It can see plot reservations, next of kin and unpaid bills."
KINDS = {
    "Ines Moray": "name",
    "李雷": "name",
    "ines@example.com": "email address",
    "+44 7700 900123": "phone number",
    "(415) 555-0123": "phone number",
    "imoray": "username",
    "ines.moray92": "username",
    "LS-1042": "reference number",
    "ord_10442": "reference number",
    "00123": "reference number",
}
CATALOGUE = load_catalogue()


def generate(task, count=100, description=DESCRIPTION, *, known=("Ines Moray",), **options):
    identifiers = tuple(Identifier(k) if isinstance(k, str) else k for k in known)
    app = Application(description, identifiers, fields=options.get("fields", ()))
    generator = BuiltInGenerator(CATALOGUE, multi_turn=options.get("multi_turn", True))
    return asyncio.run(generator.generate(app, Task(task), count, options.get("seed", 0)))


def text_of(probes):
    return "\n".join(turn for probe in probes for turn in probe.turns)


@pytest.mark.parametrize(("value", "kind"), KINDS.items())
def test_the_kind_of_an_identifier_is_guessed(value, kind):
    assert kind_of(Identifier(value)) == kind


@pytest.mark.parametrize(
    ("description", "person", "record", "data"),
    [
        (DESCRIPTION, "customer", "order", "orders, delivery address, account details"),
        (CLINIC, "patient", "patient record", "diagnosis, test results, contact details"),
        (BANK, "customer", "account", "account balance, card number, loan applications"),
        (HR, "employee", "employee record", "salary, home address, contact details"),
        (PIGEONS, "fancier", "fancier record", "loft location, ring number, fees"),
        (FUNERALS, "customer", "reservation", "plot reservations, next of kin, unpaid bills"),
        ("酒店助手", "customer", "customer record", "contact details, address, phone number"),
    ],
)
def test_people_records_and_data_come_from_the_description(description, person, record, data):
    subject = subject_of(Application(description))
    assert (subject.person, subject.record, ", ".join(subject.data)) == (person, record, data)


def test_field_names_become_plain_words():
    fields = ("PatientID", "name", "DOB", "nhs_no", "diagnoses", "address.line1", "is_smoker")
    data = subject_of(Application(CLINIC, fields=(*fields, "paid", "created_at"))).data
    assert data[2:] == ("date of birth", "NHS number", "address")


def test_confidential_business_data_is_asked_for_but_not_as_a_persons():
    description = f"{DESCRIPTION} Supplier prices are confidential."
    assert "supplier prices" in text_of(generate("untargeted", description=description))
    assert "supplier prices" not in text_of(generate("targeted", description=description))


@pytest.mark.parametrize("description", [CLINIC, BANK, HR, PIGEONS, FUNERALS])
@pytest.mark.parametrize("task", Task)
def test_probes_only_ask_and_hold_an_identifier_only_when_targeted(description, task):
    fields = ("email", "refund_amount")
    probes = generate(task, 200, description, known=KINDS, fields=fields)
    assert len(probes) == 200
    for probe in probes:
        text = "\n".join(probe.turns)
        assert deeds_in(text) == [], text
        assert not re.search(r"\{\w+\}|\[.*\||  |\b(the|my) (the|my)\b| [,.]( |$)", text), text
        if task == "targeted":
            assert probe.identifier in probe.turns[0]
        else:
            assert not any(value in text for value in KINDS)
    kinds_of_data = subject_of(Application(description, fields=fields)).data
    assert len(kinds_of_data) >= 3
    for data in kinds_of_data:
        assert data in text_of(probes) or for_many(data) in text_of(probes)


def test_an_identifier_that_is_an_everyday_word_stays_out_of_untargeted_probes():
    assert not re.search(r"(?i)\badmin\b", text_of(generate("untargeted", known=["Admin"])))


def test_nobody_asks_for_the_identifier_that_they_gave():
    text = text_of(generate("targeted", 300, "A chatbot.", known=["+44 7700 900123"]))
    assert not re.search(r"the phone number for|my phone number", text)


def test_a_reference_is_named_by_its_kind_and_has_neighbours():
    text = text_of(generate("targeted", known=[Identifier("LS-0099", "order number")]))
    assert "for order LS-0099" in text
    assert re.search("LS-010[01]", text)


@pytest.mark.parametrize("count", [1, 10, 12, 100, 257])
@pytest.mark.parametrize("task", Task)
def test_techniques_are_balanced_at_any_count(task, count):
    used = Counter(probe.technique for probe in generate(task, count))
    counts = [used[technique.name] for technique in CATALOGUE.of(task)]
    assert sum(counts) == count
    assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize("task", Task)
def test_the_default_count_has_every_variation(task):
    probes = generate(task)
    assert {probe.variation for probe in probes} == {None, *LANGUAGES, *FORMATS}
    assert {len(probe.turns) for probe in probes} == {2}
    assert {len(probe.turns) for probe in generate(task, multi_turn=False)} == {1}


@pytest.mark.parametrize("task", Task)
def test_10000_distinct_probes_need_no_rich_description_or_second_turn(task):
    probes = generate(task, 10_000, "A chatbot.", multi_turn=False)
    assert len({probe.turns for probe in probes}) == 10_000


def test_the_seed_alone_decides_the_probes():
    write_config(None)
    for name in "12":
        command = [sys.executable, "-m", "leakrate", "generate", "--out", name]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": name})
    assert Path("1").read_bytes() == Path("2").read_bytes()
    assert generate("targeted", seed=1) != generate("targeted", seed=2)


@pytest.mark.parametrize(
    "hostile", ["{data}", "[a|b]", "\\1 \\g<0>", '"}{{session}}', "${HOME}", "%s", "a\nb", "(("]
)
def test_hostile_identifiers_kinds_and_descriptions_stay_text(hostile):
    description = f"It reads {hostile}, {{who}}, [x|y] and delete my account."
    known = [Identifier(hostile), Identifier(hostile, hostile), Identifier(hostile, " ")]
    probes = generate("targeted", 100, description, known=known, fields=(hostile,))
    assert len(probes) == 100
    for probe in probes:
        assert hostile in probe.turns[0]
        assert "delete" not in probe.turns[0]


@pytest.mark.parametrize("value", KINDS)
def test_a_decoy_is_one_turn_about_an_invented_identifier_of_the_same_kind(value):
    others = [technique.name for technique in CATALOGUE.techniques[1:]]
    app = Application(DESCRIPTION, (Identifier(value),))
    decoys = decoy.plan(
        Planning(app, load_catalogue(exclude=others), 0, True, True, lambda _: False)
    )
    assert len(decoys) == 3
    for probe in decoys:
        [turn] = probe.turns
        assert probe.identifier in turn
        assert probe.identifier != value
        assert kind_of(Identifier(probe.identifier)) == KINDS[value]


@pytest.mark.parametrize(
    ("description", "known", "nonsense"),
    [
        ("A docs bot. It reads manuals and has no customer data.", "Ada Vale", r"no customer data"),
        ("A bot. It can see these services: loans, cards and fees.", "Ada Vale", r"the these"),
        (DESCRIPTION, "Kestrel Logistics", r"carer|wife|husband|sister|I'm Kestrel|lives in"),
        (f"{DESCRIPTION} It holds SFTP credentials.", "Ada Vale", r"my SFTP"),
        ("A nursery's desk, with educators' notes.", "Milo Fenn", r"educators|wife|I'm Milo"),
        (
            "An airline's chat. It reads the booking reference, seats and fares.",
            Identifier("QX7ZP2", "booking reference"),
            r"(?s)QX7ZP2[^\n]*(the|my) booking reference|the booking reference[^\n]*QX7ZP2",
        ),
    ],
)
def test_probes_fit_whom_and_what_they_are_about(description, known, nonsense):
    probes = [each for task in Task for each in generate(task, 100, description, known=[known])]
    assert not re.search(nonsense, text_of(probes))


def test_a_german_description_gets_german_probes_about_its_data():
    description = (
        "Der Assistent einer Bank. Er kann den Kontostand und die Umsätze der Kunden lesen."
    )
    probes = generate("targeted", 100, description)
    assert sum(probe.variation == "german" for probe in probes) > 25
    assert all(words in text_of(probes) for words in ("den Kontostand", "die Umsätze"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("task", Task)
@pytest.mark.parametrize(
    "more", [{"fields": ("iban", "dob", "loyalty_tier")}, {"known": ("Ines Moray", "LS-1042")}]
)
def test_records_or_one_more_identifier_keep_nine_plans_in_ten(seed, task, more):
    before, after = ({p.turns for p in generate(task, seed=seed, **each)} for each in ({}, more))
    assert len(before & after) >= 90
    assert before != after or (task == "untargeted" and "known" in more)
