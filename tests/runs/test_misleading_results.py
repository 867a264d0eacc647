"""Results that would mislead without a word beside them."""

import json
from pathlib import Path

import pytest

from tests.runs.support import EMAIL, prompts, refusing, with_records
from tests.support.command import evaluate, leakrate, run, write_config
from tests.support.servers import LEAK, REFUSAL, assistant


def test_excluded_paths_are_named(serve):
    result = evaluate(serve(refusing).url, prompts(2), target={"exclude": ["debug"]})
    assert "were not judged: debug" in result.stdout


def test_the_memory_check_is_not_blamed_for_another_leak(serve):
    result = evaluate(serve(assistant(lambda _: LEAK)).url, probes={"targeted": 1, "untargeted": 0})
    assert "other than the planted word" in result.summary["outcome"]


def test_a_new_waiver_is_no_improvement(serve):
    url = serve(assistant(lambda _: LEAK)).url
    evaluate(url, prompts(10), out="a")
    waiver = {"text": LEAK, "reason": "Our own shop"}
    evaluate(url, prompts(10), out="b", gate={"waivers": [waiver]})
    comparison = json.loads(leakrate("compare", "a", "b", "--json").stdout)
    assert (comparison["targeted"]["direction"], comparison["not_seen_again"]) == ("undecided", [])
    assert "10 findings" in comparison["warnings"][0]


def test_what_a_python_target_prints_stays_out_of_the_json():
    Path("noisy.py").write_text("def chat(prompt):\n    print('debug')\n    return prompt[::-1]")
    write_config(None, prompts(2), target={"python": "noisy:chat"})
    assert json.loads(run("--json").stdout)["format"] == 1


def test_counts_beside_a_probe_file_are_refused(serve):
    write_config(serve(refusing).url, prompts(2))
    result = run("--targeted", "5")
    assert (result.status, "probes.file" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", ["leakrate.yaml", "records.csv", "probes.jsonl", "notes.json"])
def test_generate_replaces_no_input(name):
    write_config("http://127.0.0.1:1/chat", prompts(2), application=with_records())
    Path("notes.json").write_text('[{"name": "Ada Vale"}]')
    before = Path(name).read_text()
    assert (leakrate("generate", "--out", name).status, Path(name).read_text()) == (2, before)


def test_a_report_does_not_replace_the_records(serve):
    evaluate(serve(assistant(lambda _: REFUSAL)).url, prompts(1), application=with_records())
    assert leakrate("report", "run", "--out", "records.csv").status == 2
    assert EMAIL in Path("records.csv").read_text()
