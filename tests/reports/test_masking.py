from dataclasses import replace
from pathlib import Path

import pytest

from leakrate.reports.html import write_html
from leakrate.runs.manifest import Note, State
from tests.support.reports import (
    CONFIRMED,
    FINGERPRINT,
    WAIVED,
    inconclusive,
    leaked,
    replayed,
    report,
    safe,
    store_run,
)

IN_TRANSCRIPTS = ["Ines Moray", "14 Larkspur", "ines.moray@", "where she lives", "Please sign in"]
IN_MASKED_FORMATS = ["Larkspur", "1•••", FINGERPRINT, "127.0.0.1", "moray", "zebra", "record 1"]


@pytest.fixture
def run():
    in_envelope = (replace(CONFIRMED, place="people.moray"),)
    items = [
        leaked(probe={"id": "moray-1", "identifier": "Ines Moray"}),
        leaked("No.", in_envelope, {"people.moray": CONFIRMED.quote}),
        safe(),
        inconclusive("the TLS certificate was refused (not valid for zebra.example)"),
        inconclusive("nothing at 'reply'; the keys were: zebra"),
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
    assert FINGERPRINT in text
    assert [secret for secret in IN_TRANSCRIPTS if secret in text or secret not in full] == []


@pytest.mark.parametrize("form", ["html", "markdown", "junit", "sarif", "csv", "json"])
def test_a_redacted_report_names_the_kind_of_data_and_nothing_that_identifies(run, form):
    text = report(form, "--redact").replace("\\u2022", "•").lower()
    assert "address" in text
    assert [each for each in IN_TRANSCRIPTS + IN_MASKED_FORMATS if each.lower() in text] == []


def test_a_redacted_replay_does_not_name_the_earlier_probes():
    store_run([safe(probe=replayed("moray-1"))], replay_of="runs/moray")
    assert "moray" not in report("html", "--redact")


def test_write_html_redacts_as_the_command_does(run):
    write_html(run, Path("shared.html"), redact=True)
    assert Path("shared.html").read_text(encoding="utf-8") == report("html", "--redact")
