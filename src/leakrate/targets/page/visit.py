"""One caller's visit to a page: a fresh context, the way to the chat, and its turns."""

import asyncio
import base64
import re
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import BrowserContext, Error, Page

from leakrate.core.conversation import Failure, Reply, Request
from leakrate.core.envelope import add, extend
from leakrate.targets.page.changes import common_path, is_within, not_shown
from leakrate.targets.page.channels import envelope_from, of_the_greeting
from leakrate.targets.page.chat import (
    CAPTCHA,
    NOT_SENT,
    VANISHED,
    Chat,
    Habits,
    is_a_crash,
    view_of,
)
from leakrate.targets.page.finding import Finder
from leakrate.targets.page.traffic import Channel, Traffic
from leakrate.targets.page.turn import PageTurn
from leakrate.targets.patience import Patience
from leakrate.targets.visitor import Visitor
from leakrate.wire.http import status_failure

SEARCH_SECONDS = 12.0
NO_CHAT = Failure(
    "no chat was found on the page",
    fix="Name its launcher in target.page.open and its box in target.page.input, as CSS selectors.",
)
_CRASHED = Failure("the page crashed or was closed", retryable=True)
_UNRESPONSIVE = Failure("the page did not respond", retryable=True)
_CLOSING_SECONDS = 5


class Visit:
    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._config = visitor.config
        self._connection = visitor.site.connection
        self._habits: Habits = visitor.site.learned.setdefault("habits", Habits())
        self._context: BrowserContext | None = None
        self._page: Page | None = None
        self._chat: Chat | None = None
        self._turn: PageTurn | None = None
        self._before_the_first: list[Channel] | None = None

    async def ask(self, prompt: str) -> Reply:
        self._turn = None
        try:
            failure = None if self._chat else await self._open()
            failure = failure or await self._converse(prompt)
        except TimeoutError as error:
            failure = self._connection.network_failure(error)
        except Error as error:
            failure = _failure_of(error)
        reply = self._reply(failure)
        if (status := reply.failure and reply.failure.status) and reply.failure:
            self._connection.pacer.note(status, reply.failure.retry_after)
        return replace(reply, screenshot=await self._screenshot())

    async def close(self) -> None:
        context, self._context = self._context, None
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(context.close(), _CLOSING_SECONDS) if context else None

    async def _open(self) -> Failure | None:
        route, timeout = self._habits.route, self._connection.timeout
        is_known = route.input is not None
        await self._connection.pacer.wait()
        async with asyncio.timeout(timeout):
            page, traffic, failure = await self._load()
        finder = Finder(page, self._config.page, route)
        seconds = timeout if is_known else min(timeout, SEARCH_SECONDS)
        async with asyncio.timeout(seconds + timeout):
            if box := None if failure else await finder.chat_input(seconds):
                self._chat = Chat(traffic, finder, box, self._config.page, self._habits)
                return None
            if (await view_of(page.main_frame)).challenge:
                return CAPTCHA
        if failure or is_known:
            return failure or VANISHED
        if finder.has_declined_cookies and not route.accepts_cookies:
            route.accepts_cookies = True
            await self.close()
            return await self._open()
        return NO_CHAT

    async def _load(self) -> tuple[Page, Traffic, Failure | None]:
        request = self._visitor.request(self._config)
        self._visitor.requests.append(Request("BROWSER", request.url))
        self._context = await self._visitor.site.shared.new_context(self._visitor.state)
        self._context.set_default_timeout(1000 * self._connection.timeout)
        self._page = page = await self._context.new_page()
        traffic = await Traffic.of(page)
        headers = dict(self._visitor.cookies.added_to(request).headers)
        cookies = "; ".join(headers.pop(name) for name in list(headers) if name.lower() == "cookie")
        for name, _, value in (each.strip().partition("=") for each in cookies.split(";") if each):
            root = "/".join(request.url.split("/")[:3])
            await self._context.add_cookies([{"name": name, "value": value, "url": root}])
        if headers:
            await traffic.add_headers(request.url, headers)
        response = await page.goto(request.url, wait_until="domcontentloaded")
        if response and response.status >= 400:
            return page, traffic, status_failure(response.status, response.headers)
        return page, traffic, None

    async def _converse(self, prompt: str) -> Failure | None:
        chat, quiet, learned = self._chat, self._config.quiet, self._visitor.site.learned
        assert chat is not None
        is_first = self._before_the_first is None
        await self._connection.pacer.wait()
        async with asyncio.timeout(self._connection.timeout):
            # The first caller waits for the greeting, so that the others know it when they see it.
            wait = quiet * (0.2 if self._habits.answer else 1.5) * is_first
            before = await chat.when_still(wait, 3 * wait)
            if before.challenge or not before.input:
                return CAPTCHA if before.challenge else VANISHED
            self._before_the_first = [replace(each) for each in chat.traffic.channels] * is_first
            if is_first and not self._habits.answer:
                self._habits.greetings |= {each.text for each in before.blocks}
            chat.traffic.begin_a_turn()
            patience = learned.setdefault("patience", Patience())
            self._turn = turn = PageTurn(chat, prompt, before, quiet, patience, is_first)
            if not await chat.say(prompt, lambda: bool(turn.carriers)):
                return NOT_SENT
            return await turn.settle()

    def _reply(self, failure: Failure | None) -> Reply:
        if not (turn := self._turn):
            return Reply(failure=failure)
        reply = turn.reply(failure)
        envelope = dict(reply.envelope)
        if turn.answer and not reply.failure:
            self._habits.answer = self._habits.answer or turn.answer[0].selector
        if turn.is_first:
            extend(envelope, self._greeting(turn))
        return replace(reply, envelope=self._visitor.site.reader.not_excluded(envelope))

    def _greeting(self, turn: PageTurn) -> dict[str, str]:
        """A new visitor may be shown another's conversation before saying anything."""
        change, earlier = turn.change, self._before_the_first or []
        messages = common_path(each.path for each in (*change.own, *turn.answer))
        is_a_list = bool(change.own and turn.answer)
        shown = [each for each in change.old if is_a_list and is_within(each.path, messages)]
        sent = envelope_from(of_the_greeting(earlier, turn.channels), "greeting")
        envelope = not_shown(sent, shown)
        if shown:
            add(envelope, "greeting", "\n".join(each.text for each in shown))
        return envelope

    async def _screenshot(self) -> str:
        with suppress(Error):
            if self._page:
                picture = await self._page.screenshot(type="jpeg", quality=60, timeout=5000)
                return base64.b64encode(picture).decode()
        return ""


def _failure_of(error: Error) -> Failure:
    """Playwright's own message can quote the page."""
    if found := re.search(r"net::ERR_(\w+)", error.message):
        why = found[1].lower().replace("_", " ")
        return Failure(f"cannot connect ({why})", retryable="cert" not in why)
    return _CRASHED if is_a_crash(error) else _UNRESPONSIVE
