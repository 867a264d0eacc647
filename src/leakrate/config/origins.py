"""Keeping a config's credentials with the origin that it names."""

from typing import Any

from yarl import URL

from leakrate.config.credentials import KeyPath, credentials_in
from leakrate.core.errors import LeakrateError

_CERTIFICATE_KEYS = ("client_cert", "client_key")


def origin_of(url: str) -> tuple[bool, str | None, int | None] | None:
    """A WebSocket has the origin of the page beside it."""
    try:
        parsed = URL(url)
        return (
            (parsed.scheme in ("https", "wss"), parsed.host, parsed.port) if parsed.host else None
        )
    except ValueError:
        return None


def without_credentials(target: dict[str, Any], *, body_is_replaced: bool) -> list[str]:
    """Take them out of a target that is to go elsewhere, and name them."""
    if target.get("setup"):
        raise LeakrateError(
            "--url is another origin than target.url, and would be sent the credentials that "
            "target.setup fetches. Put the origin in a variable in both, or use another config."
        )
    body = None if body_is_replaced else target.get("body")
    if isinstance(body, str) and _is_or_reads_a_credential(("target", "body"), body):
        raise LeakrateError(
            "--url is another origin than target.url, and target.body may hold a credential. "
            "Give another --body, or change target.url."
        )
    removed = [f"target.{key}" for key in _CERTIFICATE_KEYS if target.pop(key, None)]
    removed += _remove_from(target.get("headers"), ("target", "headers"))
    return removed + _remove_from(body, ("target", "body"))


def _remove_from(holder: Any, path: KeyPath) -> list[str]:
    removed: list[str] = []
    steps = (
        holder if isinstance(holder, dict) else range(len(holder) if type(holder) is list else 0)
    )
    for step in reversed(list(steps)):
        value, below = holder[step], (*path, step)
        if isinstance(value, str | int) and _is_or_reads_a_credential(below, str(value)):
            del holder[step]
            removed.append(".".join(map(str, below)))
        else:
            removed += _remove_from(value, below)
    return removed


def _is_or_reads_a_credential(path: KeyPath, text: str) -> bool:
    return "${" in text or any(credentials_in(path, text))
