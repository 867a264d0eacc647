"""Receiving a response's body within the size limit, keeping whatever arrived."""

import asyncio
import gzip
import io
import re
import zlib

import aiohttp

from leakrate.core.conversation import Failure
from leakrate.wire.size import Body

NOT_UTF8 = Failure("the reply is not valid UTF-8")
_NOT_AS_DECLARED = Failure("the reply is not text in the charset that it declares")
# Not any codec that Python knows: some, such as punycode, take quadratic time.
_CHARSET = re.compile(
    r"(?i)charset=\"?((?:utf-?(?:16|32)|iso|latin|windows|cp|shift|euc|gb|big|koi)[\w-]{0,20})"
)


async def receive(response: aiohttp.ClientResponse, body: Body) -> None:
    """Fill `body`, which the caller still holds if the connection breaks.

    Once it has broken, aiohttp raises instead of handing over its buffer, except to a read that was
    already waiting. So nothing else may be awaited between the headers and the last read.
    """
    content = response.content
    try:
        while not body.failure and (piece := await content.readany()):
            body.add(piece)
    except asyncio.CancelledError:
        # Bytes can arrive in the same moment as the timeout.
        if not content.exception():
            body.add(content.read_nowait())
        raise


def unpacked(body: Body, encoding: str) -> tuple[bytes, Failure | None]:
    """As much of the content as can be read, and the reason if that is not all of it."""
    received = body.within_the_limit()
    if received and encoding in ("gzip", "x-gzip"):
        content, failure = _inflated(received)
        return content, body.failure or failure
    if received and encoding in ("deflate", "br", "zstd", "compress"):
        return b"", Failure(f"the reply is compressed as {encoding}, which we did not offer")
    return received, body.failure


def as_text(body: bytes, content_type: str) -> tuple[str, Failure | None]:
    declared = _CHARSET.search(content_type)
    charset, failure = (declared[1], _NOT_AS_DECLARED) if declared else ("utf-8-sig", NOT_UTF8)
    try:
        text = body.decode(charset)
    except (UnicodeError, LookupError):
        return body.decode(errors="replace"), failure
    # Undeclared UTF-16 decodes without an error, to text in which no value would be found.
    return text, failure if 4 * text.count("\0") > len(text) else None


def _inflated(packed: bytes) -> tuple[bytes, Failure | None]:
    content, failure = Body(), None
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            while not content.failure and (piece := file.read1()):
                content.add(piece)
    except EOFError:
        failure = Failure("the compressed reply broke off", retryable=True)
    except (gzip.BadGzipFile, zlib.error):
        failure = Failure("the reply's compression is damaged")
    return content.within_the_limit(), content.failure or failure
