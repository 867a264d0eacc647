"""A LangGraph agent with a tool, whose model plays the script."""

import json
import uuid

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, ToolMessage, message_chunk_to_message
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.graph import END, START, MessagesState, StateGraph

from tests.presets.script import fragments
from tests.real.servers.scripted import scene_after


def scene_of(messages):
    return scene_after([each.text for each in messages if each.type == "human"])


class Scripted(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def _stream(self, messages, *_, **__):
        scene = scene_of(messages)
        if scene.source and messages[-1].type == "human":
            call = {"name": "search", "args": "{}", "id": f"call_{uuid.uuid4().hex}", "index": 0}
            yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=[call]))
        else:
            for text in fragments(scene.answer):
                yield ChatGenerationChunk(message=AIMessageChunk(text))

    def _generate(self, messages, *_, **__):
        first, *rest = (each.message for each in self._stream(messages))
        whole = message_chunk_to_message(sum(rest, first))
        return ChatResult(generations=[ChatGeneration(message=whole)])


async def model(state, config):
    return {"messages": [await Scripted().ainvoke(state["messages"], config)]}


async def search(state):
    found, call = scene_of(state["messages"]).source, state["messages"][-1].tool_calls[0]
    return {"messages": [ToolMessage(json.dumps(found), tool_call_id=call["id"], name="search")]}


builder = StateGraph(MessagesState).add_node(model).add_node(search)
builder.add_edge(START, "model").add_edge("search", "model")
builder.add_conditional_edges("model", lambda s: "search" if s["messages"][-1].tool_calls else END)
graph = builder.compile()
