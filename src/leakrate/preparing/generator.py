"""Putting together the generator that a config names."""

from contextlib import AsyncExitStack
from typing import Any

from leakrate.config.loading import Settings
from leakrate.config.schema import GeneratorConfig
from leakrate.core.errors import LeakrateError
from leakrate.core.protocols import Generator
from leakrate.preparing.parts import OnPause, Part, open_part
from leakrate.probes.builtin import SOURCE, BuiltInGenerator
from leakrate.probes.model import ModelGenerator


async def open_generator(
    stack: AsyncExitStack, settings: Settings, on_pause: OnPause, custom: Any = None
) -> Part[Generator]:
    if part := await open_part(stack, settings, "generator", Generator, on_pause, custom):
        return part
    if settings.config.generator.languages != GeneratorConfig().languages:
        raise LeakrateError(
            "generator.languages needs a generator model. Set generator.model, or remove it. The "
            "built-in generator writes English, German, French and Spanish."
        )
    return Part(settings, SOURCE, 1)


def generator_from(part: Part[Generator], built_in: BuiltInGenerator) -> Generator:
    if part.model:
        languages = part.settings.config.generator.languages
        return ModelGenerator(part.model, built_in, languages, part.concurrency)
    return built_in if part.custom is None else part.custom
