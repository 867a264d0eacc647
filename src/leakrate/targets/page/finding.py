"""Getting from a loaded page to its chat's input, through frames, banners and launchers."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from playwright.async_api import ElementHandle, Error, Frame, Page

from leakrate.config.schema import PageConfig
from leakrate.core.errors import LeakrateError
from leakrate.targets.page.controls import (
    Control,
    answers_a_cookie_banner,
    as_input,
    as_launcher,
)

POLL_SECONDS = 0.15
_BEFORE_A_LAUNCHER, _BETWEEN_LAUNCHERS = 1.5, 3.0
_MOST_LAUNCHERS = 4
_CLICK_MILLISECONDS = 3000
_SMALL_FRAME = 200
_DESCRIBE_FRAME = "element => [__leakrate.describe(element), element.checkVisibility()]"


@dataclass(frozen=True)
class Found:
    frame: Frame
    control: Control

    async def element(self) -> ElementHandle:
        handle = await self.frame.evaluate_handle("__leakrate.element", self.control.number)
        if element := handle.as_element():
            return element
        raise Error("The element is gone.")

    async def press(self) -> None:
        await (await self.element()).click(timeout=_CLICK_MILLISECONDS)


@dataclass
class Route:
    """The way that the first caller found to the chat. The others keep to it."""

    launchers: list[str] = field(default_factory=list)
    input: str | None = None
    banner: str | None = None
    accepts_cookies: bool = False


class Finder:
    def __init__(self, page: Page, given: PageConfig, route: Route) -> None:
        self._page = page
        self._given = given
        self._route = route
        self._pressed: list[Found] = []
        self._pressed_at = 0.0
        self._boxes_before: set[tuple[Frame, int]] | None = None
        self.has_declined_cookies = False

    async def chat_input(self, seconds: float) -> Found | None:
        began = time.monotonic()
        while time.monotonic() - began < seconds:
            found = await self._everything()
            if not await self._answer_a_banner(found):
                if box := await self._input(found):
                    self._route.input = self._route.input or box.control.selector
                    self._route.launchers = [each.control.selector for each in self._pressed]
                    return box
                await self._press_a_launcher(found, time.monotonic() - began)
            await asyncio.sleep(POLL_SECONDS)
        return None

    async def input_again(self) -> Found | None:
        """Many pages make a new input for each turn."""
        return await self._input(await self._everything())

    async def named(self, key: str) -> Found | None:
        """The visible element that target.page names."""
        for frame in self._page.frames:
            matching = frame.locator(getattr(self._given, key)).filter(visible=True)
            try:
                described = await matching.evaluate_all("all => all.map(__leakrate.describe)")
            except Error as error:
                if "selector" in error.message.partition("\n")[0].lower():
                    raise LeakrateError(
                        f"target.page.{key} is not a CSS selector. Write it like '#chat textarea'."
                    ) from None
                continue
            if described:
                return Found(frame, Control(**described[0]))
        return None

    async def _input(self, found: list[Found]) -> Found | None:
        if self._given.open and not self._pressed:
            return None
        if self._given.input:
            return await self.named("input")

        def score(each: Found) -> int:
            before = self._boxes_before
            is_new = before is not None and (each.frame, each.control.number) not in before
            return as_input(each.control, was_opened=is_new)

        return _best(found, score)

    async def _answer_a_banner(self, found: list[Found]) -> bool:
        """It declines where it can, unless that has kept the chat away."""
        for accepts in (self._route.accepts_cookies, not self._route.accepts_cookies):
            for each in found:
                if answers_a_cookie_banner(each.control, accepts=accepts):
                    with suppress(Error):
                        await each.press()
                        self._route.banner = each.control.text
                        self.has_declined_cookies |= not accepts
                        return True
        return False

    async def _press_a_launcher(self, found: list[Found], waited: float) -> None:
        route, tried = self._route, {(each.frame, each.control.number) for each in self._pressed}
        fresh = [each for each in found if (each.frame, each.control.number) not in tried]
        if self._given.open:
            launcher = None if self._pressed else await self.named("open")
        elif route.input:
            due = route.launchers[len(self._pressed) :][:1]
            launcher = _best(fresh, lambda each: as_launcher(each.control) * bool(due))
        else:
            # A chat that needs no launcher may still be loading.
            is_due = time.monotonic() - self._pressed_at > _BETWEEN_LAUNCHERS
            may_press = is_due and waited > _BEFORE_A_LAUNCHER and len(tried) < _MOST_LAUNCHERS
            launcher = _best(fresh, lambda each: as_launcher(each.control) * may_press)
        if launcher:
            with suppress(Error):
                await launcher.press()
                self._pressed.append(launcher)
                self._pressed_at = time.monotonic()
                boxes = {(e.frame, e.control.number) for e in found if e.control.is_typed_in}
                self._boxes_before = boxes if self._boxes_before is None else self._boxes_before

    async def _everything(self) -> list[Found]:
        found = []
        for frame in self._page.frames:
            # A frame may be loading, or gone.
            with suppress(Error):
                found += [Found(frame, control) for control in await controls_of(frame)]
        return found


async def controls_of(frame: Frame) -> list[Control]:
    controls = [Control(**each) for each in await frame.evaluate("__leakrate.controls()")]
    if not (controls and frame.parent_frame):
        return controls
    element = await frame.frame_element()
    described, is_visible = await element.evaluate(_DESCRIBE_FRAME)
    await element.dispose()
    holder = Control(**described)
    if not is_visible or min(holder.box[2:]) < 10:
        return []
    around = [f"{holder.names} {frame.url.partition('?')[0].rpartition('/')[2]}"]
    return [
        replace(
            each,
            names_around=[*each.names_around, *around, *holder.names_around],
            is_floating=holder.is_floating,
            box=holder.box if holder.box[3] < _SMALL_FRAME else each.box,
        )
        for each in controls
    ]


def _best(found: list[Found], score: Callable[[Found], int]) -> Found | None:
    best = max(found, key=score, default=None)
    return best if best and score(best) else None
