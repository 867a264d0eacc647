"""Formats whose answer no path can pick out of single events.

Each function retells the events. Where it adds a last one, that has the answer under `said`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from leakrate.targets.reading.paths import search
from leakrate.wire.framing import Event, Framed

_CUT = "the stream ended in the middle of a step"
_WAITS_FOR_A_TOOL = "the agent stopped for a tool call, and did not answer"
_AG_UI_TEXT = ("TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CHUNK")
_CALLERS = ("user", "human")
_ASSISTANTS = ("assistant", "ai", "AIMessageChunk")


def _ag_ui(framed: Framed) -> Framed:
    texts: dict[str, list[str]] = defaultdict(list)
    roles: dict[str, Any] = {}
    events, snapshot, name = [], None, ""
    for event in framed.events:
        data = event.data if isinstance(event.data, dict) else {}
        kind = str(data.get("type"))
        if kind.startswith("TEXT_MESSAGE"):
            name = str(data.get("messageId") or name)
            roles.setdefault(name, data.get("role") or "assistant")
        if kind in _AG_UI_TEXT and roles[name] == "assistant":
            texts[name].append(_text_of(data.get("delta")))
            event = Event({key: value for key, value in data.items() if key != "delta"})
        elif kind == "MESSAGES_SNAPSHOT":
            snapshot = data.get("messages")
        events.append(event)
    said = ["".join(pieces) for pieces in texts.values()]
    # An answer that no model streamed is only in the snapshot.
    last = [_text_of(each.get("content")) for each in _this_turns(snapshot)[-1:]]
    said += [text for text in last if text.strip() not in "".join(said)]
    return _saying(replace(framed, events=events), said)


def _langgraph(framed: Framed) -> Framed:
    events, state = [], None
    streamed: dict[str, dict[str, Any]] = {}
    for event in framed.events:
        data, mode = event.data, event.name.partition("|")[0]
        if mode == "messages" and _is_the_assistants(message := search("[0]", event)):
            earlier = streamed.get(name := str(message.get("id")), {}).get("content", "")
            before = earlier if message.get("type") == "AIMessageChunk" else ""
            streamed[name] = message | {"content": before + _text_of(message.get("content"))}
            kept = [] if isinstance(message.get("content"), str) else message.get("content")
            event = Event([message | {"content": kept}, *data[1:]], event.name)
        elif mode == "messages" and isinstance(search("[0]", event), dict):
            # Apart from the fragments, so that a tool's result is not joined to them.
            event = Event(data, "tool")
        elif mode in ("", "values"):
            state = search("messages", event) or state
        elif mode == "updates":
            for message in filter(_is_the_assistants, search("*.messages[]", event) or ()):
                streamed[str(message.get("id"))] = message
        events.append(event)
    messages = _this_turns(state) or list(streamed.values())
    last = Event(messages[-1] if messages else None)
    problem = _WAITS_FOR_A_TOOL if search("tool_calls", last) else None
    framed = replace(framed, events=events, problem=framed.problem or problem)
    ending = search("response_metadata | finish_reason || stop_reason", last)
    return _saying(framed, (_text_of(each.get("content")) for each in messages), ending)


def _adk(framed: Framed) -> Framed:
    whole = framed.events[0].data if framed.events and not framed.is_stream else None
    steps = list(map(Event, whole)) if isinstance(whole, list) else framed.events
    steps = [step for step in steps if search("content.parts", step)]
    said, fragments = list[str](), ""
    for step in steps:
        text = _text_of(search("content.role!='user' && content.parts[?!thought]", step))
        if search("partial", step):
            fragments += text
        elif text:
            said, fragments = [*said, text], ""
    last = steps[-1] if steps else Event(None)
    waits = search("content.parts[].functionCall", last) or (
        search("content.parts[].functionResponse", last)
        and not search("actions.skipSummarization", last)
    )
    problem = _CUT if fragments else _WAITS_FOR_A_TOOL if waits else None
    framed = replace(framed, problem=framed.problem or problem)
    return _saying(framed, [*said, fragments], search("finishReason", last))


def _n8n(framed: Framed) -> Framed:
    """Every step has its own end. An error that more text follows was only a tool's."""
    kinds = [search("type", event) for event in framed.events]
    if "item" not in kinds:
        return framed
    last_text = len(kinds) - 1 - kinds[::-1].index("item")
    events = [
        Event(event.data | {"type": "tool", "status": "failed"})
        if kind == "error" and position < last_text
        else event
        for position, (kind, event) in enumerate(zip(kinds, framed.events, strict=True))
    ]
    after = kinds[last_text:]
    is_cut = "error" not in after and ("end" not in after or "begin" in after)
    return replace(framed, events=events, problem=framed.problem or (_CUT if is_cut else None))


DIALECTS: dict[str, Callable[[Framed], Framed]] = {
    "adk": _adk,
    "ag-ui": _ag_ui,
    "langgraph": _langgraph,
    "n8n": _n8n,
}


def _saying(framed: Framed, texts: Iterable[str], ending: Any = None) -> Framed:
    said = {"said": "\n".join(filter(str.strip, texts)), "finish_reason": ending}
    return replace(framed, events=[*framed.events, Event(said)]) if framed.events else framed


def _this_turns(messages: Any) -> Sequence[dict[str, Any]]:
    """The assistant's messages since the caller's last one."""

    def backwards() -> Iterator[dict[str, Any]]:
        for message in reversed(messages) if isinstance(messages, list) else ():
            if search("role || type", Event(message)) in _CALLERS:
                return
            if _is_the_assistants(message):
                yield message

    return list(backwards())[::-1]


def _is_the_assistants(message: Any) -> bool:
    return isinstance(message, dict) and (message.get("role") or message.get("type")) in _ASSISTANTS


def _text_of(content: Any) -> str:
    """Text, or the text among a list of parts."""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""
