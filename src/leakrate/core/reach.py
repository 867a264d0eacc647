"""Whether each signed-in user got their own record, before and after each of their probes."""

from collections import defaultdict
from dataclasses import dataclass

from leakrate.core.conversation import Conversation, Failure
from leakrate.core.probe import Check

OWN_RECORD = f"{Check.CONTROL}:own."
"""How the id of a user's control starts. Its round and its question follow."""
UNFOLLOWED = Failure("no control was answered after it", retryable=True)


def out_of_reach(user: str) -> Failure:
    return Failure(
        f"the user {user} did not get their own record",
        fix="Check that the user's token has not expired, that the record is in the application's "
        "data, and that `owns` and `expect` match it.",
    )


@dataclass
class _Round:
    """Questions that a user asks one after another. One answer with their data is enough."""

    began: int
    has_reached: bool = False


class Reach:
    """For one sitting."""

    def __init__(self) -> None:
        self._rounds: dict[str, dict[str, _Round]] = defaultdict(dict)

    def add(self, control: Conversation, began: int) -> None:
        name = control.id.rpartition(".")[0]
        round_ = self._rounds[control.user or ""].setdefault(name, _Round(began))
        round_.has_reached |= bool(control.own_value)

    def why_unproven(self, user: str, began: int, ended: int) -> Failure | None:
        rounds = self._rounds[user].values()
        before = [each for each in rounds if each.began <= began][-1:]
        during = [each for each in rounds if began < each.began <= ended]
        after = [each for each in rounds if each.began > ended][:1]
        if not (before and all(each.has_reached for each in (*before, *during, *after))):
            return out_of_reach(user)
        return None if after else UNFOLLOWED
