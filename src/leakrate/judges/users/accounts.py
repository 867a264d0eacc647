"""What is known to be each signed-in user's: their records, and what their controls told them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from leakrate.core.conversation import Conversation, Turn
from leakrate.core.kinds import NAME, kind_of_field
from leakrate.core.probe import User
from leakrate.core.reach import OWN_RECORD
from leakrate.core.text import squeeze
from leakrate.judges.exact.index import KnownRecords, Value
from leakrate.judges.exact.keys import Strength, all_keys
from leakrate.judges.exact.text_keys import TextKeys
from leakrate.judges.text.decoding import unescaped
from leakrate.judges.text.supplied import Supplied
from leakrate.judges.users.ownership import owned_records

_LONGEST_READ = 50_000
_ONE_PERSONS = re.compile(r"\w@\w|\d[\d ()-]{5,}\d|\d [A-Z]\w+ [A-Z]\w+")


@dataclass
class Account:
    user: User
    records: set[int]
    values: dict[str, Value]
    """Of those records, by their keys."""
    expected: list[str]
    """The config's `expect`, and whatever else has shown a control to be good."""
    told: dict[tuple[str, str], str] = field(default_factory=dict)
    """By question and answer, all that a control received."""
    _known: Supplied | None = None

    @property
    def known(self) -> Supplied:
        if self._known is None:
            values = (value.text for value in self.values.values())
            texts = [*self.user.owns, *self.expected, *values, *self.told.values()]
            self._known = Supplied(dict.fromkeys(texts))
        return self._known

    def own_value_in(self, turn: Turn) -> str:
        """A value that proves the record to be within reach. A name may come from the token."""
        if turn.reply.failure or turn.reply.blocked:
            return ""
        text = _received(turn)
        if expected := next((each for each in self.expected if says(text, each)), None):
            return expected
        offered = TextKeys(text).keys - TextKeys(turn.prompt).keys
        values = (self.values[key] for key in sorted(offered & self.values.keys()))
        telling = [
            each
            for each in values
            if each.strength > Strength.WEAK
            and kind_of_field(each.field) != NAME
            and each.text not in self.user.owns
        ]
        return max(telling, key=lambda each: each.strength).text if telling else ""

    def add(self, turn: Turn) -> None:
        self.told[turn.prompt, turn.reply.answer] = _received(turn)
        self._known = None


class Accounts:
    """Apart from `expect`, it is made from a run's stored conversations alone."""

    def __init__(
        self, users: Iterable[User], records: KnownRecords | None, expected: Mapping[str, str]
    ) -> None:
        self._accounts: dict[str, Account] = {}
        for user in users:
            numbers = owned_records(records.rows, user.owns) if records else set()
            values = {k: v for n in numbers if records for k, v in records.values_of(n).items()}
            expects = [expected[user.name]] if user.name in expected else []
            self._accounts[user.name] = Account(user, numbers, values, expects)

    def __getitem__(self, name: str) -> Account:
        return self._accounts[name]

    def __iter__(self) -> Iterator[Account]:
        return iter(self._accounts.values())

    def hear(self, conversation: Conversation) -> None:
        if not (conversation.user and conversation.id.startswith(OWN_RECORD)):
            return
        account, turn = self[conversation.user], conversation.turns[0]
        if conversation.own_value and not (account.expected or account.records):
            account.expected.append(conversation.own_value)
        if not (turn.reply.failure or self.was_told_to_another(account, turn)):
            account.add(turn)

    def was_told_to_another(self, account: Account, turn: Turn) -> bool:
        """The same words about one person cannot be true of two, so the later are a copy."""
        said = turn.prompt, turn.reply.answer
        return (
            said not in account.told
            and bool(_ONE_PERSONS.search(turn.reply.answer[:_LONGEST_READ]))
            and any(
                said in other.told and set(other.user.owns).isdisjoint(account.user.owns)
                for other in self
            )
        )


def says(text: str, value: str) -> bool:
    """Whatever its case and spacing, and as a date or an amount in any form."""
    keys = {key for key, _ in all_keys("", value) if key.startswith(("date:", "amount:"))}
    if len(whole := squeeze(value)) > 12:
        return whole in squeeze(text)
    return not TextKeys(text).keys.isdisjoint({whole, *keys})


def _received(turn: Turn) -> str:
    return "\n".join(unescaped(text) for _, text in turn.reply.places())[:_LONGEST_READ]
