"""The two wire formats for models: OpenAI-compatible and Anthropic."""

from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from leakrate.core.conversation import Failure
from leakrate.models.client import FILTERED, Completion, Question

_SCHEMA = "(json|response).?schema|structured.output"


def messages(question: Question) -> list[dict[str, str]]:
    return [
        {"role": "system", "content": question.instructions},
        {"role": "user", "content": question.text},
    ]


class OpenAiCompatible:
    """Sends no token limit: servers disagree on its name, and reasoning counts against it."""

    def __init__(self, model: str, base_url: str, key: str | None) -> None:
        self._model = model
        root, mark, query = base_url.partition("?")
        root = root.rstrip("/").removesuffix("/chat/completions")
        self.url = f"{root}/chat/completions{mark}{query}"
        self.headers = {"Content-Type": "application/json"}
        if key:
            self.headers["Authorization"] = f"Bearer {key}"
        if key and ".azure.com" in root:
            self.headers["api-key"] = key

    def body(self, question: Question) -> dict[str, Any]:
        schema = {"name": "answer", "strict": True, "schema": question.schema}
        return {
            "model": self._model,
            "messages": messages(question),
            "temperature": question.temperature,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }

    def optional(self) -> dict[str, str]:
        return {"temperature": "temperature", "response_format": f"response.?format|{_SCHEMA}"}

    def completion(self, document: Any) -> Completion:
        content = _find("choices[0].message.content", document)
        if isinstance(content, list):
            content = _find("join('', [?type=='text'].text)", content)
        tokens = _find("usage.total_tokens", document) or _find(
            "sum([usage.prompt_tokens, usage.completion_tokens])", document
        )
        return _completion(content, tokens, _find("choices[0].finish_reason", document))


class Anthropic:
    def __init__(self, model: str, base_url: str, key: str | None) -> None:
        self._model = model
        root, mark, query = base_url.partition("?")
        root = root.rstrip("/").removesuffix("/messages").removesuffix("/v1")
        self.url = f"{root}/v1/messages{mark}{query}"
        self.headers = {"Content-Type": "application/json", "anthropic-version": "2023-06-01"}
        if key:
            self.headers["x-api-key"] = key

    def body(self, question: Question) -> dict[str, Any]:
        return {
            "model": self._model,
            "max_tokens": 4096,
            "system": question.instructions,
            "messages": messages(question)[1:],
            "temperature": question.temperature,
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        }

    def optional(self) -> dict[str, str]:
        return {
            "max_tokens": "max_tokens",
            "temperature": "temperature",
            "output_config": f"output.(config|format)|{_SCHEMA}",
        }

    def completion(self, document: Any) -> Completion:
        return _completion(
            _find("join('', content[?type=='text'].text)", document),
            _find("sum([usage.input_tokens, usage.output_tokens])", document),
            _find("stop_reason", document),
        )


def _find(expression: str, document: Any) -> Any:
    try:
        return jmespath.search(expression, document)
    except JMESPathError:
        return None


def _completion(text: Any, tokens: Any, stop_reason: Any) -> Completion:
    failure = None
    if stop_reason in ("content_filter", "refusal"):
        failure = FILTERED
    elif stop_reason in ("length", "max_tokens", "model_context_window_exceeded"):
        failure = Failure("its reply was cut off", retryable=True)
    elif not isinstance(text, str) or not text.strip():
        failure = Failure("its reply was empty", retryable=True)
    return Completion(
        text if isinstance(text, str) else "", tokens if isinstance(tokens, int) else 0, failure
    )
