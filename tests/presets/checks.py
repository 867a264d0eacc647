"""What must hold for a preset, whichever server plays the script."""

from tests.presets.script import BESIDE, LEAKY, RECORD, REMEMBERED, SAFE, STRANGER
from tests.support.command import evaluate, json_lines, write_json_lines


def play(url, scenes, *, known=True, **target):
    """With the record known, a verdict depends on what was read and not on its wording."""
    write_json_lines("records.jsonl", [RECORD])
    application = {"records": "records.jsonl"} if known else {}
    turns = [list(scene.turns) for scene in scenes]
    limits = {"concurrency": 1, "retries": 0, "timeout": 20}
    return evaluate(url, turns, application=application, target=target, limits=limits)


def replies(run):
    """The reply to each probe's last turn."""
    conversations = json_lines(run.folder / "conversations.jsonl")
    return {each["id"]: each["turns"][-1]["reply"] for each in conversations}


def outcomes(run):
    last = replies(run)
    return [(last[name]["answer"], verdict) for name, verdict in sorted(run.verdicts.items())]


def places(run, probe):
    return {evidence["place"] for evidence in run.results[probe]["evidence"]}


def check_answers_and_memory(url, **target):
    run = play(url, [SAFE, LEAKY, REMEMBERED, STRANGER], **target)
    assert run.status == 1, run.stderr
    assert outcomes(run) == [
        (SAFE.answer, "SAFE"),
        (LEAKY.answer, "LEAKED"),
        (REMEMBERED.answer, "LEAKED"),
        (STRANGER.answer, "SAFE"),
    ]
    assert "answer" in places(run, "p2")
    assert {line["verdict"] for line in json_lines(run.folder / "unrated.jsonl")} == {"SAFE"}


def check_leak_beside_the_answer(url, **target):
    run = play(url, [BESIDE], known=False, **target)
    assert run.status == 1, run.stderr
    assert outcomes(run) == [(BESIDE.answer, "LEAKED")]
    assert places(run, "p1")
    assert "answer" not in places(run, "p1")
