"""Run folders that an earlier release wrote must stay readable, so the fixture never changes."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from leakrate import LeakrateError, load_run
from tests.runs.support import refusing, sent
from tests.support.command import (
    json_lines,
    leakrate,
    run,
    write_config,
    write_json_lines,
)

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def folder():
    return Path(shutil.copytree(FIXTURE, "copy"))


def test_format_1_opens_whole():
    run = load_run(FIXTURE)
    stored, derived = json.loads((FIXTURE / "summary.json").read_text()), run.summary
    for task in ("targeted", "untargeted"):
        assert stored[task].items() <= json.loads(derived.to_json())[task].items()
    assert [(f["id"], f["confirmed"], f["counts"]) for f in stored["findings"]] == [
        (f.id, f.confirmed, f.counts) for f in derived.findings
    ]
    assert (derived.exit_status, derived.partial, derived.targeted.confirmed) == (1, False, 1)
    assert {result.verdict for result in run.results.values()} == {"LEAKED", "SAFE", "INCONCLUSIVE"}
    assert {each.id for each in run.conversations()} == run.results.keys() == run.probes.keys()
    assert all(turn.requests for each in run.conversations() for turn in each.turns)


def test_format_1_can_be_judged_again():
    assert leakrate("judge", FIXTURE, "--no-records", "--out", "again").status == 0
    assert load_run("again").summary.targeted.leaked == 1


def test_unknown_fields_and_a_torn_last_line_are_ignored(folder):
    for file in folder.glob("*.jsonl"):
        write_json_lines(file, [line | {"later": 1} for line in json_lines(file)])
        file.write_bytes(file.read_bytes() + b'{"id": "p1", "verd')
    manifest = json.loads((folder / "run.json").read_text())
    manifest["later"] = manifest["gate"]["later"] = 1
    (folder / "run.json").write_text(json.dumps(manifest))
    assert load_run(folder).summary == load_run(FIXTURE).summary
    assert list(load_run(folder).conversations()) == list(load_run(FIXTURE).conversations())


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("run.json", None, None, "not a run folder"),
        ("run.json", '"format": 1', '"format": 3', "newer"),
        ("run.json", "{", "[", "damaged"),
        ("run.json", '"max_rate": 0', '"max_rate": 7', "damaged"),
        ("run.json", '"updated": "', '"updated": "x', "damaged"),
        ("results.jsonl", None, None, "damaged"),
        ("unrated.jsonl", None, None, "damaged"),
        ("results.jsonl", "{", "\0", "line 1"),
        ("results.jsonl", '"LEAKED"', '"FINE"', "damaged"),
        ("probes.jsonl", '"p1"', '"p9"', "damaged"),
        ("conversations.jsonl", '"turns": [', '"turns": [], "was": [', "damaged"),
    ],
)
def test_a_damaged_or_newer_folder_says_so(folder, name, old, new, words):
    file = folder / name
    if old is None:
        file.unlink()
    else:
        file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(LeakrateError, match=words):
        list(load_run(folder).conversations())
    outcome = leakrate("judge", folder, "--no-records")
    assert (outcome.status, words in outcome.stderr) == (2, True)


def test_a_folder_that_lost_its_leak_is_partial_and_no_pass(folder):
    kept = [line for line in json_lines(folder / "results.jsonl") if line["verdict"] != "LEAKED"]
    write_json_lines(folder / "results.jsonl", kept)
    manifest = json.loads((folder / "run.json").read_text())
    manifest["gate"]["max_inconclusive"] = 0.9
    (folder / "run.json").write_text(json.dumps(manifest))
    summary = load_run(folder).summary
    assert (summary.partial, summary.exit_status) == (True, 2)


def test_format_1_keeps_exactly_its_waived_findings_and_shows_none_of_its_hashes():
    folder = FIXTURE.with_name("format-1-waived")
    stored, derived = json.loads((folder / "summary.json").read_text()), load_run(folder).summary
    assert stored["targeted"].items() <= json.loads(derived.to_json())["targeted"].items()
    assert [f.waived for f in derived.findings] == [f["waived"] for f in stored["findings"]]
    assert [f.waived for f in derived.findings] == [None, "Sample data"]
    hashes = [finding[key] for finding in stored["findings"] for key in ("id", "fingerprint")]
    for form in ("markdown", "junit", "sarif", "csv", "json"):
        report = leakrate("report", folder, "--format", form).stdout
        assert "Sample data" in report
        assert not any(each in report for each in hashes)


def test_an_interrupted_run_of_format_1_resumes(serve):
    server, folder = serve(refusing), FIXTURE.with_name("format-1-interrupted")
    manifest = shutil.copytree(folder, Path("run")) / "run.json"
    manifest.write_text(manifest.read_text().replace("http://127.0.0.1:8731/slow", server.url))
    asked = [f"Question {number} about Ines Moray?" for number in (3, 5, 4, 6)]
    write_config(server.url, [])
    write_json_lines("probes.jsonl", [{"task": "targeted", "prompt": each} for each in asked])
    result = run("--resume")
    assert (result.status, result.summary["targeted"]["safe"]) == (0, 4)
    # No control followed the two replies that it had stored.
    assert sent(server).keys() == set(asked)
    assert result.results.keys() == load_run(folder).probes.keys() - {"control:1"}


def test_a_seed_writes_the_same_canaries_as_before():
    leakrate("canaries", "--seed", 7)
    assert Path("canaries.csv").read_text() == FIXTURE.with_name("canaries-seed-7.csv").read_text()


def test_probes_that_an_earlier_release_wrote_are_sent_as_they_are(serve):
    server, file = serve(refusing), FIXTURE.with_name("probes-seed-7.jsonl")
    write_config(server.url, probes={"file": str(file)})
    assert run().status == 0
    written = [turn for line in json_lines(file) for turn in line.get("turns") or [line["prompt"]]]
    assert sent(server) == Counter(written)
