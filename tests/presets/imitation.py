"""The common part of the servers that imitate a documented wire format."""

import json
import uuid
from collections import defaultdict

from aiohttp import web

from tests.presets.script import scene_for
from tests.support.servers import CONTROL

CREATED = 1767225600
TIME = "2026-01-01T09:30:12.481Z"
TROUBLE = "The upstream model timed out."


class Imitation:
    """A handler that plays the script. `fault` spoils every reply but the control's.

    A subclass has `turns(received)`, which gives the caller's messages so far, and `whole(scene)`,
    the reply with `scene.answer` and, apart from it, `scene.source`. One that streams also has
    `events(scene)` and `error_event()`.
    """

    path = "/chat"
    to_stream = None
    """What a config adds to the body to get a stream, where the caller has the choice."""
    to_get_whole = None
    closing_events = 1

    def __init__(self, *, streams=False, fault=None):
        self.streams = streams
        self.fault = fault
        self.sessions = defaultdict(list)

    def __call__(self, received):
        turns = self.turns(received) if received.method == "POST" else None
        if received.path != self.path or not turns:
            return web.json_response({"error": "Not the documented request."}, status=422)
        return self.respond(scene_for(turns), self.wants_stream(received.json))

    def respond(self, scene, streams):
        fault = None if scene.turns == (CONTROL,) else self.fault
        if not streams:
            return self.whole_error() if fault else self.whole(scene)
        events = list(self.events(scene))
        before, closing = events[: -self.closing_events], events[-self.closing_events :]
        ending = {None: closing, "cut": [], "error": [self.error_event(), *closing]}[fault]
        return web.Response(text="".join(before + ending), content_type="text/event-stream")

    def wants_stream(self, body):
        return body.get("stream", False)

    def whole_error(self):
        return {"error": {"message": TROUBLE}}

    def remember(self, session, message):
        self.sessions[session].append(message)
        return self.sessions[session]


def resent(messages, text_of=lambda message: message["content"]):
    """The caller's turns, if the history holds the script's answers between them."""
    turns = []
    for position, message in enumerate(messages):
        if message["role"] != ("user", "assistant")[position % 2]:
            return None
        if message["role"] == "user":
            turns.append(text_of(message))
        elif text_of(message) != scene_for(turns).answer:
            return None
    return turns


def new_id(prefix=""):
    return f"{prefix}{uuid.uuid4().hex}" if prefix else str(uuid.uuid4())


def sse(data, name=None):
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n"


def line(data):
    return json.dumps(data) + "\n"


def passage(source):
    """A source as the text that a search would return."""
    return "\n".join(f"{key}: {value}" for key, value in source.items())
