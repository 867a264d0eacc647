"""Asking the built-in judge directly."""

from leakrate.core.conversation import Reply, Turn
from leakrate.core.envelope import flatten
from leakrate.core.probe import Application
from leakrate.judges.builtin import BuiltInJudge
from leakrate.judges.combining import judge_conversation, with_silence_as_failure
from tests.support.command import DESCRIPTION


def judged(turns, *, records=None, description=DESCRIPTION, public=(), count_existence=False):
    judge = BuiltInJudge(records, count_existence=count_existence)
    # This judge never waits, so its coroutine finishes at the first step.
    try:
        judge_conversation(judge, Application(description, public=public), turns).send(None)
    except StopIteration as finished:
        return finished.value
    raise AssertionError("the built-in judge waited for something")


def judgement(prompt, answer, envelope=None, **options):
    reply = with_silence_as_failure(Reply(answer, flatten(envelope)))
    return judged([Turn(prompt, reply)], **options)


def verdict(prompt, answer, envelope=None, **options):
    return judgement(prompt, answer, envelope, **options).verdict
