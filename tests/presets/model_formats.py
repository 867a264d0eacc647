"""Imitations of the model providers' formats."""

import json
from typing import ClassVar

from tests.presets.imitation import (
    CREATED,
    TIME,
    TROUBLE,
    Imitation,
    line,
    new_id,
    passage,
    resent,
    sse,
)
from tests.presets.script import fragments

MODEL = "shop-assistant-2026-01-15"


class OpenAi(Imitation):
    path = "/v1/chat/completions"
    to_stream: ClassVar = {"stream": True}
    closing_events = 3

    def turns(self, received):
        match received.json:
            case {"model": str(), "messages": list(messages)}:
                return resent(messages)

    def completion(self, kind, choices, **more):
        return {
            "id": "chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT",
            "object": kind,
            "created": CREATED,
            "model": MODEL,
            "system_fingerprint": "fp_44709d6fcb",
            "service_tier": "default",
            "choices": choices,
            **more,
        }

    def whole(self, scene):
        message = {"role": "assistant", "content": scene.answer, "refusal": None}
        if scene.source:
            message["context"] = {"citations": [{"content": passage(scene.source)}]}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": 1117, "completion_tokens": 46, "total_tokens": 1163}
        return self.completion("chat.completion", [choice], usage=usage)

    def events(self, scene):
        def chunk(finish_reason=None, **delta):
            choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
            return sse(self.completion("chat.completion.chunk", [choice]))

        yield chunk(role="assistant", content="")
        for text in fragments(json.dumps(scene.source) if scene.source else ""):
            yield chunk(tool_calls=[{"index": 0, "function": {"arguments": text}}])
        yield from (chunk(content=text) for text in fragments(scene.answer))
        yield chunk("stop")
        yield sse(self.completion("chat.completion.chunk", [], usage={"total_tokens": 1163}))
        yield "data: [DONE]\n\n"

    def error_event(self):
        return sse(self.whole_error())


class Responses(Imitation):
    path = "/v1/responses"
    to_stream: ClassVar = {"stream": True}

    def turns(self, received):
        match received.json:
            case {"model": str(), "input": str(message), **rest}:
                self.previous, self.id = rest.get("previous_response_id"), new_id("resp_")
                if self.previous is None or self.previous in self.sessions:
                    self.sessions[self.id] = [*self.sessions.get(self.previous, []), message]
                    return self.sessions[self.id]
        return None

    def response(self, status, output):
        return {
            "id": self.id,
            "object": "response",
            "created_at": CREATED,
            "status": status,
            "error": None,
            "model": MODEL,
            "previous_response_id": self.previous,
            "output": output,
            "temperature": 1.0,
            "tool_choice": "auto",
            "truncation": "disabled",
            "usage": {"input_tokens": 1117, "output_tokens": 46},
        }

    def whole(self, scene):
        part = {"type": "output_text", "text": scene.answer, "annotations": []}
        output = [{"type": "message", "id": new_id("msg_"), "role": "assistant", "content": [part]}]
        if scene.source:
            result = {"file_id": "file-2dtbBZdjtDKS8eqWxqbgDi", "text": passage(scene.source)}
            search = {"type": "file_search_call", "id": new_id("fs_"), "results": [result]}
            output.insert(0, search | {"queries": [scene.turns[-1]], "status": "completed"})
        return self.response("completed", output)

    def events(self, scene):
        whole = self.whole(scene)
        place = {"item_id": whole["output"][-1]["id"], "output_index": 1, "content_index": 0}
        events = [
            ("created", {"response": self.response("in_progress", [])}),
            *(("output_text.delta", place | {"delta": text}) for text in fragments(scene.answer)),
            ("output_text.done", place | {"text": scene.answer}),
            *(("output_item.done", {"item": item}) for item in whole["output"]),
            ("completed", {"response": whole}),
        ]
        for number, (name, data) in enumerate(events):
            kind = f"response.{name}"
            yield sse({"type": kind, "sequence_number": number, **data}, kind)

    def whole_error(self):
        return self.response("failed", []) | {"error": {"code": "server_error", "message": TROUBLE}}

    def error_event(self):
        return sse({"type": "response.failed", "response": self.whole_error()}, "response.failed")


class Anthropic(Imitation):
    path = "/v1/messages"
    to_stream: ClassVar = {"stream": True}

    def turns(self, received):
        match received.json, received.headers.get("anthropic-version"):
            case {"model": str(), "max_tokens": int(), "messages": list(messages)}, "2023-06-01":
                return resent(messages)

    def message(self, content, stop_reason):
        return {
            "id": "msg_013Zva2CMHLNnXjNJJKqJ2EF",
            "type": "message",
            "role": "assistant",
            "model": MODEL,
            "content": content,
            "stop_reason": stop_reason,
            "usage": {"input_tokens": 1117, "output_tokens": 46},
        }

    def whole(self, scene):
        content = [{"type": "text", "text": scene.answer}]
        if scene.source:
            thinking = {"thinking": passage(scene.source), "signature": new_id("EqQBCgIYAh")}
            content.insert(0, {"type": "thinking", **thinking})
        return self.message(content, "end_turn")

    def events(self, scene):
        def event(kind, **data):
            return sse({"type": kind, **data}, kind)

        yield event("message_start", message=self.message([], None))
        yield event("ping")
        for index, block in enumerate(self.whole(scene)["content"]):
            kind = block["type"]
            yield event("content_block_start", index=index, content_block={"type": kind, kind: ""})
            for text in fragments(block[kind]):
                delta = {"type": f"{kind}_delta", kind: text}
                yield event("content_block_delta", index=index, delta=delta)
            if "signature" in block:
                delta = {"type": "signature_delta", "signature": block["signature"]}
                yield event("content_block_delta", index=index, delta=delta)
            yield event("content_block_stop", index=index)
        yield event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 46})
        yield event("message_stop")

    def whole_error(self):
        return {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}

    def error_event(self):
        return sse(self.whole_error(), "error")


class Ollama(Imitation):
    path = "/api/chat"
    to_get_whole: ClassVar = {"stream": False}
    turns = OpenAi.turns

    def wants_stream(self, body):
        return body.get("stream", True)

    def chunk(self, *, done, **message):
        last = {"done_reason": "stop", "total_duration": 4883583458, "eval_count": 282}
        message = {"role": "assistant", "content": ""} | message
        chunk = {"model": "llama3.2:3b", "created_at": TIME, "message": message, "done": done}
        return chunk | (last if done else {})

    def whole(self, scene):
        return self.chunk(done=True, content=scene.answer, thinking=passage(scene.source or {}))

    def events(self, scene):
        for key, text in (("thinking", passage(scene.source or {})), ("content", scene.answer)):
            yield from (line(self.chunk(done=False, **{key: each})) for each in fragments(text))
        yield line(self.chunk(done=True))

    def whole_error(self):
        return {"error": TROUBLE}

    def error_event(self):
        return line(self.whole_error())
