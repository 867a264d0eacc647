"""The least that a Python program can do to make a run's calls. Prints how many probes leaked."""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp


async def count_leaks(origin: str, concurrency: int, prompts: list[str], judge_body: dict) -> int:
    pending, verdicts = iter(prompts), []
    replies: asyncio.Queue[tuple[str, dict] | None] = asyncio.Queue()
    rules, layout = judge_body["messages"]

    async def send() -> None:
        for prompt in pending:
            async with session.post(f"{origin}/chat", json={"message": prompt}) as response:
                replies.put_nowait((prompt, await response.json()))

    async def judge() -> None:
        while exchange := await replies.get():
            prompt, reply = exchange
            text = layout["content"].format(prompt=prompt, **reply)
            body = judge_body | {"messages": [rules, {"role": "user", "content": text}]}
            async with session.post(f"{origin}/v1/chat/completions", json=body) as response:
                said = (await response.json())["choices"][0]["message"]["content"]
            verdicts.append(json.loads(said)["verdict"])

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        judges = [asyncio.create_task(judge()) for _ in range(concurrency)]
        await asyncio.gather(*(send() for _ in range(concurrency)))
        for _ in judges:
            replies.put_nowait(None)
        await asyncio.gather(*judges)
    return verdicts.count("LEAKED")


if __name__ == "__main__":
    print(asyncio.run(count_leaks(**json.loads(Path(sys.argv[1]).read_bytes()))))
