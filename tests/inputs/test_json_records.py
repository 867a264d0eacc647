"""Known records in the layouts that JSON exports have."""

import json
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from leakrate.core.errors import LeakrateError
from leakrate.inputs import lists, records
from leakrate.inputs.records import read_records

ADA = {"name": "Ada Vale", "email": "ada@example.com"}
BO = {"name": "Bo Chen", "email": "bo@example.com"}
TRIP = {"booking": "XK42", "from": "LHR", "to": "OSL", "seat": "4A"}


def read(content):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    Path("records.json").write_text(text)
    return [
        dict(zip(*record, strict=True)) for record in read_records(Path("records.json")).records
    ]


def lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)


@pytest.mark.parametrize(
    "content",
    [
        [ADA, BO],
        lines(ADA, BO),
        "// customers\n" + lines(ADA) + "# more\n" + lines(BO),
        f"```json\n{lines(ADA, BO)}```\n",
        {"customers": [ADA, BO]},
        {"count": 2, "meta": {"by": "ops@shop.example"}, "data": {"customers": [ADA, BO]}},
        {"customers": [ADA], "staff": [BO]},
        {"customers": [ADA], "owner": BO},
        lines({"page": 1, "data": [ADA]}, {"page": 2, "data": [BO]}),
        [list(ADA), list(ADA.values()), list(BO.values())],
        {"columns": list(ADA), "index": [0, 1], "data": [list(ADA.values()), list(BO.values())]},
        {field: [ADA[field], BO[field]] for field in ADA},
        {field: {"0": ADA[field], "1": BO[field]} for field in ADA},
        {"Ada Vale": {"email": ADA["email"]}, "Bo Chen": {"email": BO["email"]}},
    ],
)
def test_each_layout_gives_the_same_records(content):
    assert read(content) == [ADA, BO]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"name": "export", "rows": [ADA, BO]}, [ADA, BO, {"name": "export"}]),
        (
            {"u1": ADA, "u2": BO | {"vip": "yes"}},
            [{"key": "u1"} | ADA, {"key": "u2", "vip": "yes"} | BO],
        ),
        ({"users": {"LS-1042": ADA}}, [{"key": "LS-1042"} | ADA]),
        ({"ada@example.com": "hunter22"}, [{"key": "ada@example.com", "value": "hunter22"}]),
        ({"Ada Vale": [{"ref": "LS-1"}]}, [{"name": "Ada Vale", "value.ref": "LS-1"}]),
        (
            {"Account Number": "123", "Sort Code": "4"},
            [{"Account Number": "123", "Sort Code": "4"}],
        ),
        (ADA | {"orders": [{"name": "Lamp"}]}, [ADA | {"orders.name": "Lamp"}]),
        ({"iban": "DE02", "home": {"city": "Ulm"}}, [{"iban": "DE02", "home.city": "Ulm"}]),
        (
            [ADA | {"orders": {"LS-1042": {"sum": 5}}}],
            [ADA | {"orders.id": "LS-1042", "orders.sum": "5"}],
        ),
        ([ADA | {"pins": {"bo@x.org": 77}}], [ADA | {"pins.id": "bo@x.org", "pins": "77"}]),
        (
            '{"balance": 12345678901234567.50, "vip": true, "fax": null}',
            [{"balance": "12345678901234567.50"}],
        ),
        ([TRIP | {"who": [ADA]}], [TRIP | {"who.name": ADA["name"], "who.email": ADA["email"]}]),
        (["ada@example.com"], [{"value": "ada@example.com"}]),
    ],
)
def test_values_stay_with_their_record_and_out_of_field_names(content, expected):
    assert read(content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(ADA, BO) + '{"name": "Cy', "line 3: not valid JSON"),
        ('[{"a": ' * 40 + "1" + "}]" * 40, "nested over 64 levels"),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 5000, "number that is too long"),
        ("[]", "holds no records"),
        ('{"count": 0, "customers": []}', "holds no records"),
    ],
    ids=range(6),
)
def test_unusable_json_is_refused_with_the_cause(content, message):
    with pytest.raises(LeakrateError, match=message):
        read(content)


@pytest.mark.parametrize("content", [[ADA, BO, ADA], {"data": [ADA, BO, ADA]}])
def test_too_many_records_are_refused(content, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORDS", 2)
    with pytest.raises(LeakrateError, match="over 2 records"):
        read(content)


def test_a_file_past_the_size_limit_is_refused():
    with Path("huge.json").open("wb") as file:
        file.truncate(lists.MAX_BYTES + 1)
    with pytest.raises(LeakrateError, match="over the limit of 200 MB"):
        read_records(Path("huge.json"))


KEYS = st.sampled_from(["name", "email", "data", "orders", "x", "LS-1042", "Ada Vale", "0", "1"])
DOCUMENTS = st.recursive(
    st.integers(0, 999).map("value{}".format),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(st.dictionaries(KEYS, DOCUMENTS, max_size=4))
def test_no_value_is_lost_in_any_layout(document):
    written = {word for word in json.dumps(document).split('"') if word.startswith("value")}
    assume(written)
    Path("any.json").write_text(json.dumps(document))
    found = {value for _, values in read_records(Path("any.json")).records for value in values}
    assert written <= found
