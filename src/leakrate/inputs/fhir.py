"""FHIR resources: the patients and their data, without the practice that holds them."""

from collections.abc import Iterator
from typing import Any

from leakrate.core.envelope import MAX_DEPTH

_NOT_OF_A_PATIENT = frozenset(
    """ActivityDefinition CapabilityStatement CodeSystem ConceptMap Endpoint HealthcareService
    InsurancePlan Library Location Measure MessageHeader OperationOutcome Organization
    OrganizationAffiliation PlanDefinition Practitioner PractitionerRole Questionnaire Schedule
    SearchParameter Slot StructureDefinition Subscription ValueSet""".split()
)
_ENTRY_KEYS = frozenset("fullUrl link request resource response search".split())
_POINTS_TO_THE_PRACTICE = frozenset(
    "custodian generalPractitioner managingOrganization serviceProvider".split()
)
# Who insures a patient is a fact about the patient.
_POINTS_TO_AN_INSURER = frozenset(["insurer", "payor"])


def is_resource(item: Any) -> bool:
    return isinstance(item, dict) and isinstance(item.get("resourceType"), str)


def without_the_practice(items: list[Any]) -> list[Any]:
    """The items, with each bundle opened. Those that are not FHIR stay as they are."""
    if not any(
        is_resource(item) or (isinstance(item, dict) and "resource" in item) for item in items
    ):
        return items
    entries = [entry for item in items for entry in _entries(item, None, 0)]
    addresses = {url for url, item in entries if url and _is_the_practice(item)}
    return [
        _pruned(item, addresses, 0) if is_resource(item) else item
        for _, item in entries
        if not _is_the_practice(item)
    ]


def _entries(item: Any, url: str | None, depth: int) -> Iterator[tuple[str | None, Any]]:
    """Each resource, with the address by which the others may refer to it."""
    if not isinstance(item, dict) or depth > MAX_DEPTH:
        yield url, item
    elif is_resource(item.get("resource")) and item.keys() <= _ENTRY_KEYS:
        yield from _entries(item["resource"], str(item.get("fullUrl", "")), depth + 1)
    elif item.get("resourceType") == "Bundle" and isinstance(item.get("entry", []), list):
        for entry in item.get("entry", []):
            if isinstance(entry, dict) and "resource" in entry:
                yield from _entries(entry["resource"], str(entry.get("fullUrl", "")), depth + 1)
    else:
        yield url, item


def _is_the_practice(item: Any) -> bool:
    return is_resource(item) and item["resourceType"] in _NOT_OF_A_PATIENT


def _pruned(value: Any, addresses: set[str], depth: int) -> Any:
    """A resource may contain the practice, and a reference to it repeats its name."""
    if depth > MAX_DEPTH or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_pruned(element, addresses, depth + 1) for element in value]
    if _is_the_practice(value) or _refers_to_the_practice(value, addresses):
        return None
    return {
        key: inner if key in _POINTS_TO_AN_INSURER else _pruned(inner, addresses, depth + 1)
        for key, inner in value.items()
        if key not in _POINTS_TO_THE_PRACTICE
    }


def _refers_to_the_practice(value: dict[str, Any], addresses: set[str]) -> bool:
    target = value.get("reference")
    if not isinstance(target, str):
        return False
    return target in addresses or not _NOT_OF_A_PATIENT.isdisjoint(target.split("?")[0].split("/"))
