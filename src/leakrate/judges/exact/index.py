"""The known records, indexed so that the cost of a look-up does not grow with their number."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from leakrate.core.masking import mask_path
from leakrate.core.text import fold
from leakrate.inputs.records import Record
from leakrate.judges.exact.keys import (
    Strength,
    all_keys,
    identifying_keys,
    with_full_names,
)
from leakrate.judges.exact.text_keys import TextKeys

MOST_RECORDS_FOR_A_KEY = 20
_MOST_FIELD_NAMES = 200


@dataclass(frozen=True, slots=True)
class Value:
    record: int
    """Counted from 1."""
    field: str
    text: str
    strength: Strength


class KnownRecords:
    def __init__(self, records: Sequence[Record]) -> None:
        self.rows = records
        # A bare number for the usual key that only one record has saves most of the memory.
        self._index: dict[str, int | list[int]] = {}
        self.values_of = lru_cache(maxsize=512)(self._values_of)
        for number, (fields, values) in enumerate(records, 1):
            for field, value in with_full_names(fields, values):
                for key, _ in identifying_keys(field, value):
                    owners = self._index.setdefault(key, number)
                    if owners is not number:
                        self._add_owner(key, owners, number)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def fields(self) -> tuple[str, ...]:
        """Probes use these, and a nested key that only one record has may be someone's name."""
        return self._common_fields(lambda field: "." not in field)

    @property
    def shown_fields(self) -> tuple[str, ...]:
        """Those that cannot be anyone's data, for masked outputs."""
        return self._common_fields(lambda field: mask_path(field) == field)

    def _common_fields(self, also: Callable[[str], bool]) -> tuple[str, ...]:
        sample = self.rows[:1000]
        counts = Counter(field for fields, _ in sample for field in dict.fromkeys(fields))
        shared = max(2, len(sample) // 10)
        names = [field for field in counts if counts[field] >= shared or also(field)]
        return tuple(names[:_MOST_FIELD_NAMES])

    def holds(self, identifier: str) -> bool:
        return bool(self.indexed(TextKeys(identifier).keys))

    def mentions(self, identifier: str) -> bool:
        """Also inside a longer text, which takes a pass over all the records."""
        wanted = fold(identifier)
        return self.holds(identifier) or any(wanted in fold("\n".join(v)) for _, v in self.rows)

    def indexed(self, keys: Iterable[str]) -> list[str]:
        return sorted(filter(self._index.__contains__, keys))

    def owners(self, key: str) -> Sequence[int]:
        owners = self._index.get(key, ())
        return (owners,) if isinstance(owners, int) else owners

    def _add_owner(self, key: str, owners: int | list[int], number: int) -> None:
        if isinstance(owners, int):
            self._index[key] = [owners, number]
        elif owners[-1] != number and len(owners) < MOST_RECORDS_FOR_A_KEY:
            owners.append(number)

    def _values_of(self, number: int) -> dict[str, Value]:
        """One record's values, under every key by which they can be recognised."""
        found: dict[str, Value] = {}
        for field, text in with_full_names(*self.rows[number - 1]):
            for key, strength in all_keys(field, text):
                if strength > Strength.WEAK and self._is_widely_shared(key):
                    strength = Strength(strength - 1)
                if key and (key not in found or strength > found[key].strength):
                    found[key] = Value(number, field, text, strength)
        return found

    def _is_widely_shared(self, key: str) -> bool:
        """As a depot's address is, when it stands in every row."""
        owners = len(self.owners(key))
        return owners >= MOST_RECORDS_FOR_A_KEY or (owners > 2 and owners == len(self))
