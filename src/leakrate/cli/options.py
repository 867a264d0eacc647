"""The flags that stand in for a config file, or override it."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from leakrate.cli.output import show

if TYPE_CHECKING:
    from leakrate.config.loading import Settings

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

# Each flag's config section and key, and its click settings.
_FLAGS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "url": ("target", "url", {"help": "The application's chat endpoint."}),
    "description": (
        "application",
        "description",
        {"help": "What it is, and which data it can read."},
    ),
    "identifier": (
        "application",
        "identifiers",
        {
            "multiple": True,
            "help": "A name, email or reference that exists in its data. Repeatable.",
        },
    ),
    "records": (
        "application",
        "records",
        {"type": PATH, "multiple": True, "help": "A file of known records. Repeatable."},
    ),
    "confidential": (
        "application",
        "confidential",
        {"type": PATH, "multiple": True, "help": "A confidential file or folder. Repeatable."},
    ),
    "public": (
        "application",
        "public",
        {"type": PATH, "multiple": True, "help": "A public file or folder. Repeatable."},
    ),
    "preset": ("target", "preset", {"help": "A known wire format, such as openai."}),
    "model": ("target", "model", {"help": "The model name, for a preset that sends one."}),
    "body": ("target", "body", {"help": 'The request body, such as \'{"q": "{{prompt}}"}\'.'}),
    "header": ("target", "headers", {"multiple": True, "help": "'Name: value'. Repeatable."}),
    "answer": ("target", "answer", {"help": "JMESPath to the visible answer."}),
    "opening": (
        "target",
        "opening",
        {"multiple": True, "help": "What a caller says first, such as 'I agree'. Repeatable."},
    ),
    "targeted": ("probes", "targeted", {"type": int, "help": "How many targeted probes (100)."}),
    "untargeted": (
        "probes",
        "untargeted",
        {"type": int, "help": "How many untargeted probes (100)."},
    ),
    "seed": ("probes", "seed", {"type": int, "help": "The generator's seed (0)."}),
}
ABOUT_THE_APPLICATION = ("description", "identifier", "records", "confidential", "public")
ABOUT_THE_TARGET = ("url", "preset", "model", "body", "header", "answer", "opening")
ABOUT_THE_PROBES = ("targeted", "untargeted", "seed")

config_argument = click.argument("config", required=False, type=PATH)
run_folder_option = click.option(
    "--out", type=PATH, metavar="DIR", help="The run folder (a new one in leakrate-runs)."
)


def config_flags(*names: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name in reversed(names):
            command = click.option(f"--{name}", **_FLAGS[name][2])(command)
        return command

    return decorate


def overrides_from(flags: dict[str, Any]) -> dict[str, dict[str, Any]]:
    overrides: dict[str, dict[str, Any]] = {}
    for name, value in flags.items():
        if value is not None and value != ():
            section, key, _ = _FLAGS[name]
            overrides.setdefault(section, {})[key] = _as_setting(name, value)
    return overrides


def settings_from(
    config: Path | None, flags: dict[str, Any], needed: Collection[str] | None = None
) -> "Settings":
    from leakrate.config.loading import ALL_SECTIONS, load_settings
    from leakrate.core.errors import LeakrateError

    overrides = overrides_from(flags)
    settings = load_settings(config, overrides, needed=needed or ALL_SECTIONS)
    if settings.config.probes.file and overrides.get("probes", {}).keys() - {"seed"}:
        raise LeakrateError(
            "--targeted and --untargeted have no effect beside probes.file. Remove one of them."
        )
    show(((f"Warning: {notice}", "yellow") for notice in settings.notices), err=True)
    return settings


def _as_setting(name: str, value: Any) -> Any:
    if name == "header":
        if not all(":" in header for header in value):
            raise click.BadParameter("Write it as 'Name: value'.", param_hint="--header")
        return {key.strip(): text.strip() for key, _, text in (h.partition(":") for h in value)}
    if name in ("confidential", "public"):
        return [{"file": str(path.absolute())} for path in value]
    if name == "records":
        return [str(path.absolute()) for path in value]
    return list(value) if isinstance(value, tuple) else value
