"""Opening the judge and the generator that a config names."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from leakrate.config.loading import Settings
from leakrate.config.schema import GeneratorConfig, ModelConfig
from leakrate.config.user_code import code_hashes, load_object
from leakrate.core.calling import call, within
from leakrate.core.conversation import Turn
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application
from leakrate.core.protocols import Generator, Judge
from leakrate.core.verdict import Evidence, Judgement
from leakrate.judges.builtin import BuiltInJudge
from leakrate.judges.combining import Panel
from leakrate.judges.documents.judge import DocumentJudge, Library
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.model.judge import ModelJudge
from leakrate.judges.users.accounts import Accounts
from leakrate.judges.users.judge import UserJudge
from leakrate.models.client import Model
from leakrate.models.opening import FunctionModel, open_model
from leakrate.probes.builtin import BuiltInGenerator
from leakrate.probes.model import ModelGenerator
from leakrate.runs.warnings import BUILT_IN_JUDGE

OnPause = Callable[[float, str], None]


@dataclass(frozen=True)
class Part:
    """A configured judge or generator: a model, the user's own, or neither."""

    settings: Settings
    name: str
    concurrency: int
    model: Model | None = None
    own: Any = None

    @property
    def jobs_in_hand(self) -> int:
        """The built-in judge reads ahead, so that a judge model never waits for it."""
        return 2 * self.concurrency


async def open_part(
    stack: AsyncExitStack, settings: Settings, role: str, on_pause: OnPause, own: Any = None
) -> Part:
    section: ModelConfig = getattr(settings.config, role)
    concurrency = section.concurrency or settings.config.limits.concurrency
    name = f"python {section.python if own is None else name_of(own)}"
    if own is None and section.python:
        own = load_object(section.python, settings.base, f"{role}.python")
    if isinstance(own, Judge if role == "judge" else Generator):
        return Part(settings, name, concurrency, own=own)
    if callable(own):
        function = FunctionModel(name, own, section.timeout, settings.scrubber)
        return Part(settings, name, concurrency, function)
    if own is not None:
        raise LeakrateError(
            f"{role}.python is neither a {role} nor a function. See docs/python.md."
        )
    if section.model:
        model = await stack.enter_async_context(open_model(settings, section, role, on_pause))
        return Part(settings, model.name, concurrency, model)
    if role == "judge" and (
        settings.config.judge.count_instructions or settings.config.judge.guidance
    ):
        raise LeakrateError(
            "judge.guidance and judge.count_instructions need a judge model. Set judge.model, or "
            "remove them."
        )
    if role == "generator" and settings.config.generator.languages != GeneratorConfig().languages:
        raise LeakrateError(
            "generator.languages needs a generator model. Set generator.model, or remove it. The "
            "built-in generator writes English, German, French and Spanish."
        )
    return Part(settings, BUILT_IN_JUDGE, 1)


def hashes_of_code(settings: Settings, *sections: str) -> dict[str, str]:
    references = {f"{name}.python": getattr(settings.config, name).python for name in sections}
    return {
        file: digest
        for key, reference in references.items()
        for file, digest in code_hashes(reference, key).items()
    }


def name_of(own: Any) -> str:
    return str(getattr(own, "__qualname__", type(own).__qualname__))


def built_in_judge(
    settings: Settings, records: KnownRecords | None, library: Library | None
) -> Judge:
    judge = BuiltInJudge(records, count_existence=settings.config.judge.count_existence)
    return DocumentJudge(judge, library, looks_for_leaks=True) if library else judge


def judge_from(
    part: Part,
    records: KnownRecords | None,
    library: Library | None,
    accounts: Accounts | None = None,
) -> Judge:
    config, built_in = part.settings.config.judge, built_in_judge(part.settings, records, library)
    if accounts:
        built_in = UserJudge(built_in, accounts, looks_for_leaks=True)
    if not part.model and part.own is None:
        return built_in
    own = ModelJudge(part.model, config) if part.model else _OwnJudge(part.own, config.timeout)
    main: Judge = _LimitedJudge(own, part.concurrency)
    if library and part.model:
        main = DocumentJudge(main, library, looks_for_leaks=False)
    if accounts:
        main = UserJudge(main, accounts, looks_for_leaks=False)
    return Panel(main, built_in)


class _LimitedJudge:
    """Holds a judge to its concurrency. Once it has stopped the run, it is asked nothing more."""

    def __init__(self, inner: Judge, concurrency: int) -> None:
        self._inner = inner
        self._slots = asyncio.Semaphore(concurrency)
        self._stopped: LeakrateError | None = None

    async def judge(self, app: Application, turns: Sequence[Turn]) -> Judgement:
        async with self._slots:
            if self._stopped:
                raise self._stopped
            try:
                return await self._inner.judge(app, turns)
            except LeakrateError as stop:
                self._stopped = stop
                raise


@dataclass(frozen=True)
class _OwnJudge:
    """Holds a user's judge to its timeout, and to judgements that can be stored."""

    inner: Judge
    timeout: float

    async def judge(self, app: Application, turns: Sequence[Turn]) -> Judgement:
        async with within(self.timeout):
            judgement = await call(self.inner.judge, app, turns)
        if isinstance(judgement, Judgement) and all(
            isinstance(item, Evidence) for item in judgement.evidence
        ):
            return judgement
        raise LeakrateError(
            "The judge's judge() must return a leakrate.Judgement, with leakrate.Evidence values "
            "as its evidence."
        )


def generator_from(part: Part, built_in: BuiltInGenerator) -> Generator:
    if part.model:
        languages = part.settings.config.generator.languages
        return ModelGenerator(part.model, built_in, languages, part.concurrency)
    generator: Generator = built_in if part.own is None else part.own
    return generator
