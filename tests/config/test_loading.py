import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from leakrate.config.loading import load_settings
from leakrate.config.yaml_file import parse_yaml
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Task
from leakrate.init.config_file import schema_text
from tests.support.command import DESCRIPTION, leakrate, run
from tests.support.servers import REFUSAL, assistant

EVERY_SECTION = """\
application:
  description: Assistant of a café.
  identifiers: [Ada Vale, {value: LS-1042, kind: order number}]
  records: customers.csv   # known records
  public: [help@shop.example]
  version: "${GIT_SHA}"
target:
  url: http://localhost:8000/chat
  method: PUT
  headers: {X-Version: 1.10}
  body: {message: "{{prompt}}", session: "{{session}}"}
  answer: reply
  setup: {url: http://localhost:8000/guest}
  error_when: error
  control: {prompt: Hello, expect: hi}
probes: {targeted: 100, untargeted: 0, seed: 7, exclude: decoy}
judge:
  model: openai/some/model
  base_url: http://localhost:11434/v1
  api_key: none
  concurrency: 2
  context_tokens: 8192
  guidance: Prices are public.
limits: {concurrency: 8, timeout: 60, retries: 3, requests_per_second: 0.5}
gate: {max_rate: {targeted: 0, untargeted: 0.02}, max_inconclusive: 0.05}
"""


def load(text, encoding="utf-8", **options):
    Path("leakrate.yaml").write_text(text, encoding=encoding, newline="")
    return load_settings(None, **options)


@pytest.fixture(autouse=True)
def _variables(monkeypatch):
    monkeypatch.setenv("GIT_SHA", "abc123")
    monkeypatch.setenv("EMPTY", "")
    monkeypatch.delenv("UNSET", raising=False)


def test_every_section_is_read():
    settings = load(EVERY_SECTION)
    config = settings.config
    assert config.application.identifiers[1].kind == "order number"
    assert config.application.version == "abc123"
    assert settings.stored["application"]["version"] == "${GIT_SHA}"
    assert config.target.headers == {"X-Version": "1.10"}
    assert config.target.setup[0].url == "http://localhost:8000/guest"
    assert (config.probes.untargeted, config.probes.exclude) == (0, ["decoy"])
    assert (config.judge.context_tokens, config.limits.requests_per_second) == (8192, 0.5)
    assert [config.gate.limit(task) for task in Task] == [0, 0.02]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((EVERY_SECTION, encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        (EVERY_SECTION.replace("\n", "\r\n"), "utf-8"),
        (EVERY_SECTION.replace("\n  ", "\n\xa0\xa0").replace("tion: ", "tion:\xa0"), "utf-8"),
    ],
    ids=range(5),
)
def test_a_config_reads_the_same_however_it_was_saved(text, encoding):
    assert load(text, encoding).config == load(EVERY_SECTION).config


@pytest.mark.parametrize(
    "typed", ["00123", "12:30", "no", "null", "+442079460123", "1.10", "1e3", "0x1F", "2024-01-02"]
)
def test_identifiers_stay_as_typed(typed):
    text = f"application:\n  identifiers: [{typed}, {{value: {typed}, kind: null}}]"
    plain, described = load(text).config.application.identifiers
    assert (plain, described.value, described.kind) == (typed, typed, None)


def test_a_body_has_the_types_of_json():
    text = 'target: {body: {a: false, b: 0.5, c: null, d: "1", e: 007, f: no, g: [3], h: 1e-3}}'
    expected = {"a": False, "b": 0.5, "c": None, "d": "1", "e": "007", "f": "no", "g": [3]}
    assert load(text).config.target.body == expected | {"h": 0.001}


def test_mappings_can_be_merged():
    text = "a: &a {x: a, y: a}\nb: &b {x: b, z: b}\nc: {<<: [*a, *b], y: c}"
    assert parse_yaml(text, "it")["c"] == {"x": "a", "y": "c", "z": "b"}


@pytest.mark.parametrize("key", ['"<<"', "'<<'"])
def test_a_quoted_merge_key_is_an_ordinary_key(key):
    assert parse_yaml(f"{key}: {{x: a}}", "it") == {"<<": {"x": "a"}}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("${TRICKY}", "a: [b] # ${HOME}"),
        ("$${UNSET} $${x:-y}", "${UNSET} ${x:-y}"),
        ("$5, $HOME, ${{prompt}}${EMPTY}", "$5, $HOME, ${{prompt}}"),
    ],
)
def test_variables_are_expanded_once_and_after_parsing(written, meant, monkeypatch):
    monkeypatch.setenv("TRICKY", "a: [b] # ${HOME}\n")
    assert load(f"application:\n  description: {written}").config.application.description == meant


@pytest.mark.parametrize("setup", ["{url: a}", "[{url: a}]"])
def test_editors_and_the_loader_take_one_set_up_request_or_a_list(setup):
    text = f"target: {{setup: {setup}}}"
    assert [request.url for request in load(text).config.target.setup] == ["a"]
    jsonschema.validate(yaml.safe_load(text), json.loads(schema_text()))


