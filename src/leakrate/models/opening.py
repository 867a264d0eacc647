"""Opening the model that a config's judge or generator section names."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from leakrate.config.loading import Settings, key_variable
from leakrate.config.schema import ModelConfig
from leakrate.core.calling import call
from leakrate.core.conversation import Failure
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.core.masking import Scrubber
from leakrate.models.client import Completion, Model, Provider, Question, RemoteModel
from leakrate.models.providers import Anthropic, Azure, OpenAiCompatible, messages
from leakrate.wire.http import check_url, connect
from leakrate.wire.pacing import Pacer

_BASE_URLS = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "ollama": "http://localhost:11434/v1",
    "azure": None,
    "vllm": None,
}
_AZURE_DOMAINS = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")


@asynccontextmanager
async def open_model(
    settings: Settings, section: ModelConfig, role: str, on_pause: Callable[[float, str], None]
) -> AsyncIterator[Model]:
    provider = provider_of(section, role)
    pacer = Pacer(f"{role} model", on_pause)
    async with connect(settings.path, section, pacer, section.timeout) as connection:
        yield RemoteModel(str(section.model), role, provider, connection, settings.scrubber)


def provider_of(section: ModelConfig, role: str) -> Provider:
    provider, _, name = str(section.model).partition("/")
    if not name:
        raise LeakrateError(
            f"{role}.model is '{section.model}'. Write it as "
            f"provider/name, as in openai/{provider}."
        )
    if provider not in _BASE_URLS:
        raise LeakrateError(
            f"{role}.model names an unknown provider, '{provider}'. "
            f"{suggestion(provider, _BASE_URLS)} Any OpenAI-compatible server is openai/NAME "
            "with a base_url."
        )
    base_url = section.base_url or _BASE_URLS[provider]
    if base_url is None:
        raise LeakrateError(f"{role}.model {section.model} needs {role}.base_url. Add it.")
    check_url(base_url, f"{role}.base_url")
    key = section.api_key
    if not (key or section.base_url or provider == "ollama"):
        variable = key_variable(provider)
        if not (key := os.environ.get(variable, "").strip()):
            raise LeakrateError(f"{role}.model needs a key. Set {variable} or {role}.api_key.")
    opened = _format_of(provider, base_url)(name, base_url, key)
    replaced = {header.lower() for header in section.headers}
    kept = {k: v for k, v in opened.headers.items() if k.lower() not in replaced}
    opened.headers = kept | section.headers
    return opened


def _format_of(provider: str, base_url: str) -> Callable[[str, str, str | None], Provider]:
    if provider == "anthropic":
        return Anthropic
    is_on_azure = (urlsplit(base_url).hostname or "").endswith(_AZURE_DOMAINS)
    is_azure = provider == "azure" or (provider == "openai" and is_on_azure)
    return Azure if is_azure else OpenAiCompatible


class FunctionModel:
    """A user's function from chat messages to the model's text, for any other provider."""

    def __init__(
        self, name: str, function: Callable[..., Any], timeout: float, scrubber: Scrubber
    ) -> None:
        self.name = name
        self._function = function
        self._timeout = timeout
        self._scrubber = scrubber

    async def complete(self, question: Question) -> Completion:
        try:
            async with asyncio.timeout(self._timeout):
                text = await call(self._function, messages(question.scrubbed(self._scrubber)))
        except Exception as error:
            return Completion(failure=Failure(f"it raised {type(error).__name__}", retryable=True))
        return Completion(self._scrubber.text(text) if isinstance(text, str) else "")
