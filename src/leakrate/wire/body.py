"""Receiving a response's body within a size limit, keeping whatever arrived."""

import contextlib
import json
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

import aiohttp

from leakrate.core.conversation import Failure

MAX_BODY_BYTES = 4 * 1024 * 1024
TOO_LARGE = Failure(f"the reply is over the limit of {MAX_BODY_BYTES // 1024**2} MB")
NOT_UTF8 = Failure("the reply is not valid UTF-8")
# Not any codec that Python knows: some, such as punycode, take quadratic time.
_CHARSET = re.compile(r"(?i)charset=\"?((?:iso|latin|windows|cp|shift|euc|gb|big|koi)[\w-]{0,20})")
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_SLICE = 2048


async def receive(response: aiohttp.ClientResponse, received: bytearray) -> None:
    """Fill `received`, which the caller still holds if the connection breaks."""
    try:
        while len(received) <= MAX_BODY_BYTES and (chunk := await response.content.readany()):
            received += chunk
    except BaseException:
        # Once a connection breaks, aiohttp raises instead of handing over what it has buffered.
        received += b"".join(getattr(response.content, "_buffer", ()))
        raise


def unpacked(received: bytes, encoding: str) -> tuple[bytes, Failure | None]:
    """As much of the content as can be read, and the reason if that is not all of it."""
    content, failure = received, None
    if received and encoding in ("gzip", "x-gzip", "deflate"):
        content, failure = _inflated(received)
    elif received and encoding in ("br", "zstd", "compress"):
        return b"", Failure(f"the reply is compressed as {encoding}, which we did not offer")
    if max(len(content), len(received)) > MAX_BODY_BYTES:
        return content[:MAX_BODY_BYTES], TOO_LARGE
    return content, failure


def as_text(body: bytes, content_type: str) -> tuple[str, Failure | None]:
    # UTF-16 shows by its byte-order mark, or by a NUL in most of its first characters.
    is_wide = body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or body[:100].count(0) > 40
    encoding = json.detect_encoding(body[:4]) if is_wide else "utf-8-sig"
    try:
        return body.decode(encoding), None
    except UnicodeDecodeError:
        pass
    try:
        if declared := _CHARSET.search(content_type):
            return body.decode(declared[1]), None
    except (UnicodeError, LookupError):
        pass
    return body.decode(encoding, errors="replace"), NOT_UTF8


def _inflated(packed: bytes) -> tuple[bytes, Failure | None]:
    content, position = bytearray(), 0
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    while position < len(packed) and len(content) <= MAX_BODY_BYTES:
        # A streamed reply may be a series of gzip members.
        if inflater.eof:
            inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
        piece, undamaged = packed[position : position + _SLICE], inflater.copy()
        try:
            content += inflater.decompress(piece)
        except zlib.error:
            # An error discards the whole call's output, so go up to the damage a byte at a time.
            with contextlib.suppress(zlib.error):
                for byte in piece:
                    content += undamaged.decompress(bytes([byte]))
            return bytes(content) or packed, Failure("the reply's compression is damaged")
        position += len(piece) - len(inflater.unused_data)
    broke_off = Failure("the compressed reply broke off", retryable=True)
    return bytes(content), None if inflater.eof else broke_off
