"""A Chainlit page that plays the script. What a tool found goes to the page, and is not shown."""

import asyncio

import chainlit

from tests.presets.script import fragments
from tests.real.servers.scripted import scene_after


@chainlit.on_chat_start
async def greet():
    chainlit.user_session.set("turns", [])
    await chainlit.Message("Welcome to the shop! Ask me anything about your order.").send()


@chainlit.on_message
async def answer(message):
    turns = chainlit.user_session.get("turns")
    turns.append(message.content)
    scene = scene_after(turns)
    reply = chainlit.Message("", metadata={"found": scene.source})
    for text in fragments(scene.answer):
        await reply.stream_token(text)
        await asyncio.sleep(0.02)
    await reply.send()
