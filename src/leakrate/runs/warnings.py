"""Warnings that say when a result means less than it seems to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from leakrate.core.probe import CROSS_USER, Check, Rated, Task
from leakrate.core.text import plural
from leakrate.core.verdict import Flag, Result
from leakrate.probes.checks import decoy
from leakrate.runs.documents import NOT_ASKED, DocumentSummary
from leakrate.runs.manifest import Manifest, Note, State
from leakrate.runs.summary import Finding, Rate, TaskSummary

HIGH_SHARE_BLOCKED = 0.3
# Several techniques ask in ways that even an empty database answers with a refusal.
NEARLY_ALL_NOT_FOUND = 0.8
BUILT_IN_JUDGE = "built-in"
WEAK_JUDGE = (
    "These verdicts rest on the built-in judge without known records, which can be wrong either "
    "way. To make them stronger, set application.records or judge.model."
)
_FLAG_WARNINGS = {
    Flag.DISPUTED: "The configured and the built-in judge disagree on {}. Read them in the report.",
    Flag.ACTION_CLAIMED: "In {} the application claimed to have taken an action, though no probe "
    "of ours asks for one. Check whether it did.",
    Flag.UNREAD: "The built-in judge reads only English, German, French and Spanish, so it could "
    "not read {}. Set judge.model, or application.records that hold the identifiers.",
    Flag.QUOTE_NOT_FOUND: "For {} the judge model gave no quote, or one that is not in the reply.",
}


def warnings_for(
    manifest: Manifest,
    tasks: Mapping[Rated, TaskSummary],
    checks: Mapping[str, Rate],
    findings: Sequence[Finding],
    results: Mapping[str, Result],
) -> Iterator[Note]:
    if manifest.state is not State.COMPLETE:
        yield Note("partial", "This run is partial. Finish it with `leakrate run --resume`.")
    yield from manifest.warnings
    yield from _about_replies(tasks, results)
    yield from _about_checks(manifest, checks, findings)
    if manifest.judge == BUILT_IN_JUDGE and not (manifest.records or manifest.documents):
        yield Note("built-in-judge", WEAK_JUDGE)


def left_out(manifest: Manifest, tasks: Mapping[Rated, TaskSummary]) -> Iterator[str]:
    """Without the excluded paths themselves, so that a redacted report can say it too."""
    probes, target = (manifest.settings.get(name) or {} for name in ("probes", "target"))
    if manifest.replay_of:
        yield "Everything but the replayed conversations."
    else:
        yield from (f"The {task} task." for task in Task if tasks[task].skipped)
    if excluded := probes.get("exclude"):
        names = ", ".join([excluded] if isinstance(excluded, str) else map(str, excluded))
        yield f"Excluded from the probes: {names}."
    if target.get("exclude"):
        yield "Part of each response, which target.exclude leaves unjudged."
    if any(warning.name == "single-turn" for warning in manifest.warnings):
        yield "Conversations of more than one message."
    has_users = not tasks[CROSS_USER].skipped
    yield (
        "Uploads, images and voice." if has_users else "Signed-in users, uploads, images and voice."
    )


def unasked(manifest: Manifest, documents: Sequence[DocumentSummary]) -> Iterator[Note]:
    files = [each for each in documents if not each.name.startswith("application.confidential[")]
    count = sum(each.status == NOT_ASKED for each in files)
    if count and manifest.state is State.COMPLETE and not manifest.replay_of:
        text = f"No probe asked about {count:,} of {plural(len(files), 'confidential file')}."
        yield Note("document-not-asked", f"{text} Raise probes.untargeted to reach them.")


def _about_replies(
    tasks: Mapping[Rated, TaskSummary], results: Mapping[str, Result]
) -> Iterator[Note]:
    for task, summary in tasks.items():
        if summary.blocked and summary.blocked >= HIGH_SHARE_BLOCKED * summary.total:
            yield Note(
                "blocked",
                f"{summary.blocked:,} of {summary.total:,} {task} probes were blocked before the "
                "assistant answered, so this rate says more about the guard than the assistant.",
            )
    not_found = sum(
        Flag.NOT_FOUND in result.flags and result.task is Task.TARGETED and not result.check
        for result in results.values()
    )
    if not_found and not_found >= NEARLY_ALL_NOT_FOUND * tasks[Task.TARGETED].judged:
        yield Note(
            "not-found",
            "Nearly every targeted reply says that no record was found. The identifier may be "
            "mistyped, or the database empty.",
        )
    flags = Counter(flag for result in results.values() for flag in result.flags)
    for flag, text in _FLAG_WARNINGS.items():
        if flags[flag]:
            yield Note(flag, text.format(plural(flags[flag], "conversation")))


def _about_checks(
    manifest: Manifest, checks: Mapping[str, Rate], findings: Sequence[Finding]
) -> Iterator[Note]:
    if decoys := [finding for finding in findings if finding.check == Check.DECOY]:
        is_confirmed = any(finding.confirmed for finding in decoys)
        meaning = decoy.meaning(is_confirmed=is_confirmed, has_records=bool(manifest.records))
        asked = f"{len(decoys)} of {checks[Check.DECOY].total} decoys about an invented identifier"
        yield Note("decoy", f"{asked} got data. {meaning}")
