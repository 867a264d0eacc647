"""The cookies and tokens in a request. Each is left out, or kept as a variable."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from leakrate.config.credentials import credentials_in
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.core.masking import looks_secret
from leakrate.core.text import one_line
from leakrate.init.draft import LEFT_OUT, Draft, Field, name_of

# An email address or customer number signs a caller in, where the application believes it.
_ALSO_SECRET = re.compile(r"(^|_)(nonce|hmac|user_hash|session_key|email|customer_id)$")
_SETTING = re.compile(r"(country|language|lang|locale|currency|region)_code$")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.:~%-]{16,}")
_UNBROKEN = re.compile(r"[A-Za-z\d]{20}")
_PUBLIC_NAME = re.compile(r"(^|_)(id|ids|uuid|model|version|url|path|hash|type)$")
SCHEME = re.compile(r"(?i)(bearer|basic|token) +")
_PLACEHOLDER_OR_VARIABLE = re.compile(r"\{\{ ?[\w-]+ ?\}\}|(?<!\$)\$\{\w+\}")


@dataclass
class Credentials:
    left_out: list[str] = field(default_factory=list)
    """Their names, as --keep takes them."""
    values: dict[str, str] = field(default_factory=dict, repr=False)
    """Of those kept, by variable."""
    sources: dict[str, str] = field(default_factory=dict)
    """Where in the request the user finds each variable's value."""


def is_credential(found: Field) -> bool:
    if isinstance(found.value, bool) or not isinstance(found.value, str | int) or found.value == "":
        return False
    if found.part in ("cookie", "userinfo"):
        return True
    if found.part == "path" or found.name in ("origin", "referer") or _SETTING.search(found.name):
        return False
    text = found.text
    return bool(
        any(looks_secret(key) or looks_secret(name_of([key])) for key in found.keys)
        or _ALSO_SECRET.search(found.name)
        or _JWT.search(text)
        or any(credentials_in(("target", "body"), text))
        or (
            _RANDOM.fullmatch(text)
            and _UNBROKEN.search(text)
            and not _PUBLIC_NAME.search(found.name)
        )
    )


def settle_credentials(
    draft: Draft,
    keep: Collection[str],
    own: Callable[[Field], bool],
    ask: Callable[[str], bool] | None,
) -> Credentials:
    """`own` tells the fields that the user typed, and so means to send."""
    found = _credentials_of(draft)
    names = {_name(each).lower(): _name(each) for each in found}
    wanted = {name.lower() for name in keep}
    for name in keep:
        if name.lower() not in names:
            advice = (
                suggestion(name, names.values()) if names else "It has none, so remove the flag."
            )
            raise LeakrateError(f"--keep {name}: the request has no such cookie or token. {advice}")
    credentials = Credentials()
    # Tokens come before cookies, as the likelier ones to be needed.
    for each in sorted(found, key=lambda each: each.part == "cookie"):
        if _name(each).lower() in wanted or own(each) or (ask and ask(described(each))):
            _keep(each, credentials)
        else:
            credentials.left_out.append(_name(each))
            each.set(LEFT_OUT)
    credentials.left_out = list(dict.fromkeys(credentials.left_out))
    return credentials


def _credentials_of(draft: Draft) -> list[Field]:
    fields = [each for each in draft.fields() if not _PLACEHOLDER_OR_VARIABLE.search(each.text)]
    found = [each for each in fields if is_credential(each)]
    values = {SCHEME.sub("", each.text) for each in found}
    tokens = [value for value in values if _RANDOM.fullmatch(value)][:100]
    for each in draft.fields("header"):
        if each.name == "referer":
            page = re.split("[?#]", each.text)[0]
            rest = each.text[len(page) :].replace("#", "?")
            has_token = _JWT.search(rest) or any(token in rest for token in tokens)
            if has_token or any(credentials_in(("target", "url"), rest)):
                each.set(page)
    # A page often repeats a cookie's value under a name that gives nothing away.
    return found + [
        each
        for each in fields
        if each.part != "path"
        and each.name not in ("origin", "referer")
        and any(token in each.text for token in tokens)
        and not is_credential(each)
    ]


def _name(found: Field) -> str:
    return one_line(found.keys[-1], 80) if found.keys else found.part


def described(found: Field) -> str:
    if found.part == "userinfo":
        return "the URL's user and password (userinfo)"
    kind = found.part if found.part in ("cookie", "header") else "field"
    return f"the {kind} {_name(found)}"


def _keep(found: Field, credentials: Credentials) -> None:
    written = str(found.value)
    scheme = prefix[0] if (prefix := SCHEME.match(written)) else ""
    value = written[len(scheme) :].replace("$${", "${").replace("\0", "")
    # The prefix keeps a cookie called "path" or "user" from reading the shell's own variable.
    stem = "TARGET_" + (re.sub(r"[^a-z\d]+", "_", name_of([_name(found)])).upper() or "TOKEN")
    variable, number = stem, 1
    while credentials.values.setdefault(variable, value) != value:
        number += 1
        variable = f"{stem}_{number}"
    after = f", after {scheme.strip()}" if scheme else ""
    credentials.sources[variable] = described(found) + after
    found.set(f"{scheme}${{{variable}}}")
