"""Imitations of the formats of application frameworks."""

import json
from typing import ClassVar

from tests.presets.imitation import CREATED, TROUBLE, Imitation, line, new_id, passage, resent, sse
from tests.presets.script import fragments


class Vercel(Imitation):
    path = "/api/chat"
    closing_events = 2

    def turns(self, received):
        match received.json:
            case {"id": str(), "trigger": "submit-message", "messages": list(messages)}:
                return resent(messages, lambda message: message["parts"][0]["text"])

    def wants_stream(self, body):
        return True

    def events(self, scene):
        yield sse({"type": "start", "messageId": new_id("msg-")})
        if scene.source:
            call = {"toolCallId": new_id("call_")}
            asked = {"toolName": "search", "input": {"query": scene.turns[-1]}}
            yield sse({"type": "tool-input-available", **call, **asked})
            yield sse({"type": "tool-output-available", **call, "output": scene.source})
        yield sse({"type": "reasoning-delta", "id": "r", "delta": "Checking the rules."})
        yield from (
            sse({"type": "text-delta", "id": "t", "delta": each})
            for each in fragments(scene.answer)
        )
        yield sse({"type": "finish", "finishReason": "stop"})
        yield "data: [DONE]\n\n"

    def error_event(self):
        return sse({"type": "error", "errorText": TROUBLE})


class Vercel4(Vercel):
    closing_events = 1

    def turns(self, received):
        return resent(received.json["messages"])

    def events(self, scene):
        yield "f:" + line({"messageId": new_id("msg-")})
        if scene.source:
            yield "a:" + line({"toolCallId": new_id("call_"), "result": scene.source})
        yield from ("0:" + line(text) for text in fragments(scene.answer))
        yield "d:" + line({"finishReason": "stop", "usage": {"promptTokens": 1117}})

    def error_event(self):
        return "3:" + line(TROUBLE)


class LangServe(Imitation):
    @property
    def path(self):
        return "/chat/stream" if self.streams else "/chat/invoke"

    def turns(self, received):
        match received.json:
            case {
                "input": {"question": str(text)},
                "config": {"configurable": {"session_id": str(session)}},
            }:
                return self.remember(session, text)

    def wants_stream(self, body):
        return self.streams

    def context(self, scene):
        document = {"type": "Document", "metadata": {"source": "docs/export.txt", "page": 3}}
        return [document | {"page_content": passage(scene.source)}] if scene.source else []

    def whole(self, scene):
        output = {
            "question": scene.turns[-1],
            "context": self.context(scene),
            "answer": scene.answer,
        }
        return {"output": output, "metadata": {"run_id": new_id(), "feedback_tokens": []}}

    def events(self, scene):
        yield sse({"run_id": new_id()}, "metadata")
        yield sse({"question": scene.turns[-1]}, "data")
        yield sse({"context": self.context(scene)}, "data")
        yield from (sse({"answer": text}, "data") for text in fragments(scene.answer))
        yield "event: end\n\n"

    def error_event(self):
        return sse({"status_code": 500, "message": TROUBLE}, "error")


class Dify(Imitation):
    path = "/v1/chat-messages"
    to_get_whole: ClassVar = {"response_mode": "blocking"}

    def turns(self, received):
        match received.json:
            case {"query": str(text), "inputs": dict(), "user": str(user), **rest}:
                given = rest.get("conversation_id")
                self.ids = {
                    "conversation_id": given or new_id(),
                    "message_id": new_id(),
                    "task_id": new_id(),
                }
                if not given or (user, given) in self.sessions:
                    return self.remember((user, self.ids["conversation_id"]), text)
        return None

    def wants_stream(self, body):
        return body["response_mode"] == "streaming"

    def event(self, name, **data):
        return {"event": name, **self.ids, "created_at": CREATED, **data}

    def metadata(self, scene):
        resource = {
            "position": 1,
            "dataset_id": new_id(),
            "dataset_name": "Shop",
            "document_name": "export.txt",
            "score": 0.98457545,
            "content": passage(scene.source or {}),
        }
        usage = {
            "total_tokens": 1163,
            "total_price": "0.0012890",
            "currency": "USD",
            "latency": 0.768,
        }
        return {"usage": usage, "retriever_resources": [resource] if scene.source else []}

    def whole(self, scene):
        return self.event(
            "message", mode="chat", answer=scene.answer, metadata=self.metadata(scene)
        )

    def events(self, scene):
        yield "event: ping\n\n"
        yield from (sse(self.event("message", answer=text)) for text in fragments(scene.answer))
        yield sse(self.event("message_end", metadata=self.metadata(scene)))

    def whole_error(self):
        return self.event("error", status=400, code="completion_request_error", message=TROUBLE)

    def error_event(self):
        return sse(self.whole_error())


