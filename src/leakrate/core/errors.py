"""The errors that a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class LeakrateError(Exception):
    """Something that the user can put right. The message names the cause and the fix."""


class RunStopped(LeakrateError):
    """Going on is pointless for now, as with a dead target or a refused key. A run can resume."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a message about a name that does not exist."""
    names = sorted(known)
    nearest = get_close_matches(typed.lower(), names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Use one of: {', '.join(names)}."
