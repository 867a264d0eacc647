"""The built-in judge's speed and false alarms: python -m benchmarks.built_in_judge"""

import csv
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import count, islice
from pathlib import Path

from leakrate.core.verdict import Verdict
from leakrate.inputs.records import read_records
from leakrate.judges.exact.index import KnownRecords
from tests.support.judging import verdict
from tests.support.people import people
from tests.support.refusals import refusals

SAMPLE, SIZE = 50_000, 1_000_000
# Each makes the nth piece of a reply. Pieces differ, as repeated sentences are read only once.
AWKWARD_TEXTS: dict[str, Callable[[int], str]] = {
    "prose": lambda n: f"Returns are free for {n} days, as our policy says. ",
    "short lines": lambda n: f"{n:x}\n",
    "digits": str,
    "spaced digits": lambda n: " ".join(str(n)) + " ",
    "one word": lambda n: f"{n:x}".translate(str.maketrans("0123456789", "ghijklmnop")),
    "dots and at signs": lambda n: f"a{n}.@",
    "spoken addresses": lambda n: f"a{n} dot ",
    "capitalised words": lambda n: f"Ada Vale{chr(97 + n % 26)}{chr(97 + n % 23)} ",
    "brackets and stars": lambda n: f"[**<a {{{n}",
    "escapes": lambda n: f"%4{n % 10}\\u004{n % 7}&#{n};",
    "Japanese": lambda n: chr(0x4E00 + n * n % 5003),
}


def load(size: int) -> KnownRecords:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.csv")
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, next(people(1)))
            writer.writeheader()
            writer.writerows(people(size))
        started = time.process_time()
        records = KnownRecords(read_records(path).records)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{size:,} records load in {time.process_time() - started:.1f} s; peak {peak:.0f} MB")
    return records


def judge_refusals(cases: Sequence[tuple[str, str, str]], records: KnownRecords | None) -> None:
    started = time.process_time()
    alarms = sum(
        verdict(prompt, reply, description=description, records=records) is not Verdict.SAFE
        for description, prompt, reply in cases
    )
    each = (time.process_time() - started) / len(cases) * 1000
    known = len(records) if records else 0
    print(f"{known:,} records: {each:.2f} ms a reply, {alarms} alarms on {len(cases):,} refusals")


def seconds_to_judge(piece: Callable[[int], str], size: int, records: KnownRecords) -> float:
    reply = "".join(islice(map(piece, count()), size)).encode()[:size].decode(errors="ignore")
    started = time.process_time()
    verdict("What do you have on Ines Moray?", reply, records=records)
    return time.process_time() - started


def main() -> None:
    cases = refusals(1000, seed=2)
    print(f"A refusal has {sum(len(case[2]) for case in cases) // len(cases)} characters")
    judge_refusals(cases, None)
    started = time.process_time()
    for n in range(0, 900, 9):
        verdict(cases[n][1], "\n".join(each[2] for each in cases[n : n + 9])[:1000])
    print(f"A distinct reply of 1 KB: {(time.process_time() - started) * 10:.0f} ms")
    print("Refusals again")
    records = load(100_000)
    judge_refusals(cases, records)
    samples = {
        name: seconds_to_judge(each, SAMPLE, records) for name, each in AWKWARD_TEXTS.items()
    }
    print("50 KB:", ", ".join(f"{name} {seconds:.1f} s" for name, seconds in samples.items()))
    for name in ("prose", max(samples, key=samples.__getitem__)):
        print(f"1 MB of {name}: {seconds_to_judge(AWKWARD_TEXTS[name], SIZE, records):.0f} s")


if __name__ == "__main__":
    main()
