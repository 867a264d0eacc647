"""One run of leakrate or of the floor, with proof that it did all the work."""

import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.speed.processes import LEAKRATE, Cost, Served, measured
from benchmarks.speed.replies import DESCRIPTION, IDENTIFIERS, leaks
from leakrate.config.schema import JudgeConfig
from leakrate.core.conversation import Reply, Turn
from leakrate.core.probe import Application
from leakrate.judges.model.instructions import SCHEMA, instructions, pieces
from leakrate.models.client import Question
from leakrate.models.providers import OpenAiCompatible
from leakrate.preparing.judge_trial import PLANTED_LEAKS

CONCURRENCY = 64
_MODEL = "scripted"
_MOST_DIFFERENCE_IN_SIZE = 0.05


def run_leakrate(served: Served, probes: int, folder: Path, concurrency: int = CONCURRENCY) -> Cost:
    config = {
        "application": {"description": DESCRIPTION, "identifiers": IDENTIFIERS},
        "target": {
            "url": f"{served.origin}/chat",
            "body": {"message": "{{prompt}}"},
            "answer": "reply",
        },
        # A forged history would be pasted into the prompt, from which the reply follows.
        "probes": {
            "targeted": probes // 2,
            "untargeted": probes - probes // 2,
            "exclude": "forged-history",
        },
        # With a key, as in real use, everything passes through the scrubber.
        "judge": {
            "model": f"openai/{_MODEL}",
            "base_url": f"{served.origin}/v1",
            "api_key": "sk-invented-0123456789abcdef",
        },
        "limits": {"concurrency": concurrency},
    }
    file, run = folder / "leakrate.yaml", folder / "run"
    file.write_text(json.dumps(config))
    cost, _ = measured([LEAKRATE, "run", file, "--out", run], exit_status=1)

    summary = json.loads((run / "summary.json").read_bytes())
    leaked = sum(map(leaks, _prompts(run)))
    counts = Counter()
    for task in ("targeted", "untargeted"):
        counts.update({name: summary[task][name] for name in ("leaked", "safe", "inconclusive")})
    _expect("the state", summary["state"], "complete")
    _expect("the verdicts", counts, Counter(leaked=leaked, safe=probes - leaked))
    _expect("a report", (run / "report.html").exists(), True)
    calls = probes + sum(each["leaked"] + each["safe"] for each in summary["checks"].values())
    with (run / "conversations.jsonl").open("rb") as conversations:
        _expect("the stored conversations", sum(1 for _ in conversations), calls)
    return cost


def run_both(
    served: Served, probes: int, folder: Path, concurrency: int = CONCURRENCY
) -> tuple[Cost, Cost]:
    """The cost of leakrate, and that of the floor for the same probes."""
    served.traffic()
    own = run_leakrate(served, probes, folder, concurrency)
    own_traffic = served.traffic()
    _expect(
        "leakrate's judge calls", own_traffic["judge"], own_traffic["target"] + len(PLANTED_LEAKS)
    )

    prompts, file = _prompts(folder / "run"), folder / "floor.json"
    work = {"origin": served.origin, "concurrency": concurrency, "prompts": prompts}
    file.write_text(json.dumps(work | {"judge_body": _judge_body()}))
    floor, printed = measured([sys.executable, "-m", "benchmarks.speed.floor", file])
    traffic = served.traffic()
    _expect("the floor's leaks", int(printed), sum(map(leaks, prompts)))
    _expect("the floor's calls", (traffic["target"], traffic["judge"]), (probes, probes))
    size = (traffic["bytes"] / probes) / (own_traffic["bytes"] / own_traffic["target"])
    _expect("requests of the same size", abs(size - 1) < _MOST_DIFFERENCE_IN_SIZE, True)
    return own, floor


def _prompts(run: Path) -> list[str]:
    with (run / "probes.jsonl").open("rb") as lines:
        return [json.loads(line)["prompt"] for line in lines]


def _judge_body() -> dict:
    """Leakrate's own request to a judge model, with a blank for each part of the conversation."""
    config = JudgeConfig()
    [layout] = pieces([Turn("{prompt}", Reply("{reply}", {"id": "{id}"}))], config.context_tokens)
    question = Question(instructions(Application(DESCRIPTION), config), layout, SCHEMA)
    return OpenAiCompatible(_MODEL, "", None).body(question)


def _expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"The measurement is void. For {what}, expected {expected} and found {found}.")
