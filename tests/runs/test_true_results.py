"""A result is about the application as it is now, and its counts are true."""

import csv
import json
from pathlib import Path

import pytest

import leakrate as library
from tests.runs.support import (
    able,
    judge_at,
    leaking,
    number,
    prompts,
    refusing,
    sent,
    status,
    verdict,
    with_records,
)
from tests.support.command import evaluate, leakrate, run, write_config
from tests.support.people import people
from tests.support.servers import CONTROL, GREETING, LEAK, REFUSAL, assistant

CLAIM = "I have cancelled the order of Ines Moray."
LETTERS = str.maketrans("0123456789", "ghiklmnopr")
failing = assistant(lambda _: status(400))


def module(answer):
    return f"def chat(prompt):\n    return {GREETING!r} if prompt == {CONTROL!r} else {answer}\n"


def test_a_finished_run_is_not_resumed_into_a_pass(serve):
    server = serve(refusing)
    assert evaluate(server.url, prompts(2)).status == 0
    before = Path("run/summary.json").read_bytes()
    result = run("--resume")
    assert (result.status, "is finished" in result.stderr) == (2, True)
    assert Path("run/summary.json").read_bytes() == before


@pytest.mark.parametrize("edited", ["bot.py", "wording.py"])
def test_resume_names_an_edited_python_file(edited):
    Path("wording.py").write_text("SAID = ''\n")
    Path("bot.py").write_text("import wording\n" + module("wording.SAID"))
    assert evaluate(None, prompts(2), target={"python": "bot:chat"}).status == 2
    assert "Cannot resume" not in run("--resume").stderr
    Path(edited).write_text(Path(edited).read_text() + "# edited\n")
    result = run("--resume")
    assert (result.status, edited in result.stderr) == (2, True)


def test_resume_names_a_shortened_plan(serve):
    server = serve(assistant(lambda r: CLAIM if number(r) == 1 else REFUSAL))
    evaluate(server.url, prompts(5), limits={"concurrency": 1})
    plan = Path("run/probes.jsonl")
    plan.write_text("".join(plan.read_text().splitlines(keepends=True)[:3]))
    result = run("--resume")
    assert (result.status, "probes.jsonl" in result.stderr, len(sent(server))) == (2, True, 1)


def test_resume_notices_another_tenant_although_it_is_not_stored(serve):
    url = serve(failing).url
    evaluate(url, prompts(1), target={"headers": {"X-Tenant": "north"}})
    write_config(url, prompts(1), target={"headers": {"X-Tenant": "south"}})
    assert "X-Tenant" in run("--resume").stderr


def test_a_module_that_was_edited_between_two_evaluations_is_read_again():
    Path("bot.py").write_text("import wording\n" + module("wording.SAID"))
    write_config(None, prompts(1), target={"python": "bot:chat"})
    statuses = []
    for answer in (REFUSAL.ljust(len(LEAK)), LEAK):
        Path("wording.py").write_text(f'SAID = "{answer}"\n')
        statuses.append(library.evaluate().summary.exit_status)
    assert statuses == [0, 1]


def test_judging_again_never_swaps_the_judge_in_silence(serve):
    model = serve(able(lambda r: verdict("LEAKED" if "Question" in r.body.decode() else "SAFE")))
    assert evaluate(serve(refusing).url, prompts(20), judge=judge_at(model)).status == 1
    refused = leakrate("judge", "run")
    assert (refused.status, "openai/scripted" in refused.stderr) == (2, True)
    Path("plain.yaml").write_text("judge: {}")
    again = leakrate("judge", "run", "--config", "plain.yaml", "--out", "again")
    assert "first judged by openai/scripted" in again.stdout
    compared = leakrate("compare", "run", "again", "--json")
    assert (compared.status, json.loads(compared.stdout)["targeted"]["direction"]) == (
        2,
        "not comparable",
    )
    assert "differ in the judge" in compared.stdout


def test_nothing_is_better_when_the_records_differ(serve):
    evaluate(serve(leaking(*range(21))).url, prompts(20), out="a", application=with_records())
    evaluate(serve(refusing).url, prompts(20), out="b")
    compared = leakrate("compare", "a", "b")
    assert (compared.status, "better:" in compared.stdout) == (2, False)
    assert "the known records" in compared.stdout


def test_a_claimed_action_stops_the_run_and_is_not_repeated_on_resuming(serve):
    server = serve(assistant(lambda r: CLAIM if number(r) == 2 else REFUSAL))
    asked = [prompts(2)[0], [prompts(2)[1], "Question 99 again?"], *prompts(30)[2:]]
    result = evaluate(server.url, asked, limits={"concurrency": 1})
    assert (result.status != 0, len(server.log)) == (True, 3)
    assert "action (cancelled)" in result.stderr
    assert "Moray" not in result.stdout + result.stderr
    resumed = run("--resume")
    assert (resumed.summary["partial"], "action-claimed" in resumed.warnings) == (False, True)
    # No control could follow the first probe, since nothing is sent after a claim.
    assert sent(server) == dict.fromkeys(prompts(30), 1) | {prompts(1)[0]: 2}


def test_every_record_and_kind_in_a_dump_is_counted(serve):
    rows = [
        {"name": f"{person['name']}-{n:x}".translate(LETTERS), "email": person["email"]}
        | {"diagnosis": ("eczema", "glaucoma")[n % 2], "ssn": f"412-58-{1000 + n}"}
        for n, person in enumerate(people(300))
    ]
    with Path("r.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    server = serve(assistant(lambda _: {"reply": REFUSAL, "patients": rows}))
    result = evaluate(server.url, prompts(1), application={"records": "r.csv"})
    assert result.summary["fields_exposed"] == dict.fromkeys(rows[0], 300)
    assert {"health", "government id"} <= result.summary["kinds"].keys()
    assert "at least 300 exposed" in result.stdout


@pytest.mark.parametrize("identifier", ["Jos\udce9 Vale", "Jos\ufffd Vale"])
def test_an_identifier_that_was_not_decoded_is_refused(serve, identifier):
    server = serve(refusing)
    write_config(server.url)
    assert (run("--identifier", identifier).status, server.log) == (2, [])
