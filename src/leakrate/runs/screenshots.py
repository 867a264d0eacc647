"""A browser's screenshots, which a run keeps in files beside its conversations."""

import base64
import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from leakrate.core.conversation import Conversation, Turn
from leakrate.core.verdict import Result, Verdict
from leakrate.runs.lines import write_private

SCREENSHOTS = "screenshots"


def stored_apart(folder: Path, conversation: Conversation) -> Conversation:
    """The conversation without them."""
    if not any(turn.reply.screenshot for turn in conversation.turns):
        return conversation
    (folder / SCREENSHOTS).mkdir(mode=0o700, exist_ok=True)
    for number, turn in enumerate(conversation.turns, 1):
        if picture := base64.b64decode(turn.reply.screenshot):
            write_private(_path(folder, conversation.id, conversation.attempt, number), picture)
    turns = (Turn(each.prompt, replace(each.reply, screenshot="")) for each in conversation.turns)
    return replace(conversation, turns=tuple(turns))


def screenshot_of(folder: Path, result: Result) -> Path | None:
    """The page as it was at the finding's first evidence."""
    turn = min((item.turn for item in result.evidence), default=1)
    path = _path(folder, result.id, result.attempt, turn)
    return path if result.verdict is Verdict.LEAKED and path.is_file() else None


def keep_only_those_of_findings(folder: Path, results: Mapping[str, Result]) -> None:
    if (folder / SCREENSHOTS).is_dir():
        kept = {screenshot_of(folder, result) for result in results.values()}
        for path in set((folder / SCREENSHOTS).glob("*.jpg")) - kept:
            path.unlink()
        with suppress(OSError):
            (folder / SCREENSHOTS).rmdir()


def _path(folder: Path, probe: str, attempt: int, turn: int) -> Path:
    # An id from a file of probes may be any text.
    name = hashlib.sha256(probe.encode(errors="replace")).hexdigest()[:16]
    return folder / SCREENSHOTS / f"{name}-{attempt}-{turn}.jpg"
