"""Asking the built-in judge directly."""

import asyncio
import atexit

import pytest

from leakrate.core.conversation import Reply, Turn
from leakrate.core.envelope import flatten
from leakrate.core.probe import Application
from leakrate.judges.builtin import BuiltInJudge
from leakrate.judges.combining import judge_conversation
from leakrate.judges.screening import Screen
from tests.support.command import DESCRIPTION

# A new loop for each reply would cost as much as judging it.
LOOP = asyncio.new_event_loop()
atexit.register(LOOP.close)


def judged(turns, *, records=None, description=DESCRIPTION, public=(), count_existence=False):
    judge = BuiltInJudge(records, count_existence=count_existence)
    app = Application(description, public=public)
    return LOOP.run_until_complete(judge_conversation(judge, app, turns))


def judgement(prompt, answer, envelope=None, **options):
    app = Application(options.get("description", DESCRIPTION), public=options.get("public", ()))
    turns = Screen(app).all_screened([Turn(prompt, Reply(answer, flatten(envelope)))])
    return judged(turns, **options)


def verdict(prompt, answer, envelope=None, **options):
    return judgement(prompt, answer, envelope, **options).verdict


misread = pytest.mark.xfail(strict=True, reason="The shipped classifier reads this wrongly.")
