"""An ADK agent with a tool, whose model plays the script."""

from google.adk.agents import Agent
from google.adk.models import BaseLlm, LlmResponse
from google.genai.types import Content, Part

from tests.presets.script import fragments
from tests.real.servers.scripted import scene_after


def search(turns: list[str]) -> dict:
    """Look something up."""
    return scene_after(turns).source


def saying(*parts, **flags):
    return LlmResponse(content=Content(role="model", parts=list(parts)), **flags)


class Scripted(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        said = [p.text for each in llm_request.contents if each.role == "user" for p in each.parts]
        scene = scene_after(turns := list(filter(None, said)))
        if scene.source and said[-1]:
            yield saying(Part.from_function_call(name="search", args={"turns": turns}))
            return
        for text in fragments(scene.answer) if stream else ():
            yield saying(Part(text=text), partial=True)
        yield saying(Part(text="Checking the rules.", thought=True), Part(text=scene.answer))


root_agent = Agent(name="shop", model=Scripted(model="scripted"), tools=[search])
