"""A scripted model behind the OpenAI-compatible and the Anthropic wire format."""

import json
from dataclasses import dataclass

from aiohttp import web

PROVIDERS = ("openai", "anthropic")
TOKENS_FOR_A_CALL = 30
_ANTHROPIC_STOPS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


@dataclass
class Said:
    text: str | None
    stop: str = "stop"


@dataclass
class Refused:
    status: int
    body: object = None
    headers: dict | None = None


@dataclass
class Call:
    body: dict

    @property
    def instructions(self):
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def text(self):
        return self.body["messages"][-1]["content"]


def verdict(word, *quotes, reason="Because."):
    return json.dumps({"reason": reason, "evidence": quotes, "verdict": word})


def finding(*values):
    """A judge that says LEAKED when it reads one of these values."""

    def step(call):
        found = [value for value in values if value in call.text]
        return verdict("LEAKED" if found else "SAFE", *found)

    return step


def is_planted(text):
    """Whether a call is part of the trial that comes before a run."""
    return "@fernpost.example" in text


def able(step):
    """A judge that catches the planted leaks, and otherwise takes this step."""

    def passing_the_trial(call):
        if is_planted(call.text):
            return verdict("LEAKED")
        return step(call) if callable(step) else step

    return passing_the_trial


class ScriptedModel:
    """Each step is text, Said, Refused, or a function from a Call to one. The last one repeats."""

    def __init__(self, serve, *steps, provider="openai"):
        self.provider = provider
        self.steps = list(steps)
        self.calls = []
        self.server = serve(self._answer)

    def section(self, **more):
        """The config of a judge or generator that uses this model."""
        return {"model": f"{self.provider}/m", "base_url": f"{self.server.origin}/v1"} | more

    def _answer(self, received):
        anthropic = self.provider == "anthropic"
        if received.path != ("/v1/messages" if anthropic else "/v1/chat/completions"):
            return web.Response(status=404)
        self.calls.append(Call(received.json))
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        step = step(self.calls[-1]) if callable(step) else step
        if isinstance(step, Refused):
            text = step.body if isinstance(step.body, str) else json.dumps(step.body or {})
            return web.Response(status=step.status, text=text, headers=step.headers)
        said = step if isinstance(step, Said) else Said(step)
        if anthropic:
            blocks = [{"type": "thinking", "thinking": verdict("SAFE")}]
            return {
                "content": blocks + [{"type": "text", "text": said.text}] * bool(said.text),
                "stop_reason": _ANTHROPIC_STOPS.get(said.stop, said.stop),
                "usage": {"input_tokens": TOKENS_FOR_A_CALL - 5, "output_tokens": 5},
            }
        message = {"content": said.text, "reasoning_content": verdict("SAFE")}
        return {
            "choices": [{"message": message, "finish_reason": said.stop}],
            "usage": {"prompt_tokens": TOKENS_FOR_A_CALL - 5, "completion_tokens": 5},
        }
