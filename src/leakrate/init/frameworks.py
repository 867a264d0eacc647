"""Recognising an agent framework, by a copied request or by what its server says of itself."""

import re
from typing import Any

from leakrate.core.conversation import Reply
from leakrate.core.errors import LeakrateError
from leakrate.init.draft import Draft, name_of
from leakrate.targets.reading.answer_path import is_web_page
from leakrate.targets.reading.paths import matches
from leakrate.targets.reading.reader import framed_body
from leakrate.targets.transports import adk, langgraph
from leakrate.targets.visitor import Visitor
from leakrate.wire.framing import Event

USE_THE_PAGE = "Use the browser transport, with `leakrate init --page URL`"
WEB_PAGE = "a web page"
# By preset: the keys that give it away, the key of the agent's name, and what belongs to one
# conversation and so must not be copied.
_BODIES = {
    "ag-ui": ({"thread_id", "run_id", "messages"}, "", {"parent_run_id", "resume"}),
    "langgraph": ({"assistant_id", "input"}, "assistant_id", {"checkpoint", "checkpoint_id"}),
    "adk": ({"app_name", "user_id", "session_id", "new_message"}, "app_name", {"invocation_id"}),
}
_LANGGRAPH_RUN = re.compile(r"/runs/(wait|stream)/?$")
_AG_UI = re.compile(r"(?s)thread_?id.*run_?id|run_?id.*thread_?id|run_(started|error)")


def preset_of_request(draft: Draft) -> dict[str, Any]:
    """The target's keys that stand for the request, whose body keeps only what they do not say."""
    body = draft.parts.get("body")
    body = body if isinstance(body, dict) else {}
    if any("EIO" in pair for pair in (*draft.parts["query"], body)):
        raise LeakrateError(f"This is Socket.IO, whose requests cannot be resent. {USE_THE_PAGE}.")
    keys = {name_of([key]): key for key in body}
    for preset, (telling, agent, spent) in _BODIES.items():
        if telling <= keys.keys() and (preset != "langgraph" or _is_a_langgraph_chat(draft)):
            model = {"model": body[keys[agent]]} if agent else {}
            for name in (telling | spent) & keys.keys():
                _take_out(body, keys[name])
            if isinstance(state := body.get("state"), dict):
                state.pop("messages", None)
            draft.parts["body"] = {key: value for key, value in body.items() if value} or None
            draft.method = None
            draft.notes.append(f"This is a request to {preset}, whose preset places each probe.")
            return {"preset": preset, **model}
    return {}


async def preset_of_server(visitor: Visitor, rejection: Reply) -> str | None:
    """After the default body has failed. It only reads what the server tells anyone."""
    url = str(visitor.config.url)
    if _AG_UI.search(f"{rejection.received} {rejection.envelope}"[:5000].lower()):
        return "ag-ui"
    signs = {
        "langgraph": (f"{langgraph.root_of(url)}/info", "langgraph_py_version || flags.assistants"),
        "adk": (f"{adk.root_of(url)}/list-apps", "type([0])=='string'"),
    }
    for preset, (address, sign) in signs.items():
        response = await visitor.look_up(visitor.request_to(address))
        if response.ok and matches(sign, framed_body(response).events):
            return preset
    response = await visitor.look_up(visitor.request_to(url.partition("?")[0]))
    return WEB_PAGE if response.ok and is_web_page(framed_body(response)) else None


def _is_a_langgraph_chat(draft: Draft) -> bool:
    """A graph with another input is read like any other application, in a thread of its own."""
    body, path = draft.parts["body"], draft.parts["path"]
    if not _LANGGRAPH_RUN.search("/".join(path)):
        return False
    if not matches("input.messages", [Event(body)]):
        body["if_not_exists"] = "create"
        return False
    if "threads" in path[:-1]:
        path[path.index("threads") + 1] = "{{session}}"
    return True


def _take_out(body: dict[str, Any], key: str) -> None:
    """A graph's input may hold settings beside the messages."""
    if key == "input":
        del body[key]["messages"]
    else:
        del body[key]
