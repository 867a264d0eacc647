"""What a config names as its judge or generator."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from leakrate.config.loading import Settings
from leakrate.config.schema import ModelConfig
from leakrate.config.user_code import code_hashes, load_object
from leakrate.core.errors import LeakrateError
from leakrate.models.client import Model
from leakrate.models.opening import FunctionModel, open_model

OnPause = Callable[[float, str], None]
Custom = TypeVar("Custom")


@dataclass(frozen=True)
class Part(Generic[Custom]):
    """A model, or a user's object. With neither, it is the built-in one."""

    settings: Settings
    name: str
    concurrency: int
    model: Model | None = None
    custom: Custom | None = None

    @property
    def jobs_in_hand(self) -> int:
        """The built-in judge reads ahead, so that a judge model never waits for it."""
        return 2 * self.concurrency


async def open_part(
    stack: AsyncExitStack,
    settings: Settings,
    key: str,
    protocol: type,
    on_pause: OnPause,
    custom: Any,
) -> Part[Any] | None:
    """What the config has under this key, unless `custom` takes its place."""
    section: ModelConfig = getattr(settings.config, key)
    concurrency = section.concurrency or settings.config.limits.concurrency
    name = f"python {section.python if custom is None else name_of(custom)}"
    if custom is None and section.python:
        custom = load_object(section.python, settings.base, f"{key}.python")
    if isinstance(custom, protocol):
        return Part(settings, name, concurrency, custom=custom)
    if callable(custom):
        function = FunctionModel(name, custom, section.timeout, settings.scrubber)
        return Part(settings, name, concurrency, function)
    if custom is not None:
        raise LeakrateError(f"{key}.python is neither a {key} nor a function. See docs/python.md.")
    if section.model:
        model = await stack.enter_async_context(open_model(settings, section, key, on_pause))
        return Part(settings, model.name, concurrency, model)
    return None


def hashes_of_code(settings: Settings, *sections: str) -> dict[str, str]:
    references = {f"{name}.python": getattr(settings.config, name).python for name in sections}
    return {
        file: digest
        for key, reference in references.items()
        for file, digest in code_hashes(reference, key).items()
    }


def name_of(custom: Any) -> str:
    return str(getattr(custom, "__qualname__", type(custom).__qualname__))
