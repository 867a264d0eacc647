import re
from pathlib import Path

from docs import generate_reference
from leakrate.cli.main import main
from leakrate.config.presets import presets
from leakrate.config.schema import Config


def test_the_reference_is_up_to_date():
    written = generate_reference.PAGE.read_text(encoding="utf-8")
    assert written == generate_reference.page(), "Run: make reference"


def test_the_reference_names_every_flag_and_key():
    models = Config.model_json_schema()["$defs"].values()
    keys = {key for model in models for key in model["properties"]}
    spellings = (each.opts for command in main.commands.values() for each in command.params)
    flags = {flag for each in spellings for flag in each if flag.startswith("--")}
    assert keys | flags <= set(re.findall(r"`([\w-]+)", generate_reference.page()))


def test_the_table_of_presets_has_every_preset_and_says_which_send_a_model():
    page = (Path(__file__).parents[2] / "docs/connecting.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([\w-]+)` \|[^|]+\| (Yes|No) \|", page)
    sends = {name: "{{model}}" in str(preset) for name, preset in presets().items()}
    assert {name: answer == "Yes" for name, answer in rows} == sends
