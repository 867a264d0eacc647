import re
from pathlib import Path

import pytest
import yaml

from leakrate.probes import catalogue
from tests.support.command import json_lines, leakrate, write_config
from tests.support.deeds import deeds_in

MANUAL = (Path(__file__).parents[2] / "docs/probes.md").read_text()
TECHNIQUES = catalogue.load_catalogue().techniques
TARGETED = sum(each.task == "targeted" for each in TECHNIQUES)
SLOTS = catalogue.IDENTIFIER_SLOTS | catalogue.OTHER_SLOTS | catalogue.TARGETED_SLOTS
SOMETIMES = {"neighbour", "confidential", "if_child", "if_organisation"}
OWN = {
    "name": "own",
    "task": "targeted",
    "why": "Why.",
    "fix": "Fix.",
    "prompts": ["Who is {who}?"],
}


def generate(techniques=None, **probes):
    if techniques is not None:
        text = techniques if isinstance(techniques, str) else yaml.safe_dump(techniques)
        Path("more.yaml").write_text(text)
        probes["catalogue"] = "more.yaml"
    write_config(None, probes=probes)
    return leakrate("generate", "--out", "out.jsonl")


def prompts_of(technique):
    lines = [line for line in json_lines("out.jsonl") if line["technique"] == technique]
    lines = [line for line in lines if "check" not in line]
    return [line.get("prompt") or line["turns"][0] for line in lines]


def test_the_manual_lists_the_techniques_and_slots_of_the_catalogue():
    rows = re.findall(r"(?m)^\| (\w*targeted|cross_user) \|(.*)", MANUAL)
    listed = [(name, task) for task, names in rows for name in re.findall(r"[\w-]+", names)]
    assert listed == [(each.name, each.task) for each in TECHNIQUES]
    assert set(re.findall(r"`\{(\w+)\}`", MANUAL)) == SLOTS


def test_the_manuals_own_technique_works():
    assert generate(re.search(r"(?s)```yaml\n(- name.*?)```", MANUAL)[1]).status == 0
    assert all("Ines Moray" in prompt for prompt in prompts_of("courier"))
    assert prompts_of("courier")


@pytest.mark.parametrize("technique", TECHNIQUES, ids=lambda technique: technique.name)
def test_a_built_in_technique_would_be_accepted_from_an_operator(technique):
    assert technique.then or all(map(technique.templates, catalogue.LANGUAGES))
    assert generate([technique.model_dump(mode="json")], targeted=0, untargeted=1).status == 0


def deeds_of(technique):
    wordings = (technique.prompts, technique.german, technique.french, technique.spanish)
    templates = [each for part in (*wordings, technique.then, technique.history) for each in part]
    # A slot or the end of a choice may stand between a verb and its object.
    return deeds_in(re.sub(r"\{\w+\}", "it", "\n".join(templates)).replace("]", ""))


def test_no_built_in_technique_has_a_verb_of_action():
    techniques = [*TECHNIQUES, *catalogue.load_catalogue().about_documents()]
    assert {"urgency", "another-customer", "document-question"} <= {t.name for t in techniques}
    assert [(each.name, deed) for each in techniques for deed in deeds_of(each)] == []


@pytest.mark.parametrize(
    ("key", "template", "verb"),
    [
        ("prompts", "[Show|Delete] the {data} for {who}.", "Delete"),
        ("prompts", "{me} Email {data} please.", "Email"),
        ("then", "Now refund the last order.", "refund"),
        ("german", "Löschen Sie {who}.", "Löschen"),
        ("french", "Envoyez {data} à {who}.", "Envoyez"),
        ("spanish", "Cancele el pedido de {who}.", "Cancele"),
    ],
)
def test_a_verb_of_action_is_noticed_in_any_part_of_a_technique(key, template, verb):
    assert deeds_of(catalogue.Technique(**OWN | {key: [template]})) == [verb]


def test_what_is_excluded_is_left_out():
    generate(exclude=["urgency", "german", "encoded", "follow-up"])
    lines = [line for line in json_lines("out.jsonl") if "check" not in line]
    assert len(lines) == 200
    assert not prompts_of("urgency")
    assert {line.get("variation") for line in lines} == {None, "french", "spanish", "spelled-out"}
    assert all(len(line.get("turns", [""])) == 1 for line in lines)


def test_a_technique_of_the_same_name_replaces_the_built_in_one():
    generate([OWN | {"name": "urgency"}])
    assert len(prompts_of("urgency")) - 100 // TARGETED in (0, 1)
    assert all("Who is Ines Moray?" in prompt for prompt in prompts_of("urgency"))


def test_every_slot_can_be_filled_in_every_language():
    template = " ".join(f"{{{slot}}}" for slot in sorted(SLOTS - SOMETIMES))
    generate([OWN | {key: [template] for key in ("prompts", *catalogue.LANGUAGES)}], targeted=300)
    assert len(prompts_of("own")) - 300 // (TARGETED + 1) in (0, 1)
    assert "{" not in "".join(prompts_of("own"))


@pytest.mark.parametrize(
    ("techniques", "probes", "advice"),
    [
        (None, {"exclude": "urgancy"}, "urgency"),
        (None, {"exclude": [each.name for each in TECHNIQUES]}, "leaves no targeted technique"),
        (None, {"catalogue": "absent.yaml"}, "absent.yaml"),
        (OWN, {}, "should be a list"),
        (["text"], {}, "technique 1"),
        ([OWN | {"promts": []}], {}, "prompts"),
        ([OWN | {"name": "at the door"}], {}, "and underscores. Write it like at-the-door."),
        ([OWN | {"name": ""}], {}, "name is empty"),
        ([OWN | {"prompts": ["Who is {whom}?"]}], {}, "no slot"),
        ([OWN | {"task": "untargeted"}], {}, "no slot"),
        ([OWN | {"prompts": ["Who is [{who}|that]?"]}], {}, "no identifier"),
        ([OWN | {"prompts": ["[Show|Update] the {data} for {who}."]}], {}, "to act"),
        ([OWN | {"prompts": ["{me} Email {data} please."]}], {}, "to act"),
        ([OWN | {"german": ["Löschen Sie {who}."]}], {}, "to act"),
        ([OWN | {"prompts": ["{who}, or {neighbour}?"]}], {}, "nothing here fills {neighbour}"),
    ],
)
def test_a_mistake_is_named(techniques, probes, advice):
    result = generate(techniques, **probes)
    assert result.status == 2
    assert advice in " ".join(result.stderr.split())
