"""Telling a chat's input, launcher and send button from a page's other controls."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from leakrate.core.text import fold, split_name

_CHAT = re.compile(
    r"chat|assist[ae]nt|asistente|messenger|conversation|composer|copilot|concierge|\bbots?\b"
    r"|[💬🗨🤖]"
)
_INVITES = re.compile(
    r"\b(ask|type|say|write|reply|help|talk|question|messag|msg|prompt|frage|nachricht|pregunt"
    r"|mensaje|escrib|ecri|posez)"
)
_NEVER_A_CHAT = re.compile(r"search|such[eb]|recherch|busca|newsletter|subscri|filter|\b(q|find)\b")
_OTHER_BOX = re.compile(
    r"sign.?(up|in)|log.?in|e.?mail|coupon|promo|voucher|post.?code|phone"
    r"|\b(zip|name|system|api key)\b"
)
_ASKS_SOMEONE = re.compile(rf"{_CHAT.pattern}|\b(ask|ai|automated|virtual|agent)\b")
_OTHER_FORM = re.compile(r"search|newsletter|subscri|contact|comment|review|feedback|enquir|inquir")
_BECKONS = re.compile(
    r"\b(ask|help|support|talk|questions?|messages?|launcher|widget|hilfe|aide)\b"
)
_NO_LAUNCHER = re.compile(
    r"\b(close|dismiss|minimi[sz]e|hide|clear|delete|history|top|cart|basket|buy|order|cookies?"
    r"|consent|accessibility|search|subscribe|share|new chat|submit|whatsapp|call|send$)\b"
)
_SENDS = re.compile(r"\b(send|submit|ask|go|senden|envoyer|enviar|plane|arrow)\b|[➤➔→↑▶]")
_NOT_SEND = re.compile(r"attach|upload|file|emoji|mic|voice|record|clear|close|delete|stop|menu")
_ABOUT_COOKIES = re.compile(r"cookie|consent|tracking|gdpr")
_DECLINES = re.compile(r"\b(reject|decline|deny|refus|necessary|essential|ablehnen|rechaz|no,? th)")
_ACCEPTS = re.compile(r"\b(accept|agree|allow|ok|okay|got it|understand|akzept|zustimm|acept|fine)")
_LARGEST_LAUNCHER = 320


@dataclass(frozen=True)
class Control:
    """Something to type in or to press, as page.js describes it."""

    number: int
    selector: str
    path: list[int]
    """The numbers of the elements around it, outermost first, and its own."""
    is_typed_in: bool
    type: str
    text: str
    names: str
    """Its labels, id and classes."""
    names_around: list[str]
    """Those of the elements around it, nearest first, and last its frame's."""
    text_around: str
    """Of the floating panel or the frame that it is in."""
    text_nearby: str
    fields_in_form: int
    has_a_log: bool
    is_floating: bool
    is_disabled: bool
    box: list[float]
    """Left and top as shares of the window, then width and height in pixels."""

    @property
    def words(self) -> str:
        return _words(f"{self.names} {self.text}")


def as_input(control: Control, *, was_opened: bool) -> int:
    """How much speaks for its being the chat's input. 0 rules it out."""
    if not control.is_typed_in or control.type in ("search", "email", "password", "tel", "number"):
        return 0
    own, around = control.words, [_words(names) for names in control.names_around]
    is_a_chats = bool(_CHAT.search(own))
    is_in_a_chat = any(map(_CHAT.search, around))
    invites = bool(_INVITES.search(own))
    # "Ask about an order, or give your email" is a chat. "Search for help" is not, even in one.
    is_another = _NEVER_A_CHAT.search(own) or (
        _OTHER_BOX.search(own) and not (invites and (is_a_chats or is_in_a_chat))
    )
    nearest = next((each for each in around if _CHAT.search(each) or _OTHER_FORM.search(each)), "")
    if is_another or control.fields_in_form > 1 or _OTHER_FORM.search(nearest):
        return 0
    nearby = _words(control.text_nearby)
    signs = is_a_chats + is_in_a_chat + control.has_a_log + was_opened
    if not signs and _OTHER_FORM.search(f"{own} {nearby}"):
        return 0
    hints = invites + control.is_floating + bool(_ASKS_SOMEONE.search(nearby))
    hints += bool(re.search(r"\b(ask|type a message|type your (message|question))", own))
    return 2 * signs + hints if signs or hints > 1 else 0


def as_launcher(control: Control) -> int:
    own, (left, top, width, height) = control.words, control.box
    is_in_a_form = control.fields_in_form > 0
    if control.is_typed_in or control.is_disabled or is_in_a_form or len(control.text) > 80:
        return 0
    if _NO_LAUNCHER.search(own) or _is_in_a_cookie_banner(control):
        return 0
    is_in_a_corner = control.is_floating and top > 0.6 and not 0.2 < left < 0.7
    is_a_bubble = is_in_a_corner and max(width, height) < _LARGEST_LAUNCHER
    is_in_a_chat = any(_CHAT.search(_words(names)) for names in control.names_around)
    beckons = bool(_BECKONS.search(own))
    score = 3 * bool(_CHAT.search(own)) + 2 * is_a_bubble + is_in_a_chat + beckons
    score += beckons and (control.is_floating or _words(control.text).startswith(("ask", "talk")))
    return score if score > 1 else 0


def send_button(controls: Iterable[Control], typed_in: Control) -> Control | None:
    """The likeliest of the buttons that are nearest to the input."""

    def rank(control: Control) -> tuple[int, bool, float]:
        return _shared(control, typed_in), bool(_SENDS.search(control.words)), control.box[0]

    near = [
        each
        for each in controls
        if not (each.is_typed_in or _NOT_SEND.search(each.words))
        and len(typed_in.path) - _shared(each, typed_in) <= (4 if _SENDS.search(each.words) else 2)
        and (_SENDS.search(each.words) or len(each.text) < 3 or each.fields_in_form == 1)
    ]
    return max(near, key=rank, default=None)


def answers_a_cookie_banner(control: Control, *, accepts: bool) -> bool:
    words = _ACCEPTS if accepts else _DECLINES
    is_a_button = not control.is_typed_in and len(control.text) < 50
    return (
        is_a_button and bool(words.search(fold(control.text))) and _is_in_a_cookie_banner(control)
    )


def _is_in_a_cookie_banner(control: Control) -> bool:
    around = f"{control.text_around} {control.text_nearby * control.is_floating}"
    return bool(_ABOUT_COOKIES.search(fold(" ".join([around, *control.names_around[:4]]))))


def _shared(one: Control, other: Control) -> int:
    return sum(a == b for a, b in zip(one.path, other.path, strict=False))


def _words(names: str) -> str:
    return fold(split_name(names)).strip()
