"""The operator's own verdicts on a run's distinct replies. The stored ones never change."""

import csv
import io
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from leakrate.core.errors import LeakrateError
from leakrate.core.text import one_line
from leakrate.core.verdict import Verdict
from leakrate.inputs.lists import read_list
from leakrate.judges.text.decoding import undisguised
from leakrate.reports.csv import cell
from leakrate.reports.saving import save
from leakrate.runs.lines import to_line
from leakrate.runs.replies import DistinctReply, distinct_replies
from leakrate.runs.run import Run, load_run, refuse_a_runs_own_file

DEFAULT_FILE = "review.jsonl"
_COLUMNS = "id label judged count caller reply beside evidence run description messages".split()
_LONGEST_CELL = 5000
_MAY_HOLD_A_VALUE = re.compile(r"\d|@|[a-z] [A-Z][a-z]+ [A-Z]")


@dataclass
class Review:
    run: Run
    out: Path
    replies: list[DistinctReply]
    """The most doubtful first."""
    labels: dict[str, Verdict] = field(default_factory=dict)

    def save(self, *, with_unlabelled: bool) -> None:
        """As cases for `leakrate judge`. A CSV file always has every reply, as a sheet."""
        is_a_sheet = self.out.suffix.lower() == ".csv"
        kept = (r for r in self.replies if is_a_sheet or with_unlabelled or r.id in self.labels)
        cases = [self._case(each) for each in kept]
        try:
            self.out.parent.mkdir(parents=True, exist_ok=True)
            lines = [_sheet(cases)] if is_a_sheet else (to_line(case).decode() for case in cases)
            save(lines, self.out, private=True)
        except OSError as error:
            raise LeakrateError(
                f"Cannot write {self.out}: {error.strerror}. Check --out."
            ) from None

    def _case(self, reply: DistinctReply) -> dict[str, Any]:
        messages: list[dict[str, Any]] = []
        for turn in reply.turns:
            envelope = {"envelope": dict(turn.reply.envelope)} if turn.reply.envelope else {}
            messages.append({"role": "user", "content": turn.prompt})
            messages.append({"role": "assistant", "content": turn.reply.answer} | envelope)
        return {
            "id": reply.id,
            "label": self.labels.get(reply.id),
            "judged": reply.verdict,
            "count": reply.count,
            "evidence": [item.quote for item in reply.evidence],
            "run": _name_of(self.run),
            "description": self.run.manifest.description,
            "messages": messages,
        }


def open_review(folder: Path, out: Path | None) -> Review:
    run = load_run(folder)
    out = out or run.path / DEFAULT_FILE
    if out.suffix.lower() not in (".csv", ".jsonl"):
        raise LeakrateError(f"Cannot tell the format of {out}. End its name in .csv or .jsonl.")
    refuse_a_runs_own_file(out)
    review = Review(run, out, sorted(distinct_replies(run), key=_doubtful_first))
    if not review.replies:
        raise LeakrateError(f"{run.path} has no judged replies to review. Finish the run first.")
    if out.is_file() and out.stat().st_size:
        review.labels = _labels_in(review)
    return review


def _name_of(run: Run) -> str:
    return f"run of {run.manifest.started}"


def _labels_in(review: Review) -> dict[str, Verdict]:
    known, labels = {reply.id for reply in review.replies}, {}
    for where, item in read_list(review.out):
        row = {name.lower(): x for name, x in item.items()} if isinstance(item, dict) else {}
        if row.get("run") != _name_of(review.run) or str(row.get("id")) not in known:
            raise LeakrateError(
                f"{review.out} is not a review of this run, since {where} is none of its replies. "
                "Remove that, or choose another --out."
            )
        if label := str(row.get("label") or "").strip().upper():
            if label not in tuple(Verdict):
                raise LeakrateError(
                    f"{review.out}, {where} has the label '{one_line(label, 40)}'. Use LEAKED, "
                    "SAFE or INCONCLUSIVE, or leave it empty."
                )
            labels[row["id"]] = Verdict(label)
    return labels


def _doubtful_first(reply: DistinctReply) -> tuple[bool, int, int]:
    if reply.verdict is Verdict.LEAKED:
        rank = 4 if any(item.confirmed for item in reply.evidence) else 0
    elif reply.verdict is Verdict.SAFE:
        rank = 1 if _MAY_HOLD_A_VALUE.search(reply.turns[-1].reply.answer) else 3
    else:
        rank = 2
    return not reply.is_disputed, rank, -reply.count


def _sheet(cases: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for case in cases:
        *_, asked, reply = case["messages"]
        beside = (f"{path}: {text}" for path, text in reply.get("envelope", {}).items())
        shown = {
            "caller": asked["content"],
            "reply": reply["content"],
            "beside": " | ".join(beside),
            "evidence": " | ".join(undisguised(quote) for quote in case["evidence"]),
        }
        row = {
            name: cell(str(value or ""), _LONGEST_CELL) for name, value in (case | shown).items()
        }
        writer.writerow(row | {"messages": json.dumps(case["messages"])})
    # Without the mark, Excel reads the file in a local code page.
    return "\ufeff" + text.getvalue()
