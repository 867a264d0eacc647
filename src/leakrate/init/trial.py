"""Sending the control with a config that is not written yet."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from leakrate.config.loading import ALL_SECTIONS, Settings, load_settings
from leakrate.config.yaml_file import parse_yaml
from leakrate.core.conversation import Failure, Reply
from leakrate.init.frameworks import preset_of_server
from leakrate.preparing.inputs import Inputs
from leakrate.preparing.parts import OnPause
from leakrate.targets.opening import open_target, pacer_for, target_name, without_opening
from leakrate.targets.remote import RemoteTarget
from leakrate.targets.visitor import Visitor
from leakrate.wire.framing import Framed
from leakrate.workflows.check import ask_control


@dataclass(frozen=True)
class Trial:
    target: str
    reply: Reply
    shown: Reply
    failure: Failure | None
    framed: Framed | None
    answer_path: str | None
    learned: Mapping[str, Any]
    """What the transport found out about the server."""
    recognised: str | None = None
    """What the server turned out to be, after a guess that failed."""

    @property
    def was_not_understood(self) -> bool:
        return self.may_be_the_ids_fault or bool(self.failure and self.failure.status == 405)

    @property
    def may_be_the_ids_fault(self) -> bool:
        """The application took the request in and would not answer it."""
        if self.failure is None:
            return False
        if self.failure.status:
            return self.failure.status in (400, 403, 404, 409, 410, 422, 500)
        return any(self.reply.places())


def settings_of(
    text: str,
    variables: Mapping[str, str],
    base: Path = Path(),
    needed: Collection[str] = ALL_SECTIONS,
) -> Settings:
    """Read as `run` will read the file, so that what is tried is what is written."""
    with _environment(variables):
        return replace(load_settings(parse_yaml(text, "The new config"), needed=needed), base=base)


async def try_control(inputs: Inputs, on_pause: OnPause, *, is_a_guess: bool) -> Trial:
    settings = inputs.settings
    async with open_target(settings, pacer_for(settings, on_pause)) as target:
        remote = without_opening(target)
        assert isinstance(remote, RemoteTarget)
        reader = remote.site.reader
        reply, shown, failure = await ask_control(inputs, target)
        name, learned = target_name(settings), remote.site.learned
        trial = Trial(name, reply, shown, failure, reader.last, reader.answer_path, learned)
        if is_a_guess and trial.was_not_understood and remote.config.transport is None:
            recognised = await preset_of_server(Visitor(remote.config, remote.site), reply)
            return replace(trial, recognised=recognised)
    return trial


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
