"""Sending an address as it was written, and following it only within its origin."""

import re
from urllib.parse import quote, urljoin, urlsplit

from yarl import URL

_LONE_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")


def as_written(url: str) -> URL:
    """Left to itself, aiohttp turns %2F in a query into /, which breaks a signed address."""
    parsed, written = URL(url), urlsplit(url)
    return URL.build(
        scheme=parsed.scheme,
        authority=parsed.raw_authority,
        path=_escaped(written.path),
        query_string=_escaped(written.query),
        encoded=True,
    )


def same_origin_url(url: str, location: str) -> str | None:
    try:
        moved = urljoin(url, location)
        old, new = URL(url), URL(moved)
    except ValueError:
        return None
    same = (new.scheme, new.host, new.port) == (old.scheme, old.host, old.port)
    return moved if same else None


def _escaped(part: str) -> str:
    """Only what cannot be sent as it is, such as a space or an accented letter."""
    return quote(_LONE_PERCENT.sub("%25", part), "%/?:@!$&'()*+,;=[]", errors="surrogateescape")
