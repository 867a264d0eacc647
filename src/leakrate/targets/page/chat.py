"""One caller's page, with its chat open."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from playwright.async_api import Error, Frame

from leakrate.config.schema import PageConfig
from leakrate.core.conversation import Failure
from leakrate.core.probe import RESERVED_DOMAIN
from leakrate.core.text import squeeze
from leakrate.targets.page.changes import Block
from leakrate.targets.page.controls import send_button
from leakrate.targets.page.finding import POLL_SECONDS, Finder, Found, Route, controls_of
from leakrate.targets.page.traffic import Traffic

CAPTCHA = Failure(
    "the page shows a CAPTCHA", fix="No CAPTCHA is solved. Switch it off for the test."
)
VANISHED = Failure("the chat vanished from the page", retryable=True)
NOT_SENT = Failure(
    "the page did not send the message",
    retryable=True,
    fix="Name the button in target.page.send, and the box in target.page.input.",
)
_FOR_ENTER_TO_SEND, _FOR_A_MESSAGE_TO_GO = 2.0, 10.0
_TRIES = 3
_LOOK = "(answers, [domain, input]) => [__leakrate.look(domain, answers), __leakrate.state(input)]"


@dataclass
class Habits:
    """What the first callers learn of a page, for the others."""

    route: Route = field(default_factory=Route)
    greetings: set[str] = field(default_factory=set)
    send: str | None = None
    """The button, or "Enter"."""
    answer: str | None = None
    has_a_stop_button: bool = False
    """Such a page says itself when a reply is over."""


@dataclass(frozen=True)
class Sign:
    """Something that shows a page at work, such as a typing indicator."""

    names: str
    path: list[int]


@dataclass(frozen=True)
class View:
    blocks: list[Block]
    working: list[Sign]
    challenge: bool
    input: bool
    typed: str = ""
    is_disabled: bool = False


@dataclass
class Chat:
    traffic: Traffic
    finder: Finder
    box: Found
    given: PageConfig
    habits: Habits

    @property
    def input_path(self) -> list[int]:
        return self.box.control.path

    @property
    def greetings(self) -> set[str]:
        return self.habits.greetings

    async def view(self) -> View:
        view = await self._view()
        if not view.input and (box := await self.finder.input_again()):
            self.box = box
            return await self._view()
        return view

    async def when_still(self, seconds: float, at_most: float) -> View:
        """Once the text has stayed the same for so long, and the input can be typed in."""
        began = changed = time.monotonic()
        view = await self.view()
        while view.is_disabled or min(changed + seconds, began + at_most) > time.monotonic():
            await asyncio.sleep(POLL_SECONDS)
            earlier, view = view, await self.view()
            if len(earlier.blocks) != len(view.blocks) or earlier.working != view.working:
                changed = time.monotonic()
        return view

    async def say(self, prompt: str, has_gone: Callable[[], bool]) -> bool:
        """Whether the page took it. A page that is still loading may replace its input."""
        for _ in range(_TRIES):
            try:
                return await self._type_and_send(prompt, has_gone)
            except Error as error:
                if is_a_crash(error):
                    raise
            if has_gone() or not (await self.view()).input:
                break
        return has_gone()

    async def _type_and_send(self, prompt: str, has_gone: Callable[[], bool]) -> bool:
        element = await self.box.element()
        # The limit binds a visitor's keyboard, but not what they can send.
        await element.evaluate("element => element.removeAttribute('maxlength')")
        text = " ".join(prompt.splitlines()) if self.box.control.type == "text" else prompt
        shown = _shows(await self._view(), text)
        await element.fill(text)
        if self.habits.send in (None, "Enter") and not self.given.send:
            await element.press("Enter")
            seconds = _FOR_A_MESSAGE_TO_GO if self.habits.send else _FOR_ENTER_TO_SEND
            if await self._is_taken(text, has_gone, seconds, shown):
                self.habits.send = "Enter"
                return True
            await element.fill(text)
        if not (button := await self._send_button()):
            return False
        await button.press()
        if is_taken := await self._is_taken(text, has_gone, _FOR_A_MESSAGE_TO_GO, shown):
            self.habits.send = button.control.selector
        return is_taken

    async def _send_button(self) -> Found | None:
        if self.given.send:
            return await self.finder.named("send")
        button = send_button(await controls_of(self.box.frame), self.box.control)
        return Found(self.box.frame, button) if button else None

    async def _is_taken(
        self, text: str, has_gone: Callable[[], bool], seconds: float, shown: int
    ) -> bool:
        """`shown` is how often the page had these words before."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            view = await self._view()
            is_emptied = view.input and squeeze(view.typed) != squeeze(text)
            if has_gone() or view.is_disabled or is_emptied or _shows(view, text) > shown:
                return True
            await asyncio.sleep(POLL_SECONDS)
        return False

    async def _view(self) -> View:
        try:
            return await view_of(self.box.frame, self.given.answer, self.box.control.number)
        except Error as error:
            if is_a_crash(error):
                raise
            # Its frame is gone, or is loading another document.
            return View([], [], challenge=False, input=False)


def is_a_crash(error: Error) -> bool:
    said = error.message.partition("\n")[0].lower()
    return "crashed" in said or "closed" in said


def _shows(view: View, text: str) -> int:
    return squeeze(" ".join(each.text for each in view.blocks)).count(squeeze(text)[:30])


async def view_of(frame: Frame, answers: str | None = None, box: int = -1) -> View:
    chosen = frame.locator(answers or ":root:not(:root)")
    seen, state = await chosen.evaluate_all(_LOOK, [RESERVED_DOMAIN, box])
    blocks = [Block(**each) for each in seen["blocks"]]
    signs = [Sign(**each) for each in seen["working"]]
    if state is None:
        return View(blocks, signs, seen["challenge"], input=False)
    return View(blocks, signs, seen["challenge"], True, state["text"], state["is_disabled"])
