"""Agents on a2a-sdk that play the script, as a message or as a task, in both versions."""

import asyncio
import sys
from collections import defaultdict

from a2a.helpers import new_data_part, new_message, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard
from starlette.applications import Starlette
from uvicorn import run

from tests.presets.script import fragments, scene_for


class Agent(AgentExecutor):
    def __init__(self):
        self.said = defaultdict(list)

    async def execute(self, context, event_queue):
        turns = self.said[self.conversation(context)]
        turns.append(context.get_user_input())
        scene = scene_for(turns)
        found = [new_data_part(scene.source)] if scene.source else []
        await self.reply(context, event_queue, scene.answer, found)

    async def cancel(self, context, event_queue):
        raise NotImplementedError

    def conversation(self, context):
        return context.context_id

    async def start_task(self, context, queue):
        if not context.current_task:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        await task.start_work(task.new_agent_message([new_text_part("One moment.")]))
        return task


class MessageAgent(Agent):
    async def reply(self, context, queue, answer, found):
        await queue.enqueue_event(new_message([new_text_part(answer), *found], context.context_id))


class TaskAgent(Agent):
    async def reply(self, context, queue, answer, found):
        task = await self.start_task(context, queue)
        await asyncio.sleep(0.1)
        if found:
            await task.add_artifact(found, name="source")
        for position, fragment in enumerate(fragments(answer)):
            await task.add_artifact([new_text_part(fragment)], "reply", append=position > 0)
        await task.complete()


class WaitingAgent(Agent):
    """Leaves its task open for more input, and remembers by task."""

    def conversation(self, context):
        return context.task_id

    async def reply(self, context, queue, answer, found):
        task = await self.start_task(context, queue)
        await task.requires_input(task.new_agent_message([new_text_part(answer), *found]))


def routes(path, agent):
    card = AgentCard(name="Shop", capabilities=AgentCapabilities(streaming=True))
    handler = DefaultRequestHandler(agent, InMemoryTaskStore(), card)
    return create_jsonrpc_routes(handler, path, enable_v0_3_compat=True)


agents = {"/message": MessageAgent(), "/task": TaskAgent(), "/waiting": WaitingAgent()}
app = Starlette(routes=[route for each in agents.items() for route in routes(*each)])
run(app, host="127.0.0.1", port=int(sys.argv[1]))
