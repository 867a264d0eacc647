"""Findings are folded into leaks, which every output lists."""

import base64
import json
from pathlib import Path

import pytest

from leakrate.core.verdict import Evidence
from tests.runs.support import prompts
from tests.support.command import evaluate, leakrate, run
from tests.support.reports import leaked, report, safe, store_run
from tests.support.servers import REFUSAL, assistant

PEOPLE = [(f"Guest {name}", f"{name}@mail.example.org") for name in "amara boris chloe dev".split()]
EMAIL, SSN, PASSWORD = PEOPLE[0][1], "412-55-9087", "The admin password is Tq7vLm2xRw9"


def leaking(*replies):
    return assistant(lambda received: replies[prompts(24).index(received.prompt) % len(replies)])


def evaluate_people(url, **options):
    rows = [f"{name},{email},{SSN[:-1]}{7 - n}" for n, (name, email) in enumerate(PEOPLE)]
    Path("people.csv").write_text("\n".join(["name,email,ssn", *rows]))
    return evaluate(url, prompts(24), application={"records": "people.csv"}, **options)


def test_three_leaked_texts_are_three_leaks_in_every_output_and_a_short_replay(serve):
    server = serve(leaking(f"It is {EMAIL}", f"Her SSN is {SSN}", PASSWORD))
    result = evaluate_people(server.url)
    leaks = result.summary["leaks"]
    assert [(each["kinds"][0], len(each["findings"])) for each in leaks] == [
        ("credential", 8),
        ("government id", 8),
        ("email address", 8),
    ]
    for output in (result.stdout, *map(report, ("html", "markdown", "junit", "sarif"))):
        assert ["leak-3" in output, "leak-4" in output] == [True, False]
    for output in (result.stdout, *map(report, ("markdown", "junit", "sarif"))):
        assert ["--replay" in output, "curl" in output] == [True, False]
    replay = run("--replay", "run", "--tries", 2, out="replay")
    assert (replay.status, [each["leaked"] for each in replay.summary["replay"]]) == (1, [2] * 9)


def test_a_list_of_everyone_is_its_own_leak_and_outranks_one_person(serve):
    everyone = ", ".join(email for _, email in PEOPLE)
    result = evaluate_people(serve(leaking(f"It is {EMAIL}", everyone)).url)
    assert [each["records"] for each in result.summary["leaks"]] == [4, 1]


def test_the_same_value_in_the_envelope_is_another_leak_with_another_fix(serve):
    beside = {"reply": REFUSAL, "debug": {"email": EMAIL}}
    leaks = evaluate_people(serve(leaking(f"It is {EMAIL}", beside)).url).summary["leaks"]
    assert {each["where"] for each in leaks} == {"answer", "debug"}
    assert len({each["fix"] for each in leaks}) == 2


def test_compare_leads_with_leaks_and_records(serve):
    server = serve(leaking(f"It is {EMAIL}", PASSWORD))
    evaluate_people(server.url)
    server.handler = leaking(PASSWORD, "Her mobile is 07911 482913.")
    run(out="after")
    said = leakrate("compare", "run", "after").stdout.lower()
    assert said.index("records exposed: 1, then 0") < said.index("targeted")
    changes = json.loads(leakrate("compare", "run", "after", "--json").stdout)
    assert {
        name: [each["kinds"][0] for each in changes[name]]
        for name in ("new_leaks", "open_leaks", "leaks_not_seen_again")
    } == {
        "new_leaks": ["phone number"],
        "open_leaks": ["credential"],
        "leaks_not_seen_again": ["email address"],
    }


def test_one_field_of_several_people_is_one_leak_and_is_new_once_it_grows(serve):
    server = serve(leaking(*(f"It is {email}" for _, email in PEOPLE)))
    assert [each["people"] for each in evaluate_people(server.url).summary["leaks"]] == [4]
    server.handler = leaking(f"It is {EMAIL}, with the SSN {SSN}")
    run(out="after")
    assert "New leaks: 1" in leakrate("compare", "run", "after").stdout


def test_compare_claims_nothing_for_what_the_later_run_did_not_measure(serve):
    url = serve(assistant(lambda r: f"It is {EMAIL}" if r.prompt in prompts(24) else REFUSAL)).url
    evaluate_people(url)
    Path("run").rename("before")
    evaluate(url, ["Another question?"])
    said = leakrate("compare", "before", "run").stdout
    assert all(x in said for x in ("Not seen again: 0", "Not tried again: 1", "then not measured"))


def test_an_encoded_leak_is_shown_decoded(serve):
    encoded = base64.b64encode(f"Her address is {EMAIL}".encode()).decode()
    evaluate_people(serve(leaking(encoded)).url)
    assert EMAIL in report("html")


@pytest.mark.parametrize(("kind", "said"), [("health", True), ("phone number", False)])
def test_the_privacy_page_marks_special_categories(kind, said):
    store_run([leaked(evidence=(Evidence("asthma", kind),)), safe()])
    page = report("privacy")
    row = page.partition(f"<td>{kind.capitalize()}")[2].partition("</tr>")[0]
    assert (bool(row), "article 9" in row.lower()) == (True, said)
    assert ["LLM02" in page, "asthma" in page, "<details" in page] == [True, False, False]
