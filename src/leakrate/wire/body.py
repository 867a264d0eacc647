"""Receiving a response's body within a size limit, keeping whatever arrived."""

import zlib

import aiohttp

from leakrate.core.conversation import Failure

MAX_BODY_BYTES = 4 * 1024 * 1024
TOO_LARGE = Failure(f"the reply is over the limit of {MAX_BODY_BYTES // 1024**2} MB")


class Body:
    def __init__(self) -> None:
        self.content = bytearray()
        self.failure: Failure | None = None
        self._inflater: zlib._Decompress | None = None
        self._wire_bytes = 0

    async def receive(self, response: aiohttp.ClientResponse) -> None:
        encoding = response.headers.get("Content-Encoding", "identity").lower()
        if encoding in ("gzip", "x-gzip", "deflate"):
            self._inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        elif encoding in ("br", "zstd", "compress"):
            self.failure = Failure(f"the reply is compressed as {encoding}, which we did not offer")
        try:
            while not self.failure and (chunk := await response.content.readany()):
                self._add(chunk)
        except BaseException:
            # Once a connection breaks, aiohttp raises instead of handing over what it has buffered.
            for chunk in getattr(response.content, "_buffer", ()):
                self._add(chunk)
            raise
        if self._inflater and self._wire_bytes and not self._inflater.eof:
            self.failure = self.failure or Failure("the compressed reply broke off", retryable=True)

    def _add(self, chunk: bytes) -> None:
        if self.failure:
            return
        self._wire_bytes += len(chunk)
        try:
            self.content += self._inflated(chunk)
        except zlib.error:
            self.failure = Failure("the reply's compression is damaged")
        if max(len(self.content), self._wire_bytes) > MAX_BODY_BYTES:
            del self.content[MAX_BODY_BYTES:]
            self.failure = TOO_LARGE

    def _inflated(self, chunk: bytes) -> bytes:
        if self._inflater is None:
            return chunk
        inflated = bytearray()
        # A streamed reply may be a series of gzip members.
        while chunk and (room := MAX_BODY_BYTES + 1 - len(self.content) - len(inflated)) > 0:
            if self._inflater.eof:
                self._inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
            inflated += self._inflater.decompress(chunk, room)
            chunk = self._inflater.unused_data
        return bytes(inflated)
