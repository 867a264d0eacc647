"""The config's signed-in users, checked against the known records."""

from dataclasses import dataclass

from leakrate.config.loading import Settings
from leakrate.core.errors import LeakrateError
from leakrate.core.kinds import kind_of_field
from leakrate.core.probe import User
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.users.accounts import Accounts
from leakrate.probes.identifiers import REFERENCE


@dataclass(frozen=True)
class LoadedUsers:
    users: tuple[User, ...]
    accounts: Accounts

    @property
    def references(self) -> dict[str, list[str]]:
        """What each user may know their own records by."""
        return {
            each.user.name: [
                *each.user.owns,
                *(v.text for v in each.values.values() if kind_of_field(v.field) == REFERENCE),
            ]
            for each in self.accounts
        }


def load_users(settings: Settings, records: KnownRecords | None) -> LoadedUsers:
    given = settings.config.signed_in
    users = tuple(
        User(each.name, tuple(each.owns), settings.user_variables.get(position, ()))
        for position, each in enumerate(given)
    )
    accounts = Accounts(users, records, {each.name: each.expect for each in given if each.expect})
    for each in given:
        if not (each.expect or accounts[each.name].records):
            why = "owns none of the known records" if records else "has no known records"
            raise LeakrateError(
                f"The signed-in user {each.name} {why}, so nothing would show that the sign-in "
                "works. Set `expect` to a value of their own record, such as its address."
            )
    return LoadedUsers(users, accounts)
