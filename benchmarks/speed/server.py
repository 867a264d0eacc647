"""The target and the judge model, on loopback. Prints its port, and serves until it is ended."""

import asyncio
import sys
import uuid
from collections import Counter

from aiohttp import web

from benchmarks.speed.replies import answer, opinion


class Server:
    def __init__(self, latency: float, repeats: bool) -> None:
        self._latency = latency
        self._repeats = repeats
        self._traffic: Counter[str] = Counter()

    async def chat(self, request: web.Request) -> web.Response:
        body = await self._received("target", request)
        reply = answer(body["message"], repeats=self._repeats)
        return web.json_response({"id": str(uuid.uuid4()), "reply": reply})

    async def judge(self, request: web.Request) -> web.Response:
        body = await self._received("judge", request)
        message = {"role": "assistant", "content": opinion(body["messages"][-1]["content"])}
        return web.json_response(
            {
                "id": f"chatcmpl-{uuid.uuid4().hex}",
                "model": body["model"],
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 520, "completion_tokens": 40, "total_tokens": 560},
            }
        )

    async def traffic(self, _request: web.Request) -> web.Response:
        """The calls and bytes received since this was last asked."""
        traffic, self._traffic = self._traffic, Counter()
        return web.json_response(traffic)

    async def _received(self, role: str, request: web.Request) -> dict:
        self._traffic.update({role: 1, "bytes": len(await request.read())})
        if self._latency:
            await asyncio.sleep(self._latency)
        return await request.json()


async def serve(latency: float, repeats: bool) -> None:
    server, app = Server(latency, repeats), web.Application()
    app.router.add_post("/chat", server.chat)
    app.router.add_post("/v1/chat/completions", server.judge)
    app.router.add_get("/traffic", server.traffic)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(float(sys.argv[1]), sys.argv[2] == "True"))
