"""Filling a target's config from its preset and from the defaults."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.config.yaml_file import read_yaml
from leakrate.core.errors import LeakrateError, suggestion

DEFAULT_BODY = {"message": "{{prompt}}", "session": "{{session}}"}
PROMPT_PLACEHOLDERS = ("prompt", "messages", "ui_messages")
_USUAL_ENDPOINTS = {
    "/chat/completions": "openai",
    "/v1/responses": "openai-responses",
    "/v1/messages": "anthropic",
    "/v1/chat-messages": "dify",
    "/api/v1/prediction/": "flowise",
    "/webhooks/rest/webhook": "rasa",
    "/gradio_api/call/": "gradio",
}


@cache
def presets() -> dict[str, dict[str, Any]]:
    return dict(read_yaml(Path(__file__).with_suffix(".yaml")))


def preset_for(url: str) -> str | None:
    return next((name for path, name in _USUAL_ENDPOINTS.items() if path in url), None)


def carries_prompt(template: Any) -> bool:
    text = json.dumps(template).replace(" ", "")
    return any(f"{{{{{name}}}}}" in text for name in PROMPT_PLACEHOLDERS)


def with_preset(target: TargetConfig) -> TargetConfig:
    """The target with every key that its preset supplies. The user's own keys win."""
    url = target.url or ""
    bare = target.body is None and not carries_prompt(url)
    unplaced = not carries_prompt([url, target.body])
    name = target.preset or (preset_for(url) if unplaced else None)
    if name is None:
        default = "{{prompt}}" if url.startswith("ws") else DEFAULT_BODY
        return target.model_copy(update={"body": default}) if bare else target
    if name not in presets():
        raise LeakrateError(f"target.preset '{name}' is unknown. {suggestion(name, presets())}")
    filled: dict[str, Any] = {"preset": name}
    for key, supplied in presets()[name].items():
        own = getattr(target, key)
        # A body without the prompt, such as {stream: true}, only adds to the preset's.
        adds = isinstance(own, dict) and not carries_prompt(own)
        if adds and key == "headers":
            overridden = {header.lower() for header in own}
            supplied = {k: v for k, v in supplied.items() if k.lower() not in overridden}
        filled[key] = _merged(supplied, own) if adds else own or supplied
    return target.model_copy(update=filled)


def _merged(supplied: Any, own: Any) -> Any:
    if not (isinstance(supplied, dict) and isinstance(own, dict)):
        return own
    return supplied | {key: _merged(supplied.get(key), value) for key, value in own.items()}
