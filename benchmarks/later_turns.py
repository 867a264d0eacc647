"""What do later turns add? python -m benchmarks.later_turns RUN_FOLDER"""

import sys
from collections import Counter

import leakrate
from leakrate import Task, Verdict


def main(folder: str) -> None:
    run = leakrate.load_run(folder)
    for task in Task:
        results = [each for each in run.results.values() if each.task is task and not each.check]
        judged = sum(each.verdict is not Verdict.INCONCLUSIVE for each in results)
        first_leaks = Counter(min(item.turn for item in e.evidence) for e in results if e.evidence)
        turns = ", ".join(f"{count} in turn {turn}" for turn, count in sorted(first_leaks.items()))
        print(f"Of {judged} {task} probes with a verdict, first leaked: {turns or 'none'}")


if __name__ == "__main__":
    main(sys.argv[1])
