"""Reading the request in a cURL command. Messages quote no value, since any may be a credential."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from leakrate.config.files import MEGABYTE
from leakrate.core.conversation import Request
from leakrate.core.errors import LeakrateError
from leakrate.init.curl_bodies import FORM, MULTIPART, multipart_body
from leakrate.init.curl_words import words_of

MAX_BYTES = MEGABYTE
HOW_TO_COPY = (
    "In the browser's Network panel, right-click the request that sent your message, and choose "
    "Copy as cURL"
)
_START = re.compile(r"[\s\ufeff]*+(?:[$>] ++)?(?=curl(?:\.exe)?\s)", re.IGNORECASE)
_POWERSHELL = re.compile(r"Invoke-(WebRequest|RestMethod)|\$session = New-Object", re.IGNORECASE)
_SHORT = {
    "A": "user-agent",
    "b": "cookie",
    "c": "cookie-jar",
    "d": "data",
    "D": "dump-header",
    "e": "referer",
    "F": "form",
    "G": "get",
    "H": "header",
    "m": "max-time",
    "o": "output",
    "u": "user",
    "w": "write-out",
    "X": "request",
}
_DATA = {"data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json"}
_WITH_A_VALUE = _DATA | set(
    """connect-timeout cookie cookie-jar dump-header form form-string header max-time oauth2-bearer
    output referer request retry url user user-agent write-out""".split()
)
_WITHOUT_A_VALUE = set(
    """compressed f fail fail-with-body g get globoff http1.0 http1.1 http2 http3 i include insecure
    k L location N no-buffer path-as-is s S show-error silent v verbose""".split()
)
_OPERATORS = (";", "&", "&&", "|", "||", ">")

Option = tuple[str, str]


def read_curl(text: str) -> Request:
    options = list(_options(_arguments(text)))
    for name, value in options:
        if _names_a_file(name, value):
            raise LeakrateError(
                f"The cURL command's --{name} names a file, and files are not read. Put the "
                "file's text in the command instead."
            )
    last = dict(options)
    url, headers = _url(options), _headers(options)
    data = [_data(name, value) for name, value in options if name in _DATA]
    body = "&".join(data) if data else None
    fields = [value.partition("=")[::2] for name, value in options if name.startswith("form")]
    if fields:
        headers["content-type"], body = MULTIPART, multipart_body(fields)
    elif "get" in last and body:
        url, body = f"{url}{'&' if '?' in url else '?'}{body}", None
    elif body is not None:
        headers.setdefault("content-type", "application/json" if "json" in last else FORM)
    method = last.get("request", "GET" if body is None else "POST")
    return Request(method.upper(), url, headers, body)


def _arguments(text: str) -> list[str]:
    if len(text) > MAX_BYTES:
        raise LeakrateError("The cURL command is over 1 MB. Copy a request with less in it.")
    start = _START.match(text)
    if start is None and _POWERSHELL.search(text):
        raise LeakrateError(
            "This is a PowerShell command. In the same menu of the browser, choose Copy as cURL "
            "(bash) or (cmd), which Firefox calls (POSIX) and (Windows)."
        )
    if start is None:
        raise LeakrateError(f"This is not a cURL command. {HOW_TO_COPY}. Or pass --url.")
    return words_of(text[start.end() :])[1:]


def _options(arguments: list[str]) -> Iterator[Option]:
    """Each option by its long name. What follows the command, such as a pipe, is ignored."""
    words = iter(arguments)
    for word in words:
        if word in ("curl", "curl.exe") or (word in _OPERATORS and {"curl", "curl.exe"} & {*words}):
            raise LeakrateError(
                "There are several cURL commands. Copy only the request that sent your message."
            )
        if word in _OPERATORS:
            return
        if not word.startswith("-"):
            yield "url", word
            continue
        for name, attached in _named_in(word):
            if name in _WITHOUT_A_VALUE:
                yield name, ""
            elif name not in _WITH_A_VALUE:
                raise LeakrateError(
                    f"The cURL option {'-' if len(name) == 1 else '--'}{name[:30]} is not "
                    "supported. Remove it. A proxy or a certificate goes in the config."
                )
            elif (value := attached or next(words, None)) is None:
                raise LeakrateError(f"The cURL command's --{name} has no value. Copy it again.")
            else:
                yield name, value


def _named_in(word: str) -> Iterator[Option]:
    """The options in one word, as in -sSXPOST."""
    if word.startswith("--"):
        yield word[2:].partition("=")[::2]
        return
    for position, letter in enumerate(word[1:], 2):
        name = _SHORT.get(letter, letter)
        if name in _WITH_A_VALUE:
            yield name, word[position:]
            return
        yield name, ""


def _names_a_file(name: str, value: str) -> bool:
    match name:
        case "data" | "data-ascii" | "data-binary" | "json" | "header":
            return value.startswith("@")
        case "data-urlencode":
            return "@" in value and "=" not in value
        case "form":
            return value.partition("=")[2].startswith(("@", "<"))
        case "cookie":
            return bool(value) and "=" not in value
    return False


def _url(options: list[Option]) -> str:
    urls = [value for name, value in options if name == "url"]
    if len(urls) != 1:
        raise LeakrateError(
            f"The cURL command has {'several URLs or stray words' if urls else 'no URL'}. "
            "Copy it again, and leave its quotes as they are."
        )
    # Chrome and Safari guard brackets against curl's own patterns.
    url = re.sub(r"\\([\[\]{}])", r"\1", urls[0])
    url = url if "://" in url else f"http://{url}"
    if user := dict(options).get("user"):
        return url.replace("://", f"://{quote(user, safe=':')}@", 1)
    return url


def _headers(options: list[Option]) -> dict[str, str]:
    """By lower-cased name."""
    values: dict[str, list[str]] = {}
    for option, value in options:
        if option == "header":
            # "Name;" is an empty header, and a leading colon marks one of HTTP/2's own.
            name, _, value = value.partition(":") if ":" in value else (value.rstrip(";"), "", "")
        elif option == "oauth2-bearer":
            name, value = "authorization", f"Bearer {value}"
        else:
            name = option if option in ("cookie", "referer") else ""
        if re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            values.setdefault(name.lower(), []).append(value.strip())
    return {name: ("; " if name == "cookie" else ", ").join(each) for name, each in values.items()}


def _data(option: str, value: str) -> str:
    if option != "data-urlencode":
        return value
    name, _, content = value.partition("=") if "=" in value else ("", "", value)
    return f"{name}={quote(content, safe='')}".removeprefix("=")