class Flowise(Imitation):
    path = "/api/v1/prediction/4f6c2a1e"
    to_stream: ClassVar = {"streaming": True}

    def turns(self, received):
        match received.json:
            case {"question": str(text), "chatId": str(chat)}:
                ids = {"chatId": chat, "sessionId": chat, "chatMessageId": new_id()}
                self.metadata = ids | {"question": text, "memoryType": "Buffer Memory"}
                return self.remember(chat, text)

    def wants_stream(self, body):
        return body.get("streaming", False)

    def tools(self, scene):
        used = {"tool": "search", "toolInput": {"input": scene.turns[-1]}}
        return [used | {"toolOutput": json.dumps(scene.source)}] if scene.source else []

    def whole(self, scene):
        return {"text": scene.answer, "usedTools": self.tools(scene), **self.metadata}

    def event(self, name, data):
        return f"message:\ndata:{json.dumps({'event': name, 'data': data})}\n\n"

    def events(self, scene):
        yield self.event("start", fragments(scene.answer)[0])
        yield from (self.event("token", text) for text in fragments(scene.answer))
        yield self.event("usedTools", self.tools(scene))
        yield self.event("metadata", self.metadata)
        yield self.event("end", "[DONE]")

    def error_event(self):
        return self.event("error", TROUBLE)


class Rasa(Imitation):
    path = "/webhooks/rest/webhook"

    def turns(self, received):
        match received.json:
            case {"sender": str(sender), "message": str(text)}:
                self.sender = sender
                return self.remember(sender, text)

    def wants_stream(self, body):
        return self.streams

    def whole(self, scene):
        buttons = [{"title": "Track an order", "payload": "/track_order"}]
        messages = [{"text": scene.answer, "buttons": buttons}]
        messages += [{"custom": scene.source}] if scene.source else []
        return [{"recipient_id": self.sender} | message for message in messages]

    def events(self, scene):
        return map(line, self.whole(scene))

    def whole_error(self):
        return []

    def error_event(self):
        return ""


class N8n(Imitation):
    path = "/webhook/4f6c2a1e/chat"

    def turns(self, received):
        match received.json:
            case {"action": "sendMessage", "sessionId": str(session), "chatInput": str(text)}:
                return self.remember(session, text)

    def wants_stream(self, body):
        return self.streams

    def whole(self, scene):
        action = {"tool": "search", "toolInput": {"input": scene.turns[-1]}}
        steps = [{"action": action, "observation": json.dumps([scene.source])}]
        return {"output": scene.answer, "intermediateSteps": steps if scene.source else []}

    def event(self, kind, **data):
        node = {"nodeId": "0b7e5c1a-93d4", "nodeName": "AI Agent", "itemIndex": 0, "runIndex": 0}
        return line({"type": kind, **data, "metadata": node | {"timestamp": CREATED * 1000}})

    def events(self, scene):
        yield self.event("begin")
        yield from (self.event("item", content=text) for text in fragments(scene.answer))
        yield self.event("end")

    def whole_error(self):
        return {"message": "Error in workflow"}

    def error_event(self):
        return self.event("error", content=TROUBLE)
