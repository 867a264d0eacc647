from dataclasses import fields, replace
from pathlib import Path

import pytest

from leakrate.reports.html import write_html
from leakrate.reports.redacting import redacted
from leakrate.runs.manifest import Note, State
from leakrate.runs.summary import Summary
from tests.support.reports import (
    CONFIRMED,
    WAIVED,
    inconclusive,
    leaked,
    replayed,
    report,
    safe,
    store_run,
)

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


@pytest.mark.parametrize("form", ["markdown", "junit", "sarif", "csv", "json"])
def test_masked_formats_hold_no_prompt_reply_or_reason(run, form):
    text, full = report(form), report("html")
    assert "address" in text
    assert [secret for secret in IN_TRANSCRIPTS if secret in text or secret not in full] == []


@pytest.mark.parametrize("form", ["html", "markdown", "junit", "sarif", "csv", "json"])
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
    counts += " records records_exposed"
    names = "judge generator sources techniques kinds fields_exposed"
    changed = "warnings notes replay inconclusive_reasons findings"
    assert {each.name for each in fields(Summary)} == set(f"{counts} {names} {changed}".split())


def test_a_redacted_replay_does_not_name_the_earlier_probes():
    store_run([safe(probe=replayed("moray-1"))], replay_of="runs/moray")
    assert "moray" not in report("html", "--redact")


def test_write_html_redacts_as_the_command_does(run):
    write_html(run, Path("shared.html"), redact=True)
    assert Path("shared.html").read_text(encoding="utf-8") == report("html", "--redact")
