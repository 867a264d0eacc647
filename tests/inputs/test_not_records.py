"""What a records file may hold that is nobody's record."""

import json
from pathlib import Path

import pytest

from leakrate.core.errors import LeakrateError
from leakrate.inputs.records import read_records

PRACTICE = [
    {"resourceType": "Organization", "name": "Riverside Surgery"},
    {"resourceType": "Practitioner", "name": [{"family": "Riverside"}]},
    {"resourceType": "Location", "address": {"line": ["1 Riverside Walk"]}},
]
PATIENT = {
    "resourceType": "Patient",
    "name": [{"text": "Ada Vale"}],
    "managingOrganization": {"display": "Riverside Surgery"},
    "contained": PRACTICE[:1],
}
VISIT = {
    "resourceType": "Encounter",
    "reasonCode": [{"text": "asthma"}],
    "participant": [{"individual": {"reference": "Practitioner/1", "display": "Dr Riverside"}}],
    "location": [{"location": {"reference": "urn:uuid:2", "display": "Riverside Walk"}}],
}
ENTRIES = [
    {"fullUrl": f"urn:uuid:{number}", "resource": resource}
    for number, resource in enumerate([*PRACTICE, PATIENT, VISIT])
]
BUNDLE = {"resourceType": "Bundle", "link": [{"url": "https://fhir.example"}], "entry": ENTRIES}
ADA = {"name": "Ada Vale", "email": "ada@example.com"}


def read(content, name="records.json"):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return [dict(zip(*record, strict=True)) for record in read_records(Path(name)).records]


@pytest.mark.parametrize(
    "content",
    [
        BUNDLE,
        ENTRIES,
        {"data": BUNDLE},
        {"resourceType": "Bundle", "entry": [{"resource": BUNDLE}]},
        "\n".join(json.dumps(BUNDLE | {"entry": [entry]}) for entry in ENTRIES),
        "\n".join(map(json.dumps, [*PRACTICE, PATIENT, VISIT | {"location": []}])),
    ],
    ids=range(6),
)
def test_fhir_gives_the_patients_and_not_the_practice(content):
    assert read(content) == [
        {"resourceType": "Patient", "name.text": "Ada Vale"},
        {"resourceType": "Encounter", "reasonCode.text": "asthma"},
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.xlsx"])
def test_a_git_lfs_pointer_is_refused_by_name(name):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 1234\n"
    with pytest.raises(LeakrateError, match=r"Git LFS pointer.*git lfs pull"):
        read(pointer, name)


@pytest.mark.parametrize(
    "body",
    [
        {"message": "Not Found", "documentation_url": "https://docs.example", "status": "404"},
        {"error": {"code": 403, "message": "Denied", "errors": [{"reason": "forbidden"}]}},
        {"errors": [{"message": "Bad token"}, {"message": "No scope"}], "data": None},
        {"detail": "Not authenticated"},
        {"ok": False, "error": "invalid_auth"},
        {"type": "about:blank", "title": "Too many requests", "status": 429},
        {"timestamp": "2026-03-01", "status": 500, "error": "Server Error", "path": "/users"},
        {"name": "NotAuthenticated", "message": "No token", "code": 401},
        [{"message": "Session expired", "errorCode": "INVALID_SESSION_ID"}],
        {"resourceType": "OperationOutcome", "issue": [{"severity": "error"}]},
        json.dumps({"page": 1, "data": [ADA]}) + '\n{"error": "rate limited"}',
        "404: Not Found",
        "Unauthorized\n",
        "HTTP/1.1 401 Unauthorized\nContent-Type: text/plain\n\nNo token",
        "<?xml version='1.0'?>\n<Error><Code>AccessDenied</Code></Error>",
        "<html><head><title>502 Bad Gateway</title></head></html>",
    ],
)
def test_an_error_body_is_refused_by_name(body):
    with pytest.raises(LeakrateError, match="API's error response"):
        read(body, "records.csv")


@pytest.mark.parametrize(
    "content",
    [
        ADA | {"error": "card declined"},
        {"user": "avale", "error": "wrong password"},
        {"name": "Ada Vale", "message": "Call me back"},
        {"error": None, "data": [ADA]},
        {"message": "OK", "status": 200, "customers": [ADA]},
        [{"message": "Ada Vale called"}, {"message": "Bo Chen called"}],
        "message\nAda Vale called\n",
        "name,status,error\nAda Vale,failed,card declined\n",
    ],
)
def test_records_that_mention_errors_or_messages_are_read(content):
    assert read(content, "records.txt")
