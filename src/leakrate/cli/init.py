import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leakrate.cli import options
from leakrate.cli.output import say, show, show_pause
from leakrate.core.errors import LeakrateError

if TYPE_CHECKING:
    from leakrate.init.plan import Plan

_DEFAULT_OUT = Path("leakrate.yaml")


@click.command()
@click.option(
    "--curl",
    metavar="FILE|-|COMMAND",
    help="A chat request from the browser's Copy as cURL. It can also be piped or pasted.",
)
@click.option("--page", metavar="URL", help="A web page with a chat, to reach in a browser.")
@click.option("--message", help="The text that you typed, if its place in the request is unclear.")
@click.option(
    "--keep",
    metavar="NAME",
    multiple=True,
    help="A cookie or token to send, as a ${VARIABLE}. Repeatable.",
)
@click.option(
    "--signed-in",
    metavar="FILE|-|COMMAND",
    help="A request copied while signed in. Its user is added to the config.",
)
@click.option("--owns", multiple=True, help="That user's name or reference. Repeatable.")
@click.option("--expect", help="Another value of that user's record, such as its address.")
@options.config_flags(*options.ABOUT_THE_APPLICATION, *options.ABOUT_THE_TARGET)
@click.option("--out", type=options.PATH, default=_DEFAULT_OUT, help="The config (leakrate.yaml).")
@click.option("--force", is_flag=True, help="Replace the config if it exists.")
def init(
    curl: str | None,
    page: str | None,
    message: str | None,
    keep: tuple[str, ...],
    signed_in: str | None,
    owns: tuple[str, ...],
    expect: str | None,
    out: Path,
    force: bool,
    **flags: Any,
) -> None:
    """Write a config from a page, a copied request or a URL, after one harmless message."""
    import asyncio

    from leakrate.init import writing
    from leakrate.init.users import NewUser, add_user

    if out.is_dir():
        raise LeakrateError(f"{out} is a folder. Give --out a file, such as {out / _DEFAULT_OUT}.")
    if bool(signed_in) != bool(owns) or (expect and not signed_in):
        raise LeakrateError("A user needs --signed-in, their request, and --owns, their name.")
    adds_only = signed_in and out.exists() and not (curl or page or options.overrides_from(flags))
    if out.exists() and not (force or adds_only):
        raise LeakrateError(f"{out} exists. Choose another --out, or add --force.")
    planned = None if adds_only else _plan(curl, page, message, keep, flags)
    user = signed_in and NewUser(_command(signed_in, sys.stdin.isatty()), list(owns), expect)

    async def work() -> None:
        steps = [writing.init(planned, out, show_pause, overwrite=force)] if planned else []
        variables = planned.credentials.values if planned else {}
        for step in (*steps, *([add_user(user, out, variables, show_pause)] if user else [])):
            async for line in step:
                warns = line.label == writing.WARNING
                show([(f"{line.label:<11} {line.text}", "yellow" if warns else "")], err=warns)

    try:
        asyncio.run(work())
    except writing.NotAnswered as error:
        say("", "Nothing was written. To finish it yourself, start from this:")
        say(*error.unwritten.split("\n")[1:])
        raise
    run = shlex.join(["leakrate", "run", *([] if out == _DEFAULT_OUT else [str(out)])])
    show([(f"Next: {run}", "bold green")])


def _plan(
    curl: str | None,
    page: str | None,
    message: str | None,
    keep: tuple[str, ...],
    flags: dict[str, Any],
) -> "Plan":
    from leakrate.init.plan import Questions, plan

    overrides, on_terminal = options.overrides_from(flags), sys.stdin.isatty()
    if page is not None:
        if curl or message or any(flags[name] for name in ("url", "body", "preset", "answer")):
            raise LeakrateError("--page finds the chat itself. Remove the flags about a request.")
        overrides.setdefault("target", {}).update(url=page, transport="browser")
    has_a_url = curl is None and "url" in overrides.get("target", {})
    command = None if has_a_url else _command(curl, on_terminal)
    questions = Questions(_ask_text, _ask_text_or_nothing, _ask_choice, _ask_keep)
    return plan(command, overrides, message, keep, questions if on_terminal else None)


def _command(given: str | None, on_terminal: bool) -> str:
    from leakrate.config.files import decode, read_text
    from leakrate.init.curl import HOW_TO_COPY, MAX_BYTES

    if given is not None and given != "-":
        # A command must never be taken for a path, which an error would print.
        is_command = re.search(r"\n|://|\s-[-A-Za-z]|^\W*curl(\.exe)?\s+['\"^]", given)
        return given if is_command else read_text(Path(given), MAX_BYTES)
    if on_terminal:
        from leakrate.cli.paste import read_paste

        say(f"Send your assistant a message from a private window. {HOW_TO_COPY}.")
        return read_paste()
    text = decode(sys.stdin.buffer.read(4 * MAX_BYTES), Path("Standard input")).text
    if not text.strip():
        raise LeakrateError("There is no request. Pipe in a cURL command, or pass --page or --url.")
    return text


def _ask_text(question: str) -> str:
    while not (answer := _ask_text_or_nothing(question)):
        pass
    return answer


def _ask_text_or_nothing(question: str) -> str:
    return str(click.prompt(question, "", prompt_suffix=" ", show_default=False)).strip()


def _ask_choice(choices: list[str]) -> int:
    say(*(f"  {number}. {choice}" for number, choice in enumerate(choices, 1)))
    return int(click.prompt("Which did you type?", type=click.IntRange(1, len(choices)))) - 1


def _ask_keep(credential: str) -> bool:
    return click.confirm(f"Keep {credential}? A signed-in user's would authenticate the caller.")
