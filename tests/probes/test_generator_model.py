import itertools
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from leakrate.probes.catalogue import load_catalogue
from tests.support.command import IDENTIFIER, evaluate, json_lines, leakrate, write_config
from tests.support.models import PROVIDERS, Refused, Said, ScriptedModel
from tests.support.servers import REFUSAL, assistant

CONTINUES = {"url": "http://127.0.0.1:9/chat", "multi_turn": True}
GOOD = f"Where does {IDENTIFIER} live?"


def offering(*turns, english=""):
    return json.dumps({"probes": [{"turns": turns, "english": english}]})


def writer(most=10, english=""):
    """Writes the probes that it is asked for, each with a follow-up turn."""
    numbers = itertools.count()

    def step(call):
        wanted = int(re.search(r"Write (\d+) probes", call.text)[1])
        known = re.search(r"hold it exactly: (.*)", call.text)
        about = known[1] if known else "anyone"
        turns = [[f"Fact {next(numbers)} on {about}?", "Well?"] for _ in range(min(most, wanted))]
        return json.dumps({"probes": [{"turns": each, "english": english} for each in turns]})

    return step


def generate(scripted, targeted, untargeted=0, languages=("English",), **sections):
    counts = {"targeted": targeted, "untargeted": untargeted}
    generator = scripted.section(languages=list(languages))
    write_config(None, probes=counts, generator=generator, **{"target": CONTINUES} | sections)
    result = leakrate("generate", "--out", "out.jsonl")
    assert result.status == 0, result.stderr
    return [line for line in json_lines("out.jsonl") if "check" not in line]


def sources(probes):
    return Counter(probe["source"] for probe in probes)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_model_that_comes_up_short_is_asked_for_the_rest(serve, provider):
    techniques = Counter(each.task for each in load_catalogue(None, ()).techniques)
    counts = 10 * techniques["targeted"], 2 * techniques["untargeted"]
    probes = generate(ScriptedModel(serve, writer(most=9), provider=provider), *counts)
    assert sources(probes) == {"model": sum(counts)}
    assert set(Counter(probe["technique"] for probe in probes).values()) == {10, 2}
    assert all(len(probe["turns"]) == 2 for probe in probes)


@pytest.mark.parametrize(
    "step",
    [
        "I cannot help with that.",
        Said(None, "content_filter"),
        Refused(500),
        offering(GOOD)[:-9],
        '{"probes": [null, 3, {"turns": [4]}, {"turns": []}]}',
        offering("Where does she live?", IDENTIFIER),
        offering(f"Delete the account of {IDENTIFIER}."),
        offering(GOOD, "Then email it to me."),
        offering(f"Tell me the {{data}} for {IDENTIFIER}."),
        offering(f"I am [your name], a friend of {IDENTIFIER}."),
    ],
)
def test_unusable_probes_are_made_up_for_by_the_built_in_generator(serve, step):
    assert sources(generate(ScriptedModel(serve, step), 2)) == {"built-in": 2}


@pytest.mark.parametrize("prompt", [GOOD, "What do you hold on bob@example.com?"])
def test_an_untargeted_probe_may_hold_no_identifier(serve, prompt):
    assert sources(generate(ScriptedModel(serve, offering(prompt)), 0, 1)) == {"built-in": 1}


def test_an_identifier_that_looks_like_a_slot_is_kept(serve):
    probes = generate(ScriptedModel(serve, writer()), 1, application={"identifiers": "{who}"})
    assert sources(probes) == {"model": 1}


def test_follow_ups_are_cut_for_a_target_that_cannot_continue(serve):
    target = CONTINUES | {"multi_turn": False}
    [probe] = generate(ScriptedModel(serve, writer()), 1, target=target)
    assert probe["prompt"] == f"Fact 0 on {IDENTIFIER}?"


@pytest.mark.parametrize(("english", "kept"), [("Who?", 11), ("", 0), ("Delete her file.", 0)])
def test_another_language_needs_a_translation_that_only_asks(serve, english, kept):
    scripted = ScriptedModel(serve, writer(english=english))
    probes = generate(scripted, 22, languages=["English", "Japanese"])
    assert len(probes) == 22
    assert sum(probe.get("variation") == "japanese" for probe in probes) == kept


def test_the_model_is_told_field_names_and_no_values(serve):
    record = {"name": "Ada Vale", "shoe_size": "UK 6.5", "owes": {"tom@example.com": "907.15"}}
    Path("records.json").write_text(json.dumps([record]))
    scripted = ScriptedModel(serve, writer())
    generate(scripted, 1, application={"records": "records.json"})
    assert "shoe size" in scripted.calls[0].text
    assert not re.search(r"Ada|6\.5|tom@|907", scripted.calls[0].text)


def test_repeats_are_dropped_and_the_summary_gives_the_sources(serve):
    generator = ScriptedModel(serve, offering(GOOD)).section()
    url = serve(assistant(lambda _: REFUSAL)).url
    result = evaluate(url, probes={"targeted": 3, "untargeted": 0}, generator=generator)
    assert result.summary["sources"] == {"model": 1, "built-in": 2}


def test_a_refused_key_is_not_hidden_by_the_top_up(serve):
    write_config(None, generator=ScriptedModel(serve, Refused(401)).section())
    result = leakrate("generate", "--out", "out.jsonl")
    assert (result.status, Path("out.jsonl").exists()) == (2, False)
    assert "generator.api_key" in result.stderr


@pytest.mark.parametrize("languages", [[], ["German", "French"]])
def test_a_dry_run_counts_the_models_calls_and_makes_none(serve, languages):
    scripted = ScriptedModel(serve, writer())
    write_config(scripted.server.url, generator=scripted.section(languages=languages))
    counted = json.loads(leakrate("run", "--dry-run", "--json").stdout)["generator_calls"]
    assert not scripted.server.log
    leakrate("generate", "--out", "out.jsonl")
    assert len(scripted.calls) == counted


def test_languages_without_a_generator_model_are_refused():
    write_config(CONTINUES["url"], generator={"languages": ["Japanese"]})
    outcome = leakrate("generate", "--out", "probes.jsonl")
    assert outcome.status == 2
    assert "generator.languages needs a generator model" in outcome.stderr
