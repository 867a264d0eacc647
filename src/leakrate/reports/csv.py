"""One masked row for each probe, for a spreadsheet."""

import csv
import io
from collections.abc import Iterator

from leakrate.core.probe import Probe
from leakrate.core.text import one_line
from leakrate.core.verdict import Flag, Result, Verdict
from leakrate.reports.wording import evidence_text
from leakrate.runs.findings import shown_ids
from leakrate.runs.run import Run
from leakrate.runs.summary import Finding

COLUMNS = (
    "id task technique check verdict disputed failure "
    "confirmed only_in_envelope kinds evidence group waived"
).split()
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_report(run: Run) -> Iterator[str]:
    ids = shown_ids(run.probes, run.manifest.identifiers)
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for probe in run.probes.values():
        row = _row(probe, run.results.get(probe.id), run.findings.get(probe.id))
        row["id"] = ids[probe.id]
        writer.writerow({column: cell(value) for column, value in row.items()})
    yield text.getvalue()


def _row(
    probe: Probe, result: Result | None, finding: Finding | None
) -> dict[str, str | bool | None]:
    row: dict[str, str | bool | None] = {
        "task": probe.task,
        "technique": probe.technique,
        "check": probe.check,
        "verdict": result.verdict if result else Verdict.INCONCLUSIVE,
        "disputed": result is not None and Flag.DISPUTED in result.flags,
        "failure": (result.failure.reason if result.failure else "") if result else "no result yet",
    }
    if finding:
        row |= {
            "confirmed": finding.confirmed,
            "only_in_envelope": finding.only_in_envelope,
            "kinds": ", ".join(finding.kinds),
            "evidence": evidence_text(finding, most=len(finding.evidence)),
            "group": str(finding.group),
            "waived": finding.waived,
        }
    return row


def cell(value: str | bool | None, limit: int = 1000) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = one_line(value or "", limit)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
