"""Finding the message that was typed. A wrong guess would measure nothing, so doubt is asked."""

import re
from collections.abc import Callable

from leakrate.core.errors import LeakrateError
from leakrate.core.text import one_line
from leakrate.init.credentials import is_credential
from leakrate.init.curl import HOW_TO_COPY
from leakrate.init.curl_bodies import json_in
from leakrate.init.draft import Draft, Field, literal
from leakrate.init.history import History, is_called_history

Choose = Callable[[list[str]], int]

_MESSAGE_NAME = re.compile(
    r"(^|_)(messages?|msg|prompt|query|question|text|content|inputs?|q|utterance|ask)$"
)
_OTHER_NAME = re.compile(
    r"system|instruction|welcome|greeting|(^|_)(id|role|sender|author|type|kind|model|action|mode"
    r"|trigger|method|jsonrpc|title|name|url|agent|locale|lang|language|timezone|version|session"
    r"|at|time|timestamp|date)$"
)
_GRAPHQL = re.compile(r"\s*(query|mutation|subscription)\b[\w\s]{0,99}[({]")
_MOST_CHOICES = 9


def place_message(draft: Draft, typed: str | None, choose: Choose | None) -> None:
    """Put {{prompt}} where the message was, and take the earlier conversation out."""
    history = History(draft)
    fields = [
        field
        for field in draft.fields("body", "form", "query", "path")
        if field.text.strip() and not history.is_earlier(field)
    ]
    plausible = [field for field in fields if _may_be_the_message(field)]
    text = _only_text(_likeliest(plausible), choose) if typed is None else literal(typed).strip()
    places = (
        [field for field in plausible if field.text.strip() == text]
        or [field for field in fields if field.text.strip() == text]
        or [field for field in fields if re.search(rf"(?<!\w){re.escape(text)}(?!\w)", field.text)]
    )
    if not (text and places):
        raise LeakrateError(
            "The text of --message is not in the request. Give the last message that you typed, "
            "exactly as you typed it."
        )
    for field in places:
        if _is_markup(field.text) and field.text.strip() != text:
            raise LeakrateError(
                f"The message is inside JSON, XML or GraphQL that is itself text, in {field.label}"
                ", where a probe's quotes would break it. Write a target.python function instead."
            )
        field.replace(text, "{{prompt}}")
    draft.notes.append(f"The probe goes in {', '.join(field.label for field in places)}.")
    history.forget(places)
    others = [
        field.label
        for field in draft.fields("body", "form", "query")
        if field.text.count(" ") > 1 and "{{prompt}}" not in field.text and not is_credential(field)
    ]
    if others:
        labels = one_line(", ".join(dict.fromkeys(others)))
        draft.notes.append(f"Every probe also carries the copied text of {labels}.")


def _may_be_the_message(field: Field) -> bool:
    if field.part == "path" or _OTHER_NAME.search(field.name) or _is_markup(field.text):
        return False
    return _is_named_so(field) or not (is_credential(field) or re.match(r"\w+://", field.text))


def _is_markup(text: str) -> bool:
    return bool(json_in(text) or _GRAPHQL.match(text) or re.match(r"<[?\w]", text))


def _is_named_so(field: Field) -> bool:
    return bool(_MESSAGE_NAME.search(field.name))


def _likeliest(fields: list[Field]) -> list[Field]:
    named = [field for field in fields if _is_named_so(field)]
    named = [field for field in named if not is_called_history(field)] or named
    sentences = [field for field in fields if " " in field.text.strip()]
    if any(" " in field.text.strip() for field in named):
        return named
    return named + [field for field in sentences if not is_called_history(field)] or fields


def _only_text(fields: list[Field], choose: Choose | None) -> str:
    by_text = {field.text.strip(): field for field in fields}
    if not by_text:
        raise LeakrateError(
            f"The request holds no message that stands out. {HOW_TO_COPY}. If this is that "
            "request, give the text that you typed with --message, or a WebSocket's with --body."
        )
    texts = list(by_text)[:_MOST_CHOICES]
    if len(texts) == 1:
        return texts[0]
    choices = [f'{by_text[text].label}: "{one_line(text, 40)}"' for text in texts]
    if choose is None:
        raise LeakrateError(
            f"The message could be any of {'; '.join(choices)}. Give the text that you typed "
            "with --message."
        )
    return texts[choose(choices)]
