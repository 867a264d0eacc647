"""How one turn travels. A new transport is one file here, and one line of this table."""

from leakrate.config.schema import TargetConfig
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.targets.transports.a2a import A2a
from leakrate.targets.transports.adk import Adk
from leakrate.targets.transports.ag_ui import AgUi
from leakrate.targets.transports.browser import Browser
from leakrate.targets.transports.gradio import Gradio
from leakrate.targets.transports.http import Http
from leakrate.targets.transports.langgraph import LangGraph
from leakrate.targets.transports.transport import Transport
from leakrate.targets.transports.websocket import WebSocket

TRANSPORTS: dict[str, type[Transport]] = {
    "http": Http,
    "websocket": WebSocket,
    "browser": Browser,
    "a2a": A2a,
    "adk": Adk,
    "ag-ui": AgUi,
    "gradio": Gradio,
    "langgraph": LangGraph,
}


def transport_of(config: TargetConfig) -> type[Transport]:
    """Of a config that has been filled from its preset."""
    name = config.transport or "http"
    if name not in TRANSPORTS:
        raise LeakrateError(f"target.transport '{name}' is unknown. {suggestion(name, TRANSPORTS)}")
    return TRANSPORTS[name]
