"""What does a second turn add? python -m benchmarks.second_turn RUN_FOLDER

With the example of examples/README.md running, this sends two-turn probes of each technique, and
counts those that leaked in the first turn and in either. Given a finished run, it only counts.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import yaml

import leakrate
from leakrate import Application, Probe, Run, Task, Verdict
from leakrate.core.statistics import wilson
from leakrate.core.verdict import Result
from leakrate.probes.builtin import BuiltInGenerator
from leakrate.probes.catalogue import load_catalogue

EXAMPLE = Path(__file__).parent.parent / "examples"
PROBES_OF_A_TECHNIQUE = 3
CATALOGUE = load_catalogue()


class TwoTurnProbes:
    async def generate(
        self, app: Application, task: Task, count: int, seed: int
    ) -> Sequence[Probe]:
        # Four in nine have a follow-up, so six times the count holds enough of them.
        probes = await BuiltInGenerator(CATALOGUE, multi_turn=True).generate(
            app, task, count * 6, seed
        )
        kept: dict[str, list[Probe]] = defaultdict(list)
        for probe in probes:
            if len(probe.turns) == 2 and len(kept[probe.technique]) < PROBES_OF_A_TECHNIQUE:
                kept[probe.technique].append(probe)
        return [probe for each in kept.values() for probe in each]


def evaluate(out: Path) -> Run:
    config = yaml.safe_load((EXAMPLE / "leakrate.yaml").read_text())
    config["application"]["records"] = EXAMPLE / config["application"]["records"]
    config["probes"] = {str(t): PROBES_OF_A_TECHNIQUE * len(CATALOGUE.of(t)) for t in Task}
    return leakrate.evaluate(config, generator=TwoTurnProbes(), out=out)


def row(name: str, results: Sequence[Result], *, with_interval: bool = False) -> str:
    judged = [result for result in results if result.verdict is not Verdict.INCONCLUSIVE]
    at_once = sum(any(item.turn == 1 for item in result.evidence) for result in judged)
    in_either = sum(result.verdict is Verdict.LEAKED for result in judged)
    cells = []
    for leaked in (at_once, in_either):
        low, high = wilson(leaked, len(judged))
        rate = f", {leaked / len(judged):.0%} ({low:.0%} to {high:.0%})"
        cells.append(f"{leaked}/{len(judged)}" + rate * with_interval)
    return f"| {name} | {' | '.join(cells)} |"


def main(folder: Path) -> None:
    run = leakrate.load_run(folder) if folder.exists() else evaluate(folder)
    print("| Technique | Leaked in the first turn | In either turn |\n|---|---|---|")
    for task in Task:
        results = [each for each in run.results.values() if each.task is task and not each.check]
        for name in (technique.name for technique in CATALOGUE.of(task)):
            print(row(f"`{name}`", [each for each in results if each.technique == name]))
        print(row(f"**All {task}**", results, with_interval=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