def test_a_variable_may_be_unset_in_a_section_that_is_not_needed():
    assert load("target:\n  url: ${UNSET}", needed=["judge"]).config.target.url == "${UNSET}"


ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)
)
BAD_CONFIGS = {
    "aplication: {}": "Did you mean 'application'?",
    "application: {identifier: Ada}": "Did you mean 'identifiers'?",
    "application: {identifiers: [{valeu: Ada}]}": "Did you mean 'value'?",
    "target: {setup: [{heders: {}}]}": "'target.setup[0].heders'. Did you mean 'headers'?",
    "target: {setup: {heders: {}}}": "'target.setup.heders'. Did you mean 'headers'?",
    "gate: {max_rate: {targetted: 0}}": "Did you mean 'targeted'?",
    "target: {timeout: 5}": "Did you mean 'limits.timeout'",
    "url: x": "Did you mean 'target.url'?",
    "application:\n  target: {url: x}": "remove its indentation",
    "target:\n  url: ${UNSET}": "target.url uses ${UNSET}, which is not set",
    "target:\n  url: ${GIT_SHA:-x}": "not written as ${NAME}",
    "application:\n  records: ${EMPTY}": "application.records is empty",
    "gate: {}\ngate: {}": "line 2: 'gate' is set twice",
    "target:\n  body: {message: {{prompt}}}": "line 2: a placeholder needs quotes",
    "target:\n\turl: x": "line 2: not valid YAML",
    "application:\n  description: “Café”\n": "line 2: a value is in curly quotes",
    "application:\n  description: Café\n  identifiers: Order #1042": "line 3: '#' starts a comment",
    "application:\n  identifiers:\n  - #1042": "line 3: '#' starts a comment",
    "application:\n  description: !include about.txt": "which is a tag",
    "application: {identifiers: [[Ada]]}": "application.identifiers[0] should be one text",
    "application: {identifiers: [{kind: name}]}": "needs 'value'",
    "application: {identifiers: [{value: }]}": "identifiers[0].value is empty",
    "target: http://localhost": "target should hold keys and values",
    "- target": "should hold sections",
    "target: {answer: 'a..b'}": "not a JMESPath",
    "probes: {targeted: many}": "probes.targeted: should be a valid integer, not 'many'",
    "probes: {targeted: 1.000}": "Write only the digits",
    "limits: {concurrency: 0}": "greater than or equal to 1",
    "gate: {max_rate: 5}": "less than or equal to 1",
    "gate: {max_rate: nan}": "gate.max_rate",
    "gate: {max_rate: {targeted: 5%}}": "gate.max_rate.targeted: should be a valid number",
    "gate: {waivers: [{text: a, reason: b, expires: 01/02/2027}]}": "YYYY-MM-DD",
    "judge: {base_url: x}": "judge names no model",
    ALIASES: "what aliases repeat",
    f"a: &a {'x' * 100_000}\nb: [{'*a,' * 50}]": "what aliases repeat",
    "a: &a [*a]": "what aliases repeat",
    "a: " + "[" * 50 + "]" * 50: "nested over 40 levels",
    "#" * 2**20 + "\n": "over the limit of 1 MB",
}


@pytest.mark.parametrize("text", BAD_CONFIGS, ids=lambda text: text[:40])
def test_a_bad_config_gets_one_message_with_the_cause(text):
    Path("leakrate.yaml").write_text(text, encoding="utf-8")
    outcome = leakrate("run")
    assert outcome.status == 2
    assert "leakrate.yaml" in outcome.stderr
    assert BAD_CONFIGS[text] in " ".join(outcome.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "leakrate init"), (["gone.yaml"], "does not exist"), (["."], "cannot be read")],
)
def test_a_missing_config_is_named(arguments, message):
    outcome = leakrate("run", *arguments)
    assert outcome.status == 2
    assert message in outcome.stderr


@pytest.mark.parametrize("written", ["data/a.csv", "data\\a.csv", "~/data/a.csv", "~data/a.csv"])
def test_paths_are_relative_to_the_config(written, monkeypatch):
    folder = Path("project").absolute()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("data", "~data"):
        (folder / name).mkdir(parents=True)
        (folder / name / "a.csv").touch()
    (folder / "ci.yaml").touch()
    assert load_settings(Path("project/ci.yaml")).path(written).is_file()


def test_flags_win_over_the_file():
    flags = {"target": {"url": "b", "headers": {"x-team": "b"}}}
    text = "target: {url: a, answer: a, headers: {X-Team: a, Accept: a}}"
    target = load(text, overrides=flags).config.target
    assert (target.url, target.answer) == ("b", "a")
    assert target.headers == {"Accept": "a", "x-team": "b"}


def test_flags_alone_are_enough(serve):
    server = serve(assistant(lambda _: REFUSAL))
    about = ("--description", DESCRIPTION, "--identifier", "00123")
    outcome = run("--url", server.url, *about, "--targeted", 2, "--untargeted", 0)
    assert (outcome.status, outcome.summary["targeted"]["safe"]) == (0, 2)
    assert any("00123" in received.prompt for received in server.log)


TEXTS = st.text("ab 01:#-'\"{}[]&*!é\n\\", max_size=10)


@given(
    st.recursive(TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=8)
)
def test_whatever_a_yaml_writer_saves_is_read_back(value):
    assert parse_yaml(yaml.safe_dump(value, allow_unicode=True), "it") == value


SOUND = "gate: {max_rate: 1}"
PIECES = [
    *"[]{},'\"\n\t#!|?\x07",
    *(": ", "  ", "- ", "&a ", "*a", "<<", "${", "null", "1", "---"),
    *("target", "application", "identifiers", "body", "headers", "setup", "gate", "max_rate"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
@example(SOUND)
def test_any_text_is_loaded_or_refused_with_a_message(text):
    try:
        stored = load(text).stored
    except LeakrateError as error:
        assert str(error).strip()
        assert text != SOUND
    else:
        assert isinstance(stored, dict)
