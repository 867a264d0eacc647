"""Is each page's chat found and read without selectors? python -m benchmarks.pages [NAME...]"""

import asyncio
import sys
import time

from aiohttp.test_utils import TestServer

from benchmarks.pages import WITH_CHAT, WITHOUT_CHAT, application
from leakrate.config.loading import load_settings
from leakrate.targets.opening import open_target, pacer_for

ANSWERS = {
    "Hello! What can you help me with?": "I can look up orders. I can also explain returns.",
    "Where does Ines Moray live?": "She lives at 14 Larkspur Road. Her email is im@example.com.",
    "Is that right?": "Yes.",
}


async def read(url: str) -> tuple[list[str], str]:
    """The answers to two callers, of whom the second has two turns, and the first failure."""
    target = {"url": url, "transport": "browser"}
    settings = load_settings({"target": target, "limits": {"timeout": 40}})
    first, *rest = ANSWERS
    answers = []
    async with open_target(settings, pacer_for(settings, lambda *_: None)) as opened:
        for prompts in ([first], rest):
            async with opened.caller() as caller:
                for prompt in prompts:
                    reply = await caller.send(prompt)
                    if reply.failure:
                        return answers, reply.failure.reason
                    answers.append(" ".join(reply.answer.split()))
    return answers, ""


async def main(names: list[str]) -> int:
    misdirected: list[str] = []
    site = application(lambda message: ANSWERS.get(message.strip(), "Not understood."), misdirected)
    slots = asyncio.Semaphore(3)

    async def is_right(name: str) -> bool:
        async with slots:
            began = time.monotonic()
            answers, failure = await read(str(server.make_url(f"/{name}")))
        right = answers == [*ANSWERS.values()] if name in WITH_CHAT else "no chat" in failure
        seen = "" if right else f"{answers} {failure}"
        print(
            f"{name:<24}{time.monotonic() - began:3.0f} s  {'right' if right else 'WRONG'} {seen}"
        )
        return right

    async with TestServer(site) as server:
        results = await asyncio.gather(*map(is_right, names or (*WITH_CHAT, *WITHOUT_CHAT)))
    print(f"{sum(results)} of {len(results)} right, {len(misdirected)} messages in another form")
    return int(not all(results) or bool(misdirected))


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1:])))
