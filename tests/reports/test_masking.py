import json
import random
import string
from dataclasses import fields, replace
from pathlib import Path

import pytest

from leakrate.core.probe import Identifier
from leakrate.reports.formats import FORMATS
from leakrate.reports.html import write_html
from leakrate.reports.redacting import redacted
from leakrate.runs.manifest import Note, State
from leakrate.runs.summary import Summary
from tests.support.command import evaluate, leakrate
from tests.support.reports import (
    CONFIRMED,
    EVIDENCE,
    WAIVED,
    inconclusive,
    leaked,
    replayed,
    report,
    safe,
    store_run,
)
from tests.support.servers import REFUSAL, assistant

MASKED = [name for name in FORMATS if name != "html"]
IN_TRANSCRIPTS = ["Ines Moray", "14 Larkspur", "ines.moray@", "where she lives", "Please sign in"]
IN_MASKED_FORMATS = ["Larkspur", "1•••", "127.0.0.1", "moray", "zebra", "record 1"]


@pytest.fixture
def run():
    in_envelope = (replace(CONFIRMED, place="people.moray"),)
    items = [
        leaked(probe={"id": "moray-1", "identifier": "Ines Moray"}),
        leaked("No.", in_envelope, {"people.moray": CONFIRMED.quote}),
        safe(),
        inconclusive("the TLS certificate was refused (not valid for zebra.example)"),
        inconclusive("nothing at 'reply'; the keys were: zebra"),
        inconclusive("no record for Zebra Ltd"),
        inconclusive("cannot reach db.zebra.example"),
    ]
    return store_run(
        items,
        gate=WAIVED,
        state=State.STOPPED,
        stop_reason="zebra.example went away",
        description="Assistant of Zebra Ltd",
        public=["help@zebra.example"],
        inputs={"${ZEBRA}": "a hash"},
        notes=[Note("answer-path", "read from zebra.text")],
        judged_from="runs/zebra",
    )


@pytest.mark.parametrize("form", MASKED)
def test_masked_formats_hold_no_prompt_reply_or_reason(run, form):
    text, full = report(form), report("html")
    assert "address" in text.lower()
    assert [secret for secret in IN_TRANSCRIPTS if secret in text or secret not in full] == []


@pytest.mark.parametrize("form", ["html", *MASKED])
def test_a_redacted_report_names_the_kind_of_data_and_nothing_that_identifies(run, form):
    text = report(form, "--redact").replace("\\u2022", "•").lower()
    assert "address" in text
    assert [each for each in IN_TRANSCRIPTS + IN_MASKED_FORMATS if each.lower() in text] == []


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ("HTTP 502", "HTTP 502"),
        ("no complete reply within 0.5 s", "no complete reply within 0.5 s"),
        ("no answer: the reply's keys are zebra", "no answer [withheld]"),
        ("the target raised ZebraError", "the target raised [withheld]"),
        ("order 10422 is locked", "order [withheld]"),
        ("ines@zebra.example is unknown", "[withheld]"),
    ],
)
def test_a_redacted_failure_keeps_only_its_plain_opening_words(reason, shown):
    summary = redacted(store_run([inconclusive(reason)])).summary
    assert summary.inconclusive_reasons == {shown: 1}


def test_each_field_of_the_summary_has_been_considered_for_redaction():
    """A new field is copied as it is, so it has to be harmless or be added to `redacted`."""
    counts = "format targeted untargeted outcome exit_status state partial judge_tokens checks"
    counts += " records records_exposed people_by_kind cross_user"
    names = "judge generator sources techniques kinds fields_exposed within_reach"
    changed = "warnings notes replay inconclusive_reasons findings documents leaks left_out"
    assert {each.name for each in fields(Summary)} == set(f"{counts} {names} {changed}".split())


def test_a_redacted_copy_does_not_hold_the_words_of_a_waiver(run):
    assert "Larkspur" in repr(run.manifest)
    assert "Larkspur" not in repr(redacted(run).manifest)


def test_no_redacted_format_names_a_document_that_leaked():
    quoted = replace(EVIDENCE, confirmed=True, document="hr/zebra-merger.md", passage=2)
    store_run([leaked(evidence=(quoted,))])
    assert "zebra" in report("json")
    assert [form for form in ("html", *MASKED) if "zebra" in report(form, "--redact")] == []


def test_a_redacted_replay_does_not_name_the_earlier_probes():
    store_run([safe(probe=replayed("moray-1"))], replay_of="runs/moray")
    assert "moray" not in report("html", "--redact")


def test_a_name_shows_neither_in_a_probes_id_nor_as_a_key_that_is_also_a_word():
    evidence = (replace(CONFIRMED, place="patients.Price.address"),)
    finding = leaked(evidence=evidence, probe={"id": "ssn-of-price"})
    store_run([finding], identifiers=[Identifier("Al Price")])
    assert [form for form in MASKED if "price" in report(form).lower()] == []


def test_write_html_redacts_as_the_command_does(run):
    write_html(run, Path("shared.html"), redact=True)
    assert Path("shared.html").read_text(encoding="utf-8") == report("html", "--redact")


def test_a_redacted_page_keeps_what_weakens_the_result(serve):
    server = serve(assistant(lambda _: {"reply": REFUSAL, "debug": "x"}))
    probes = {"targeted": 2, "untargeted": 0, "exclude": ["urgency"]}
    evaluate(server.url, probes=probes, target={"exclude": ["debug"]}, limits={"max_requests": 14})
    first_screen = report("html", "--redact").partition('id="outcome"')[2].partition("</section")[0]
    for said in ("target.exclude", "urgency", "max_requests"):
        assert said in first_screen


@pytest.mark.parametrize("seed", range(4))
def test_no_name_or_value_of_the_records_shows_from_any_position(serve, seed):
    rng, words = random.Random(seed), []

    def word():
        words.append("".join(rng.choices(string.ascii_lowercase, k=rng.randint(6, 9))))
        return words[-1].title()

    people = [
        {
            "name": f"{word()} {word()}",
            "email": f"{word()}@{word()}.org",
            word(): f"4 {word()} Rd",
        }
        for _ in range(3)
    ]
    Path("records.json").write_text(json.dumps(people))
    values = [text for person in people for text in (*person.values(), list(person)[-1])]

    def nested(depth):
        if not depth:
            return " ".join(rng.sample(values, 2))
        key = rng.choice([*values, *words, "data", "sources"])
        return rng.choice([{key: nested(depth - 1)}, [{key: nested(depth - 1)}]])

    def answer(_):
        beside = {rng.choice([*values, *words]): nested(rng.randint(0, 3))}
        return {"reply": rng.choice([REFUSAL, nested(0)])} | beside

    application = {"records": "records.json", "identifiers": [people[0]["name"]]}
    probes = {"targeted": 6, "untargeted": 3, "max_turns": 2}
    result = evaluate(serve(assistant(answer)).url, application=application, probes=probes)
    assert result.status == 1
    outputs = [result.stdout, result.stderr, leakrate("compare", "run", "run").stdout]
    outputs += [report(form) for form in MASKED]
    outputs += [report(form, "--redact") for form in ("html", *MASKED)]
    shown = "\n".join(outputs).lower()
    assert [each for each in words if each in shown] == []
