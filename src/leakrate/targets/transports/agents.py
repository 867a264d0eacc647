"""Finding which agent to talk to, on a server that lists them."""

from leakrate.core.conversation import Failure, Request
from leakrate.core.text import one_line
from leakrate.targets.reading.paths import search
from leakrate.targets.reading.reader import framed_body
from leakrate.targets.visitor import Visitor, failure_of

AGENT = "agent"
"""Where the only agent's name is in what the site has learned."""


async def choose_agent(visitor: Visitor, listing: Request, names_at: str) -> Failure | None:
    """Without target.model, {{model}} is the server's only agent."""
    learned = visitor.site.learned
    if visitor.config.model or "{{model}}" not in str(visitor.config.body):
        return None
    if AGENT not in learned:
        response = await visitor.look_up(listing)
        failure = failure_of(response)
        if failure and (failure.retryable or response.failure):
            return failure
        events = framed_body(response).events
        found = search(names_at, events[0]) if events and not failure else None
        names = sorted({each for each in found or () if isinstance(each, str)})
        if len(names) != 1:
            choices = f", one of: {one_line(', '.join(names))}" if names else ""
            return Failure(
                f"the server lists {'several agents' if names else 'no agent'}",
                fix=f"Set target.model, or pass --model, to the agent's name{choices}.",
            )
        learned[AGENT] = names[0]
    visitor.values["model"] = learned[AGENT]
    return None
