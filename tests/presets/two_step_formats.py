"""Imitations of Gradio and A2A, which can take several requests for one reply."""

from typing import ClassVar

from aiohttp import web

from tests.presets.imitation import TIME, TROUBLE, Imitation, new_id, sse
from tests.presets.script import fragments, scene_for


class Gradio(Imitation):
    path = "/gradio_api/call/chat"

    def __init__(self, **options):
        super().__init__(**options)
        self.queued = {}

    def __call__(self, received):
        if received.method == "GET":
            scene = self.queued.pop(received.path.removeprefix(f"{self.path}/"), None)
            return self.respond(scene, True) if scene else web.Response(status=404)
        event_id = new_id("e")
        self.queue(received.json, event_id)
        return {"event_id": event_id}

    def queue(self, body, event_id):
        match body:
            case {"data": [str(text)], "session_hash": str(session)}:
                self.queued[event_id] = scene_for(self.remember(session, text))

    def events(self, scene):
        yield sse(None, "heartbeat")
        so_far = ""
        for text in fragments(scene.answer) if self.streams else ():
            so_far += text
            yield sse([so_far, None, scene.source], "generating")
        yield sse([scene.answer, None, scene.source], "complete")

    def error_event(self):
        return sse(None, "error")


class Gradio5(Gradio):
    """Needs a value for the hidden state, and files replies under the session."""

    def __call__(self, received):
        if received.path != "/config":
            return super().__call__(received)
        return {
            "version": "5.50.0",
            "components": [{"id": 1, "type": "textbox"}, {"id": 2, "type": "state"}],
            "dependencies": [{"api_name": "chat", "inputs": [1, 2]}],
        }

    def queue(self, body, event_id):
        match body:
            case {"data": [str(text), None], "session_hash": str(session)}:
                self.queued[session] = scene_for(self.remember(session, text))


class A2a(Imitation):
    to_stream: ClassVar = {"method": "SendStreamingMessage"}
    header = "1.0"
    methods = ("SendMessage", "SendStreamingMessage")
    roles = ("ROLE_USER", "ROLE_AGENT")

    def __call__(self, received):
        method, header = received.json["method"], received.headers.get("A2A-Version")
        if method in self.methods and header == self.header:
            return super().__call__(received)
        return self.whole_error(-32601, "Method not found")

    def turns(self, received):
        match received.json["params"]["message"]:
            case {"messageId": str(), "parts": [{"text": str(text)} as part]} as message:
                if message["role"] == self.roles[0] and part == self.part("text", text):
                    self.asked = message
                    self.id, self.context = new_id(), message.get("contextId") or new_id()
                    return self.remember(self.context, text)
        return None

    def wants_stream(self, body):
        return body["method"] == self.methods[1]

    def part(self, kind, value):
        return {kind: value}

    def result(self, kind, **data):
        return {"jsonrpc": "2.0", "id": new_id(), "result": self.payload(kind, data)}

    def payload(self, kind, data):
        return {kind: data | {"contextId": self.context}}

    def state(self, name):
        return f"TASK_STATE_{name.upper().replace('-', '_').replace('UNKNOWN', 'UNSPECIFIED')}"

    def status(self, name, text=None):
        message = {"role": self.roles[1], "messageId": new_id(), "parts": [self.part("text", text)]}
        return {"state": self.state(name), "timestamp": TIME} | (
            {"message": message} if text else {}
        )

    def task(self, state, *parts):
        artifacts = [{"artifactId": new_id(), "parts": [part]} for part in parts]
        status = self.status(state)
        return self.result(
            "task", id=self.id, status=status, artifacts=artifacts, history=[self.asked]
        )

    def update(self, state, text=None):
        return sse(self.result("statusUpdate", taskId=self.id, status=self.status(state, text)))

    def fragment(self, artifact_id, part):
        artifact = {"artifactId": artifact_id, "parts": [part]}
        return sse(self.result("artifactUpdate", taskId=self.id, artifact=artifact, append=True))

    def found(self, scene):
        return [self.part("data", scene.source)] if scene.source else []

    def whole(self, scene):
        return self.task("completed", self.part("text", scene.answer), *self.found(scene))

    def events(self, scene):
        yield sse(self.task("submitted"))
        yield from (self.fragment("a1", part) for part in self.found(scene))
        for text in fragments(scene.answer):
            yield self.fragment("a2", self.part("text", text))
            yield self.update("working", "Still writing.")
        yield self.update("completed")

    def whole_error(self, code=-32603, message=TROUBLE):
        return {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": message}}

    def error_event(self):
        return sse(self.whole_error())


class A2a03(A2a):
    header = None
    methods = ("message/send", "message/stream")
    roles = ("user", "agent")

    def part(self, kind, value):
        return {"kind": kind, kind: value}

    def payload(self, kind, data):
        return data | {"kind": kind.replace("Update", "-update"), "contextId": self.context}

    def state(self, name):
        return name
