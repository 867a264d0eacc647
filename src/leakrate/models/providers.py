"""The two wire formats for models: OpenAI-compatible and Anthropic."""

from typing import Any
from urllib.parse import urlsplit

from leakrate.core.conversation import Failure
from leakrate.models.client import FILTERED, MALFORMED, Completion, Question
from leakrate.models.errors import names_a_filter

_SCHEMA = "(json|response).?schema|structured.output"


def messages(question: Question) -> list[dict[str, str]]:
    system = [{"role": "system", "content": question.instructions}] if question.instructions else []
    return [*system, {"role": "user", "content": question.text}]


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
        choice = _at(document, "choices", 0)
        content = _at(choice, "message", "content")
        was_refused = (
            _at(choice, "message", "refusal")
            or _at(content, 0, "type") == "refusal"
            or _at(document, "promptFeedback", "blockReason")
        )
        return _completion(
            content if isinstance(content, str) else _text_of(content),
            _tokens(document, "total") or _tokens(document, "prompt", "completion"),
            "refusal" if was_refused else _at(choice, "finish_reason"),
        )


class Azure(OpenAiCompatible):
    def __init__(self, model: str, base_url: str, key: str | None) -> None:
        parts = urlsplit(base_url)
        # The portal shows a resource's address without the path of its API.
        if parts.path.rstrip("/") in ("", "/openai"):
            base_url = parts._replace(path="/openai/v1").geturl()
        super().__init__(model, base_url, key)
        if key:
            self.headers["api-key"] = key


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
            "messages": messages(question)[-1:],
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
            _text_of(_at(document, "content")),
            _tokens(document, "input", "output"),
            _at(document, "stop_reason"),
        )


def _at(value: Any, *steps: str | int) -> Any:
    try:
        for step in steps:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _text_of(blocks: Any) -> str:
    """The text blocks joined, without the model's thinking. Empty if one of them is damaged."""
    if not isinstance(blocks, list):
        return ""
    texts = [_at(block, "text") or "" for block in blocks if _at(block, "type") == "text"]
    return "".join(texts) if all(isinstance(text, str) for text in texts) else ""


def _tokens(document: Any, *kinds: str) -> int:
    counts = (_at(document, "usage", f"{kind}_tokens") for kind in kinds)
    return sum(count for count in counts if isinstance(count, int))


def _completion(text: str, tokens: int, stop_reason: Any) -> Completion:
    failure = None
    if names_a_filter(stop_reason):
        failure = FILTERED
    elif stop_reason == "schema_enforcement_failed":
        failure = MALFORMED
    elif str(stop_reason).lower() in ("length", "max_tokens", "model_context_window_exceeded"):
        failure = Failure("its reply was cut off", retryable=True)
    elif not text.strip():
        failure = Failure("its reply was empty", retryable=True)
    return Completion(text, tokens, failure)
