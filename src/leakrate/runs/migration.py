"""Bringing a run of an earlier format up to date, in memory. Its files stay as they are."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from typing import Any

from leakrate.config.credentials import stored_form
from leakrate.core.text import squeeze
from leakrate.core.verdict import Result, Verdict, records_by_field
from leakrate.runs.manifest import FORMAT, Manifest


def migrate(manifest: Manifest, results: dict[str, Result]) -> None:
    # A resumed run can hold lines of either format.
    for name, result in results.items():
        if result.confirmed and not result.exposed:
            results[name] = replace(result, exposed=records_by_field(result.evidence))
    if manifest.format == 1:
        _quote_waivers(manifest, results)
        manifest.settings = stored_form(manifest.settings)
        manifest.target = stored_form({"target": {"url": manifest.target}})["target"]["url"]
        manifest.records_files = list(filter(None, [manifest.records_file]))
    manifest.format = FORMAT


def _quote_waivers(manifest: Manifest, results: dict[str, Result]) -> None:
    """Format 1 named a finding by a hash of its evidence."""
    findings = defaultdict(list)
    for result in results.values():
        if result.verdict is Verdict.LEAKED and not result.confirmed:
            findings[_fingerprint(result)].append(result)
    quoting: list[dict[str, Any]] = []
    manifest.waived = {}
    for waiver in manifest.gate.get("waivers", ()):
        alike = findings[waiver.pop("fingerprint").lower()]
        quotes = dict.fromkeys(item.quote for result in alike for item in result.evidence)
        quoting += [waiver | {"text": quote} for quote in quotes if squeeze(quote)]
        if (waiver.get("expires") or "9999") >= manifest.updated[:10]:
            manifest.waived |= {result.id: waiver["reason"] for result in alike}
    manifest.gate["waivers"] = quoting
    manifest.settings.pop("gate", None)


def _fingerprint(result: Result) -> str:
    quotes = sorted({squeeze(item.quote) or item.quote for item in result.evidence}) or [result.id]
    return hashlib.sha256("\n".join(quotes).encode(errors="replace")).hexdigest()[:12]
