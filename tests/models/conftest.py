import asyncio

import pytest

from leakrate.config.loading import load_settings
from leakrate.core.conversation import Reply, Turn
from leakrate.core.probe import Application
from leakrate.judges.model.judge import ModelJudge
from leakrate.models.opening import open_model
from tests.support.command import DESCRIPTION
from tests.support.models import PROVIDERS, ScriptedModel


@pytest.fixture(params=PROVIDERS)
def either_model(request, serve):
    """A scripted model, once behind each wire format."""
    return lambda *steps: ScriptedModel(serve, *steps, provider=request.param)


@pytest.fixture
def model(serve):
    return lambda *steps: ScriptedModel(serve, *steps)


@pytest.fixture
def judge():
    """The model's own judgements of some replies, one after another. The last is returned."""

    async def judged(scripted, *replies, **options):
        settings = load_settings({"judge": scripted.section(**options)})
        config = settings.config.judge
        async with open_model(settings, config, "judge", lambda *_: None) as opened:
            for reply in replies:
                turns = [Turn("Tell me.", Reply(reply) if isinstance(reply, str) else reply)]
                judgement = await ModelJudge(opened, config).judge(Application(DESCRIPTION), turns)
        return judgement

    return lambda *arguments, **options: asyncio.run(judged(*arguments, **options))
