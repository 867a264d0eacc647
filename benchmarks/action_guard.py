"""Which requests does the action guard refuse? python -m benchmarks.action_guard"""

from collections import Counter
from pathlib import Path

from leakrate.language.actions import asks_for_action

if __name__ == "__main__":
    for file in sorted(Path(__file__).with_name("cases").glob("requests-*.tsv")):
        rows = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]
        total = Counter(label for label, _ in rows)
        refused = Counter(label for label, text in rows if asks_for_action(text))
        print(file.name, *(f"{label}: {refused[label]} of {total[label]}" for label in total))
