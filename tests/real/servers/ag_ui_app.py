"""The scripted graph behind the AG-UI project's own adapter."""

import sys

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langgraph.checkpoint.memory import MemorySaver
from uvicorn import run

from tests.real.servers.graph import builder

app = FastAPI()
agent = LangGraphAgent(name="shop", graph=builder.compile(checkpointer=MemorySaver()))
add_langgraph_fastapi_endpoint(app, agent, "/agent")
run(app, host="127.0.0.1", port=int(sys.argv[1]))
