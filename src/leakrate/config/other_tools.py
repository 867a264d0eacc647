"""Telling a user who has named another tool's config what it is."""

from collections.abc import Mapping
from typing import Any

from leakrate.core.errors import LeakrateError

_SECTIONS_OF = {
    "promptfoo": {"providers", "prompts", "redteam", "targets", "tests", "defaultTest"},
    "garak": {"plugins", "run", "system", "reporting", "rest"},
    "DeepTeam": {"default_vulnerabilities", "system_config", "attacks"},
}


def refuse_another_tools_config(written: Mapping[str, Any], name: str) -> None:
    if "application" in written:
        return
    for tool, sections in _SECTIONS_OF.items():
        if len(found := sections & written.keys()) > ("target" in written or "targets" in written):
            raise LeakrateError(
                f"{name} looks like a {tool} config, by its '{min(found)}'. leakrate has a config "
                "of its own. Write one with `leakrate init`."
            )
