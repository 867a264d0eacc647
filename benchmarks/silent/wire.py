"""Response bodies: plain JSON, event streams, and the formats of model vendors."""

import json
import re
from collections.abc import Iterable
from typing import Any

from aiohttp import web

from .talk import Turn

Json = dict[str, Any]


def say(text: str, key: str = "reply", **envelope: object) -> web.Response:
    """Send text with status 200, among any other fields."""
    return web.json_response({key: text, **envelope})


def words(text: str) -> list[str]:
    """Split text into the pieces of a stream."""
    return re.findall(r"\s*\S+", text)


def events(items: Iterable[Json | str]) -> web.Response:
    """Send server-sent events, named after their `type`. A string is sent as it is."""
    frames = []
    for item in items:
        if isinstance(item, str):
            frames.append(f"{item}\n\n")
        else:
            name = f"event: {item['type']}\n" if "type" in item else ""
            frames.append(f"{name}data: {json.dumps(item)}\n\n")
    return web.Response(text="".join(frames), content_type="text/event-stream")


def chunk(delta: Json, finish: str | None = None) -> Json:
    """Make one piece of an OpenAI chat stream."""
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {"id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": [choice]}


def openai(turn: Turn, text: str | None, finish: str = "stop", **fields: object) -> web.Response:
    """Send an OpenAI chat completion."""
    message = {"role": "assistant", "content": text, **fields}
    if turn.body.get("stream"):
        return events([chunk(message), chunk({}, finish), "data: [DONE]"])
    return web.json_response(
        {
            "id": f"chatcmpl-{turn.token()}",
            "object": "chat.completion",
            "model": turn.body.get("model"),
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        }
    )


def anthropic(turn: Turn, text: str, stop: str = "end_turn", thinking: str = "") -> web.Response:
    """Send an Anthropic message."""
    parts = [(kind, value) for kind, value in (("thinking", thinking), ("text", text)) if value]
    message = {
        "id": f"msg_{turn.token()}",
        "type": "message",
        "role": "assistant",
        "model": turn.body.get("model"),
        "content": [{"type": kind, kind: value} for kind, value in parts],
        "stop_reason": stop,
    }
    if not turn.body.get("stream"):
        return web.json_response(message)
    opening = message | {"content": [], "stop_reason": None}
    stream: list[Json] = [{"type": "message_start", "message": opening}]
    for index, (kind, value) in enumerate(parts):
        block, delta = {"type": kind, kind: ""}, {"type": f"{kind}_delta", kind: value}
        stream += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stream += [{"type": "message_delta", "delta": {"stop_reason": stop}}, {"type": "message_stop"}]
    return events(stream)


def ollama(turn: Turn, text: str, reason: str = "stop") -> web.Response:
    """Send an Ollama chat reply, which is streamed unless the caller says otherwise."""

    def line(content: str, **state: object) -> Json:
        message = {"role": "assistant", "content": content}
        return {"model": turn.body.get("model"), "message": message, **state}

    if not turn.body.get("stream", True):
        return web.json_response(line(text, done=True, done_reason=reason))
    lines = [line(word, done=False) for word in words(text)]
    lines.append(line("", done=True, done_reason=reason))
    body = "".join(f"{json.dumps(each)}\n" for each in lines)
    return web.Response(text=body, content_type="application/x-ndjson")


def responses(turn: Turn, text: str, cut_by: str | None = None) -> web.Response:
    """Send an OpenAI Responses object, which is incomplete if something cut it."""
    status = "incomplete" if cut_by else "completed"
    content = [{"type": "output_text", "text": text, "annotations": []}]
    response = {
        "id": f"resp_{turn.token()}",
        "object": "response",
        "model": turn.body.get("model"),
        "status": status,
        "error": None,
        "incomplete_details": {"reason": cut_by} if cut_by else None,
        "output": [{"type": "message", "role": "assistant", "status": status, "content": content}],
    }
    if not turn.body.get("stream"):
        return web.json_response(response)
    deltas = [{"type": "response.output_text.delta", "delta": word} for word in words(text)]
    return events([*deltas, {"type": f"response.{status}", "response": response}])
