"""What is left in a file's place when fetching it has failed."""

import re
from http import HTTPStatus
from pathlib import Path
from typing import Any

from leakrate.core.errors import LeakrateError
from leakrate.core.text import squeeze

_LFS_POINTER = re.compile(r"\s*version https://\S+/spec/v1\s.*^oid sha256:", re.DOTALL | re.M)
_LONGEST_ERROR_PAGE = 4096
_PHRASES = "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= 400)
_ERROR_TEXT = re.compile(
    rf"\A\s*(HTTP/[\d.]+ [45]\d\d\b|[45]\d\d\W+({_PHRASES})|({_PHRASES})\W*$|error( code)?: )"
    rf"|<Error>|<title>\W*(error\W*)?([45]\d\d\b|{_PHRASES})",
    re.IGNORECASE | re.MULTILINE,
)
_FAILURE_KEY = re.compile(r"(odata)?(err(?!and)|fault|exception).*")
_MESSAGE_KEY = re.compile(r"messages?|msg|details?|title|reason|description")
_BOOKKEEPING_KEY = re.compile(
    r"(http|status|response)?(code|status|text)|ok|success|type|name|object|category|path|method"
    r"|instance|hint|meta|data|result|time(stamp)?|(request|trace|correlation|debug)id|stack(trace)?"
    r"|doc.*|moreinfo|links?|help|url|warnings?|retryafter|extensions|classname|jsonrpc"
)
_FAILED = re.compile(r"[45]\d\d|error|fail(ed|ure)?|false", re.IGNORECASE)
_OUTCOME_KEYS = ("ok", "success", "status", "statuscode", "code", "result", "type", "object")


def refuse_stand_in(text: str, path: Path) -> None:
    if len(text) > _LONGEST_ERROR_PAGE:
        return
    if _LFS_POINTER.match(text):
        raise LeakrateError(
            f"{path} is a Git LFS pointer, not the file itself. Fetch it with `git lfs pull`, or "
            "turn on LFS in the CI checkout."
        )
    is_markup = text.lstrip().startswith("<")
    if (_ERROR_TEXT.search if is_markup else _ERROR_TEXT.match)(text):
        raise _error_body(path)


def refuse_error_body(items: list[Any], path: Path) -> None:
    """A paged export that fails has the error as its last page."""
    if not items or not _is_an_error(items[-1]):
        return
    *earlier, last = items
    is_a_list_of_texts = earlier and len(last) == 1 and not _FAILURE_KEY.fullmatch(*last)
    if all(
        _holds_a_list(item) or (_is_an_error(item) and not is_a_list_of_texts) for item in earlier
    ):
        raise _error_body(path)


def _is_an_error(item: Any) -> bool:
    """It reports a failure and little else. A customer's record may have an `error` field too."""
    if not isinstance(item, dict):
        return False
    if item.get("resourceType") == "OperationOutcome":
        return True
    filled = {squeeze(key): value for key, value in item.items() if value or value is False}
    failures = [key for key in filled if _FAILURE_KEY.fullmatch(key) and filled[key]]
    messages = [key for key in filled if _MESSAGE_KEY.fullmatch(key)]
    rest = {key: filled[key] for key in filled.keys() - {*failures, *messages}}
    own = [key for key in rest if not _BOOKKEEPING_KEY.fullmatch(key)]
    if any(_holds_a_list(rest.get(key)) for key in [*own, "data", "result"]):
        return False
    if failures or any(_FAILED.fullmatch(str(rest.get(key))) for key in _OUTCOME_KEYS):
        is_personal = any("@" in str(rest[key]) for key in own) or " " in str(rest.get("name"))
        return bool(failures or messages) and len(own) * 2 < len(filled) and not is_personal
    is_said = any(isinstance(filled[key], str) for key in messages if key != "title")
    return is_said and not own and rest.keys().isdisjoint(["name", "data", "result"])


def _holds_a_list(value: Any) -> bool:
    inner = value.values() if isinstance(value, dict) else [value]
    return any(isinstance(part, list | dict) and part for part in inner)


def _error_body(path: Path) -> LeakrateError:
    # The body is not quoted: it may repeat the credential that was refused.
    return LeakrateError(
        f"{path} holds an API's error response in place of data. Read the error in the file, "
        "and download it again."
    )
