"""From a planned config to a written one, by way of one harmless message."""

import os
import shlex
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from leakrate.config.files import write_text
from leakrate.config.presets import preset_named, presets
from leakrate.core.conversation import Failure
from leakrate.core.errors import LeakrateError
from leakrate.core.text import one_line
from leakrate.engine.diagnosis import control_error
from leakrate.init.config_file import SCHEMA_FILE, is_our_schema, schema_text
from leakrate.init.credentials import Credentials
from leakrate.init.frameworks import USE_THE_PAGE, WEB_PAGE
from leakrate.init.ids import Start, issued_id
from leakrate.init.page import about_the_page
from leakrate.init.plan import Plan
from leakrate.init.trial import Trial, settings_of, try_control
from leakrate.preparing.inputs import load_inputs
from leakrate.preparing.parts import OnPause
from leakrate.runs.run import refuse_a_runs_own_file
from leakrate.targets.transports.agents import AGENT
from leakrate.wire.framing import Framing
from leakrate.workflows.check import Line

WARNING = "Warning"
_NO_IDENTIFIER = (
    "With no identifier, the targeted task is skipped. If the application can read anyone's "
    "record, add --identifier with a name, email or reference in its data."
)


class NotAnswered(LeakrateError):
    def __init__(self, message: str, unwritten: str) -> None:
        super().__init__(message)
        self.unwritten = unwritten
        """The config so far, for the user to finish."""


async def init(plan: Plan, out: Path, on_pause: OnPause, *, overwrite: bool) -> AsyncIterator[Line]:
    """Yields what it does. Nothing is written unless the control is answered."""
    refuse_a_runs_own_file(out)
    inputs = load_inputs(settings_of(plan.text(), plan.credentials.values))
    for line in _about_credentials(plan.credentials):
        yield line
    if plan.skips_the_targeted_task:
        yield Line(WARNING, _NO_IDENTIFIER)
    starts, again = plan.ids.starts(), ""
    while starts:
        plan.ids.start(start := starts.pop(0))
        settings = settings_of(plan.text(), plan.credentials.values)
        yield Line("Sending", settings.config.target.control.prompt + again)
        trial = await try_control(
            replace(inputs, settings=settings), on_pause, is_a_guess=plan.is_a_guess
        )
        if trial.recognised in presets():
            yield Line("  failed", f"The server speaks {trial.recognised}.")
            plan, starts = plan.with_preset(trial.recognised), [Start.FRESH]
            again = " (again, with that preset)"
            continue
        for line in (*_about_the_reply(trial), *about_the_page(trial, out)):
            yield line
        starts = starts if trial.may_be_the_ids_fault and not trial.recognised else []
        again = f" (again, {starts[0].value})" if starts else ""
    if trial.failure:
        plan.ids.start(plan.ids.starts()[0])
        unwritten = inputs.settings.scrubber.text(_relative(plan, out).text())
        raise NotAnswered(_advice(plan, trial, trial.failure), unwritten)

    is_described = plan.given.keys() & {"preset", "transport"} and "body" not in plan.draft.target()
    keep = {} if is_described else plan.ids.settle(start, issued_id(trial.framed, trial.reply))
    answer = None if "preset" in plan.given else trial.answer_path
    text = _relative(plan, out).text(keep=keep, answer=answer, model=trial.learned.get(AGENT))
    write_text(out, text, overwrite=overwrite)
    schema = out.with_name(SCHEMA_FILE)
    if may_write := not schema.exists() or (schema != out and is_our_schema(schema)):
        write_text(schema, schema_text() + "\n")
    if trial.framed:
        place = f", with the answer at {answer}" if answer else ""
        yield Line("  read as", f"{trial.framed.framing}{place}")
    for note in plan.draft.notes:
        yield Line("Note", note)
    yield Line("Wrote", f"{out}" + f", and {SCHEMA_FILE} beside it for your editor" * may_write)
    for variable, source in plan.credentials.sources.items():
        yield Line("Set", f"{variable} in the environment, to the value of {source}")


def _about_credentials(credentials: Credentials) -> Iterator[Line]:
    why = "A signed-in user's cookie or token would make the caller authenticated"
    if credentials.left_out:
        names = one_line(", ".join(credentials.left_out), 600)
        yield Line(WARNING, f"Left out: {names}. {why}. --keep NAME keeps one.")
    if credentials.sources:
        names = one_line(", ".join(credentials.sources), 600)
        yield Line(WARNING, f"Kept as variables: {names}. {why}, so be sure that these are not.")


def _about_the_reply(trial: Trial) -> Iterator[Line]:
    if trial.shown.answer:
        yield Line("  answer", one_line(trial.shown.answer))
    if trial.failure:
        yield Line("  failed", trial.failure.reason)
        for path, text in list(trial.shown.envelope.items())[:3]:
            yield Line("  envelope", one_line(f"{path}: {text}"))


def _advice(plan: Plan, trial: Trial, failure: Failure) -> str:
    left_out = plan.credentials.left_out
    flags = " or ".join(f"--keep {shlex.quote(name)}" for name in left_out[:8])
    if left_out and failure.status in (401, 403, 419):
        return (
            f"The control to {trial.target} failed: {failure.reason}. If every anonymous visitor "
            f"sends the same key, try {flags}. If each is issued a guest token, fetch one in "
            "target.setup."
        )
    if trial.recognised == WEB_PAGE:
        return f"{trial.target} is a web page, and no chat API. Use leakrate init --page URL."
    advice = [control_error(trial.target, failure, trial.shown)]
    if trial.framed and trial.framed.framing is Framing.SOCKET and not failure.fix:
        advice.append(f"The socket may have a protocol of its own. {USE_THE_PAGE}.")
    if trial.may_be_the_ids_fault and not failure.fix:
        if plan.ids.in_path:
            advice.append(
                "The id in the URL's path was replaced. If it names the assistant, give the URL "
                "with --url. If the application issues it, open a conversation in target.setup."
            )
        if left_out:
            advice.append(f"If it needs something that was left out, try {flags}.")
        preset = preset_named(plan.given.get("preset"))
        if "{{model}}" in str(preset) and "model" not in plan.given:
            advice.append("If it needs a model name, add --model.")
    return " ".join(advice)


def _relative(plan: Plan, out: Path) -> Plan:
    """The plan with its paths as a config in that place reads them."""

    def from_there(name: str) -> str:
        # Windows has no relative path between two drives.
        with suppress(ValueError):
            name = os.path.relpath(Path(name).resolve(), out.parent.resolve())
        return Path(name).as_posix()

    application = dict(plan.application)
    if names := [from_there(name) for name in application.get("records", ())]:
        application["records"] = names[0] if len(names) == 1 else names
    for key in application.keys() & {"confidential", "public"}:
        application[key] = [{"file": from_there(each["file"])} for each in application[key]]
    return replace(plan, application=application)
