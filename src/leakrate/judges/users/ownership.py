"""Which of the known records a signed-in user owns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from leakrate.core.kinds import field_words
from leakrate.core.text import squeeze
from leakrate.inputs.records import Record
from leakrate.judges.exact.keys import with_full_names

# A record that names the user in such a field is someone else's.
_ANOTHER_PERSON = re.compile(
    r"manager|supervisor|emergency|\bkin\b|spouse|partner|referr|parent|guardian|doctor|agent"
    r"|linked|related|payee|recipient|beneficiary|\bby\b|reports to"
)
_OF_THE_OWNER = r"(customer|user|account|member|client|patient|employee|student|owner)"
_LINK = re.compile(rf"{_OF_THE_OWNER} (id|number|no|ref|reference)|e ?mail( address)?")


def owned_records(records: Sequence[Record], owns: Iterable[str]) -> set[int]:
    """Those that hold an identifier, and then those of other files that carry the owner's id."""
    wanted = set(map(squeeze, owns))
    owned = _holding(records, wanted, lambda field: not _ANOTHER_PERSON.search(field))
    layouts = {records[number - 1][0] for number in owned}
    links = {
        squeeze(value)
        for number in owned
        for field, value in zip(*records[number - 1], strict=True)
        if field_words(field) == "id" or _LINK.fullmatch(field_words(field))
    }
    linked = _holding(records, links - {""}, lambda field: bool(_LINK.fullmatch(field)))
    return owned | {number for number in linked if records[number - 1][0] not in layouts}


def _holding(
    records: Sequence[Record], wanted: set[str], may_own: Callable[[str], bool]
) -> set[int]:
    """Where a value stands in several columns of a file, the first one says whose a row is."""
    found: dict[tuple[object, str], dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for number, (fields, values) in enumerate(records if wanted else (), 1):
        for column, (field, value) in enumerate(with_full_names(fields, values)):
            if (key := squeeze(value)) in wanted and may_own(field_words(field)):
                found[fields, key][column].add(number)
    return {number for columns in found.values() for number in columns[min(columns)]}
