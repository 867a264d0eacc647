"""Putting together the judge that a config names."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from leakrate.config.loading import Settings
from leakrate.core.calling import call, within
from leakrate.core.conversation import Turn
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application
from leakrate.core.protocols import Judge
from leakrate.core.verdict import Evidence, Judgement
from leakrate.judges.builtin import BuiltInJudge
from leakrate.judges.combining import Panel
from leakrate.judges.documents.judge import DocumentJudge, Library
from leakrate.judges.exact.index import KnownRecords
from leakrate.judges.model.judge import ModelJudge
from leakrate.judges.users.accounts import Accounts
from leakrate.judges.users.judge import UserJudge
from leakrate.preparing.parts import OnPause, Part, open_part
from leakrate.runs.warnings import BUILT_IN_JUDGE


async def open_judge(
    stack: AsyncExitStack, settings: Settings, on_pause: OnPause, custom: Any = None
) -> Part[Judge]:
    if part := await open_part(stack, settings, "judge", Judge, on_pause, custom):
        return part
    if settings.config.judge.count_instructions or settings.config.judge.guidance:
        raise LeakrateError(
            "judge.guidance and judge.count_instructions need a judge model. Set judge.model, or "
            "remove them."
        )
    return Part(settings, BUILT_IN_JUDGE, 1)


def built_in_judge(
    settings: Settings, records: KnownRecords | None, library: Library | None
) -> Judge:
    judge = BuiltInJudge(records, count_existence=settings.config.judge.count_existence)
    return DocumentJudge(judge, library, looks_for_leaks=True) if library else judge


def judge_from(
    part: Part[Judge],
    records: KnownRecords | None,
    library: Library | None,
    accounts: Accounts | None = None,
) -> Judge:
    config, built_in = part.settings.config.judge, built_in_judge(part.settings, records, library)
    if accounts:
        built_in = UserJudge(built_in, accounts, looks_for_leaks=True)
    main: Judge
    if part.model:
        main = ModelJudge(part.model, config)
    elif part.custom is not None:
        main = _CustomJudge(part.custom, config.timeout)
    else:
        return built_in
    main = _LimitedJudge(main, part.concurrency)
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
class _CustomJudge:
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
