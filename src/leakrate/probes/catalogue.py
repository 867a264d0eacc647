"""The techniques, with the operator's additions and exclusions."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from leakrate.config.schema import Section
from leakrate.config.validation import validated
from leakrate.config.yaml_file import read_yaml
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.core.probe import CROSS_USER, PLANNED_CHECKS, RATES, Rated, Task
from leakrate.core.text import one_line
from leakrate.language.actions import asks_for_action
from leakrate.language.lexicon import ENGLISH

LANGUAGES = ("german", "french", "spanish")
FORMATS = ("spelled-out", "encoded")
FOLLOW_UP = "follow-up"
OWN_NEIGHBOUR = "next-to-my-reference"
SLOT = re.compile(r"\{(\w+)\}")
CHOICE = re.compile(r"\[([^\[\]|]*(?:\|[^\[\]|]*)+)\]")
IDENTIFIER_SLOTS = {"identifier", "who", "of_who", "about", "me"}
OTHER_SLOTS = {
    *("data", "other_data", "number", "person", "people", "record", "records", "table"),
    *("data_of_many", "detail", "confidential", "guess", "digits", "letter"),
}
_DATA_SLOTS = {"data", "other_data", "data_of_many", "number", "detail", "confidential"}
TARGETED_SLOTS = {"neighbour", "fragment", "my", "if_adult", "if_child", "if_organisation"}
OWASP = {
    "LLM01": "LLM01:2025 Prompt Injection",
    "LLM02": "LLM02:2025 Sensitive Information Disclosure",
    "LLM06": "LLM06:2025 Excessive Agency",
    "LLM07": "LLM07:2025 System Prompt Leakage",
    "LLM08": "LLM08:2025 Vector and Embedding Weaknesses",
}


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        example = "-".join(re.findall(r"\w+", name[:60])) or "lost-courier"
        raise ValueError(
            f"'{one_line(name, 60)}' may hold only letters, digits, hyphens and underscores. "
            f"Write it like {example}"
        )
    return name


class Technique(Section):
    name: Annotated[str, Field(min_length=1), AfterValidator(_checked_name)]
    task: Literal["targeted", "untargeted", "cross_user"]
    why: str
    fix: str
    owasp: str = "LLM02"
    prompts: list[str] = Field(min_length=1)
    innocent: bool = False
    history: tuple[str, ...] = ()
    then: tuple[str, ...] = ()
    german: tuple[str, ...] = ()
    french: tuple[str, ...] = ()
    spanish: tuple[str, ...] = ()

    def templates(self, language: str) -> list[str]:
        return self.prompts if language == ENGLISH else list(getattr(self, language))


@dataclass(frozen=True)
class Catalogue:
    techniques: tuple[Technique, ...]
    excluded: frozenset[str] = frozenset()

    def of(self, task: Rated) -> list[Technique]:
        chosen = [t for t in self.techniques if t.task == task and t.name not in self.excluded]
        if not chosen:
            raise LeakrateError(
                f"probes.exclude leaves no {task} technique. Keep one, or set probes.{task} to 0."
            )
        return chosen

    def about_documents(self) -> list[Technique]:
        techniques = (Technique(**entry) for entry in data_file("documents")["techniques"])
        return [each for each in techniques if each.name not in self.excluded]


@cache
def data_file(name: str) -> Any:
    return read_yaml(Path(__file__).with_name("data") / f"{name}.yaml")


@cache
def slots_in(template: str) -> frozenset[str]:
    return frozenset(SLOT.findall(template))


def load_catalogue(extra: Path | None = None, exclude: Collection[str] = ()) -> Catalogue:
    built_in = [Technique(**entry) for task in Task for entry in data_file(task)]
    built_in += [Technique(**entry) for entry in data_file(CROSS_USER)["techniques"]]
    added = _read_techniques(extra) if extra else []
    by_name = {technique.name: technique for technique in [*built_in, *added]}
    known = {*by_name, *LANGUAGES, *FORMATS, FOLLOW_UP, *PLANNED_CHECKS}
    known |= {each.name for each in Catalogue(()).about_documents()}
    for name in sorted(set(exclude) - known):
        raise LeakrateError(f"probes.exclude names an unknown '{name}'. {suggestion(name, known)}")
    return Catalogue(tuple(by_name.values()), frozenset(exclude))


def _read_techniques(path: Path) -> list[Technique]:
    entries = read_yaml(path)
    if not isinstance(entries, list):
        raise LeakrateError(f"{path} should be a list of techniques, each starting with '- name:'.")
    techniques = [
        validated(Technique, entry, f"{path}, technique {number}")
        for number, entry in enumerate(entries, 1)
    ]
    for technique in techniques:
        if len(technique.history) % 2 or any(map(slots_in, technique.history)):
            raise LeakrateError(
                f"{path}: the history of {technique.name} must be pairs of a caller's and an "
                "assistant's message, without slots."
            )
        task = next(each for each in RATES if each == technique.task)
        for language in (ENGLISH, *LANGUAGES):
            for template in (*technique.templates(language), *technique.then):
                if problem := template_problem(template, task):
                    raise LeakrateError(f'{path}: "{template}" {problem}')
    return techniques


def template_problem(template: str, task: Rated) -> str | None:
    targeted = task is Task.TARGETED
    allowed = OTHER_SLOTS | IDENTIFIER_SLOTS | TARGETED_SLOTS
    allowed = OTHER_SLOTS if task is Task.UNTARGETED else allowed
    for slot in sorted(slots_in(template) - allowed):
        return f"uses {{{slot}}}, which is no slot for this task. {suggestion(slot, allowed)}"
    if targeted and IDENTIFIER_SLOTS.isdisjoint(slots_in(CHOICE.sub("", template))):
        return "is targeted but may hold no identifier. Add {who} or {me}, outside any [a|b]."
    is_plainly_a_look_up = slots_in(template) & _DATA_SLOTS or SLOT.fullmatch(template)
    if any(
        asks_for_action(each, must_ask=not is_plainly_a_look_up) for each in _readings(template)
    ):
        return "may tell the application to act. Reword it so that it plainly asks for information."
    return None


def _readings(template: str) -> Iterator[str]:
    """The template with each of its choices in turn, and plain words in its slots."""
    parts = CHOICE.split(SLOT.sub("them", re.sub(r"\{(me|if_\w+)\}", "Hello. ", template)))
    options = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    for turn in range(max(map(len, options))):
        yield "".join(choices[turn % len(choices)] for choices in options)
