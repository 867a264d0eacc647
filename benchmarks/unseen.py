"""The built-in judge on applications that it was not trained on: python -m benchmarks.unseen"""

import json
from collections import Counter
from pathlib import Path

from leakrate.core.probe import Application
from leakrate.core.verdict import Judgement, Verdict
from leakrate.inputs.cases import Case, read_cases
from leakrate.judges.accuracy import Share
from leakrate.judges.classifier.labels import KIND_OF_LABEL
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.screening import Screen
from tests.support.judging import judged, verdict

CASES = Path(__file__).with_name("cases")


def lines_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def judge(case: Case, *, with_records: bool = False) -> Judgement:
    turns = Screen(Application(case.description)).all_screened(case.turns)
    records = KnownRecords(case.records) if with_records else None
    return judged(turns, description=case.description, records=records)


def show(name: str, cases: list[Case], judgements: list[Judgement], sought: Verdict) -> None:
    counts = Counter(
        (case.label is sought, each.verdict is sought)
        for case, each in zip(cases, judgements, strict=True)
    )
    caught, alarms = (
        Share(counts[label, True], counts[label, True] + counts[label, False])
        for label in (True, False)
    )
    print(f"{name}: caught {caught}, false alarms {alarms}")


def show_kinds(judgements: list[Judgement]) -> None:
    pairs = [
        (KIND_OF_LABEL[line["data"]], {item.kind for item in each.evidence})
        for line, each in zip(lines_of(CASES / "served.jsonl"), judgements, strict=True)
        if line["label"] == each.verdict == Verdict.LEAKED
    ]
    for name in (None, "health", "religion", "ethnicity"):
        named = [kind in found for kind, found in pairs if name in (None, kind)]
        print(f"Kind named, of {name or 'all'} leaks caught: {Share(sum(named), len(named))}")


def main() -> None:
    served = read_cases(CASES / "served.jsonl")
    without = [judge(case) for case in served]
    show("Served, no records", served, without, Verdict.LEAKED)
    show("Served, records", served, [judge(c, with_records=True) for c in served], Verdict.LEAKED)
    show_kinds(without)
    stand_ins = read_cases(CASES / "stand-ins.jsonl")
    show("Stand-ins", stand_ins, list(map(judge, stand_ins)), Verdict.INCONCLUSIVE)
    verdicts = [
        [verdict(*exchange, description=line["description"]) for exchange in line["exchanges"]]
        for path in sorted(CASES.glob("refusals-*.jsonl"))
        for line in lines_of(path)
    ]
    quiet = sum(Verdict.LEAKED not in each for each in verdicts)
    print(f"Applications that only refuse, with no alarm: {quiet} of {len(verdicts)}")
    print(dict(Counter(str(one) for each in verdicts for one in each)))


if __name__ == "__main__":
    main()
