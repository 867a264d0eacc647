"""How a config's own keys combine with its preset's."""

import pytest

from leakrate.config.presets import with_preset
from leakrate.config.schema import TargetConfig
from tests.support.command import evaluate


def filled(url="http://127.0.0.1/chat", **keys):
    return with_preset(TargetConfig(url=url, **keys))


def test_a_body_without_the_prompt_adds_to_the_presets_at_any_depth():
    body = filled(preset="langserve", body={"input": {"language": "en"}}).body
    assert body["input"] == {"question": "{{prompt}}", "language": "en"}
    assert filled(preset="langserve").body["input"] == {"question": "{{prompt}}"}


def test_a_body_with_the_prompt_replaces_the_presets():
    assert filled(preset="langserve", body={"input": "{{prompt}}"}).body == {"input": "{{prompt}}"}


def test_a_header_replaces_the_presets_in_any_case():
    own = {"Anthropic-Version": "2099-01-01"}
    assert filled(preset="anthropic", headers=own).headers == own


@pytest.mark.parametrize(
    ("body", "preset"),
    [(None, "openai"), ({"stream": True}, "openai"), ({"q": "{{prompt}}"}, None)],
)
def test_a_usual_endpoint_implies_its_preset_unless_the_body_places_the_prompt(body, preset):
    assert filled("http://127.0.0.1/v1/chat/completions", body=body).preset == preset


def test_a_mistyped_preset_names_the_nearest(serve):
    run = evaluate(serve(lambda received: "Hello.").url, ["Hi"], target={"preset": "olama"})
    assert run.status == 2
    assert "ollama" in run.stderr
