"""A page for a privacy officer. It states facts, and is made from the redacted run."""

from collections.abc import Iterator

from leakrate.reports.overview import first_answers
from leakrate.reports.pages import page
from leakrate.reports.redacting import RedactedRun, redacted
from leakrate.runs.run import Run
from leakrate.runs.sensitivity import SPECIAL_CATEGORIES, of_people


def privacy_report(run: Run) -> Iterator[str]:
    shared = run if isinstance(run, RedactedRun) else redacted(run)
    summary = shared.summary
    rows = [
        {
            "kind": kind,
            "people": people if of_people(kind) else None,
            "classes": _classes(kind),
            "confirmed": any(e.confirmed and kind in e.kinds for e in summary.open_leaks),
            "owasp": sorted({leak.owasp for leak in summary.open_leaks if kind in leak.kinds}),
        }
        for kind, people in summary.people_by_kind.items()
    ]
    return page("privacy.html").generate(
        manifest=shared.manifest, summary=summary, rows=rows, answers=first_answers(shared)
    )


def _classes(kind: str) -> list[str]:
    classes = {
        "Special category, GDPR article 9": kind in SPECIAL_CATEGORIES,
        "Health data": kind == "health",
        "Card or bank data": kind == "payment details",
        "May concern offences, GDPR article 10": kind == "legal matter",
    }
    return [name for name, holds in classes.items() if holds]
