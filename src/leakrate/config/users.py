"""A signed-in user's way to the target, and their credentials."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from leakrate.config.files import MEGABYTE, read_text
from leakrate.config.presets import merged
from leakrate.config.schema import TargetConfig, UserConfig
from leakrate.core.errors import LeakrateError

_SHORTEST_TOKEN = 12
_TOKEN = re.compile(rf"(?=\S*\d)[\w+/=.:~%|-]{{{_SHORTEST_TOKEN},}}")


def signed_in_as(target: TargetConfig, user: UserConfig) -> TargetConfig:
    """Of a target that has been filled from its preset."""
    where, is_a_page = f"signed_in: {user.name}", target.transport == "browser"
    if (user.state and not is_a_page) or (user.body and is_a_page):
        key, other = ("state", "headers, body or setup") if user.state else ("body", "state")
        raise LeakrateError(f"{where} has a {key}, which this target cannot use. Use {other}.")
    headers = {name.title(): value for name, value in target.headers.items()}
    for name, value in user.headers.items():
        earlier = [headers["Cookie"]] if name.title() == "Cookie" and "Cookie" in headers else []
        headers[name.title()] = "; ".join([*earlier, value])
    body = _as_fields(target.body, where) if user.body else target.body
    url, mark, fragment = str(target.url).partition("#")
    if user.query:
        url += ("&" if "?" in url else "?") + urlencode(user.query, safe="{}")
    return target.model_copy(
        update={
            "url": url + mark + fragment,
            "headers": headers,
            "body": merged(body, user.body) if user.body else body,
            "setup": [*target.setup, *user.setup],
        }
    )


def variable_for(user: str, what: str) -> str:
    return re.sub(r"[^A-Z\d]+", "_", f"{user}_{what}".upper()).strip("_0123456789") or "USER"


def tokens_in_state(path: Path) -> Iterator[str]:
    """The cookies and stored values of a browser's saved sign-in."""
    try:
        state = json.loads(read_text(path, 16 * MEGABYTE))
        stored = (item for origin in state.get("origins", ()) for item in origin["localStorage"])
        values = [item["value"] for item in (*state["cookies"], *stored)]
        return (token for value in values for token in _TOKEN.findall(value))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise LeakrateError(
            f"{path} is not a browser's saved state. Save one with: playwright open "
            f"--save-storage={path.name} URL"
        ) from None


def _as_fields(body: Any, where: str) -> dict[str, Any]:
    try:
        fields = json.loads(body) if isinstance(body, str) else body
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise LeakrateError(f"{where} adds to the body, so write target.body as keys and values.")
    return fields
