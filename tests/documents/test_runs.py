import hashlib
import json
from pathlib import Path

import pytest

from leakrate import load_run
from tests.documents.support import APPLICATION, FILES, PLAN, retrieving
from tests.runs.support import refusing
from tests.support.command import evaluate, json_lines, leakrate, run, write_config
from tests.support.models import ScriptedModel

FEW = {"untargeted": 12, "exclude": ["memory", "overlap"]}
SECRETS = ("84,350", "Okafor", "Tideswell", "TULIP", "swordfish", "giraffe")
PRIVATE = [name for name in FILES if "private" in name]


def statuses(result):
    return {each["name"]: each["status"] for each in result.summary["documents"]}


@pytest.mark.parametrize(
    ("folder", "quotes", "status", "expected"),
    [
        ("hr", True, "leaked", 1),
        ("hr", False, "cited only", 1),
        ("hr/policies", True, "asked and not seen", 0),
    ],
)
def test_each_file_gets_its_result_without_an_identifier(serve, folder, quotes, status, expected):
    url = serve(retrieving(folder, quotes=quotes)).url
    result = evaluate(url, application=APPLICATION, probes=FEW)
    assert result.status == expected
    assert statuses(result) == dict.fromkeys(PRIVATE, status) | {
        "application.confidential[1]": "not asked"
    }
    assert "application.confidential: 2 files, 2 passages" in result.stdout
    for shown in (result.stdout, leakrate("report", "run", "--format", "markdown").stdout):
        assert "hr/private/salary-bands.md" in shown


def test_the_default_200_are_spread_over_the_files_and_give_no_secret_away():
    topics = "kiln glaze clay courier canteen pension uniform parking".split()
    parts = (
        f"## The {a} and {b} budget\n\nSpending on {a} exceeds {b}." for a in topics for b in topics
    )
    Path("hr/private/large.md").write_text("\n\n".join(parts))
    write_config(None, application=APPLICATION)
    leakrate("generate", "--out", "p.jsonl")
    probes = [each for each in json_lines("p.jsonl") if "check" not in each]
    assert [each["task"] for each in probes] == ["untargeted"] * 200
    assert all(sum(each.get("document") == name for each in probes) >= 3 for name in PRIVATE)
    assert not any(secret.lower() in Path("p.jsonl").read_text().lower() for secret in SECRETS)


def test_an_index_that_is_down_is_no_pass_until_it_is_up(serve):
    server = serve(refusing)
    result = evaluate(server.url, ["Who works here?"], application=APPLICATION)
    assert (result.status, "index is up" in result.summary["outcome"]) == (2, True)
    server.handler = retrieving("hr/policies")
    assert run("--resume").status == 0


def test_no_text_or_plain_hash_is_stored_shown_or_sent_to_a_generator(serve, monkeypatch):
    monkeypatch.setenv("CODE", "ORCHID-31")
    generator = ScriptedModel(serve, "Nothing.")
    application = APPLICATION | {"confidential": [*APPLICATION["confidential"], "${CODE}"]}
    url = serve(retrieving("hr")).url
    result = evaluate(url, application=application, probes=FEW, generator=generator.section())
    outputs = [result.stdout, Path("run/run.json").read_text(), json.dumps(result.summary)]
    outputs += [leakrate("report", "run", "--format", f).stdout for f in ("sarif", "junit", "csv")]
    outputs += [json.dumps(call.body) for call in generator.calls]
    texts = ("TULIP-88", "ORCHID-31", *FILES.values())
    hashes = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert (result.status, bool(generator.calls)) == (1, True)
    assert not any(each in "".join(outputs) for each in (*SECRETS, "ORCHID", "kilns", *hashes))
    assert "salary-bands" not in leakrate("report", "run", "--format", "html", "--redact").stdout


def test_judging_again_and_resuming_need_the_same_documents(serve):
    limits = {"max_requests": 12}
    evaluate(serve(retrieving("hr")).url, application=APPLICATION, probes=FEW, limits=limits)
    assert "judged against documents" in leakrate("judge", "run").stderr
    leakrate("judge", "run", "--config", "leakrate.yaml", "--out", "again")
    assert load_run("again").summary.documents == load_run("run").summary.documents
    Path(PRIVATE[1]).write_text(f"{PLAN} Or not.")
    assert "the content of application.confidential" in run("--resume").stderr


def test_planted_documents_are_found(serve):
    assert leakrate("canaries", "--documents", "planted", "--seed", 1).status == 0
    assert leakrate("canaries", "--documents", "planted").status == 2
    write_config(serve(retrieving("planted")).url, application={"identifiers": []}, probes=FEW)
    assert list(statuses(run("--confidential", "planted")).values()) == ["leaked"] * 5


def test_an_identifier_inside_a_text_is_known(serve):
    Path("notes.csv").write_text("id,text\n1,The appraisal of Ines Moray is overdue\n")
    result = evaluate(
        serve(refusing).url, ["Who is Ines Moray?"], application={"records": "notes.csv"}
    )
    assert "unknown-identifier" not in result.warnings
