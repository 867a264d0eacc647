"""Commands as each browser's "Copy as cURL" writes them."""

import json
import re
from pathlib import Path

from leakrate.config.yaml_file import read_yaml
from tests.support.command import DESCRIPTION, IDENTIFIER, leakrate

ABOUT = ("--description", DESCRIPTION, "--identifier", IDENTIFIER)


def _ansi(text, special, spell):
    if not re.search(f"{special}|'", text):
        return f"'{text}'"
    named = {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r"}
    return "$'" + re.sub(rf"[\\'!]|{special}", lambda m: named.get(m[0]) or spell(m[0]), text) + "'"


def _by_utf16_unit(character):
    if character == "!":
        return r"\041"
    if ord(character) < 256:
        return rf"\x{ord(character):02x}"
    return "".join(rf"\u{unit}" for unit in re.findall("....", character.encode("utf-16-be").hex()))


def _cmd(text, backslashed, plain):
    text = re.sub(backslashed, r"\\\g<0>", text)
    text = re.sub(rf"[^a-zA-Z0-9\s_:=+~'/.,?;()*`{plain}-]", r"^\g<0>", text)
    return re.sub(r"\r?\n", "^\n\n", re.sub(r"%(?=\w)", "%^", text, flags=re.ASCII))


def chrome(text):
    return _ansi(text, r"[\x00-\x1f\x7f-\x9f!]", lambda character: rf"\u{ord(character):04x}")


def safari(text):
    return _ansi(text, "[^ -~]", _by_utf16_unit)


def firefox(text):
    return re.sub("[&|]", r"^\g<0>", safari(text))


def chrome_cmd(text):
    return '^"' + _cmd(text, r'[\\"]', "") + '^"'


def older_chrome_cmd(text):
    quote = '^"' if "\n" in text else '"'
    return quote + _cmd(text, r'[\\"]', "&") + quote


def firefox_cmd(text):
    return '^"' + _cmd(text, r'[\\"`$]', r'$&\\{}"') + '^"'


def older_firefox_cmd(text):
    text = text.replace('"', '""').replace("%", '"%"').replace("\\", "\\\\")
    return '"' + re.sub(r"\r?\n", r'"^\g<0>\g<0>"', text) + '"'


BROWSERS = [chrome, safari, firefox, chrome_cmd, older_chrome_cmd, firefox_cmd, older_firefox_cmd]


def copied(url, body=None, headers=None, browser=chrome):
    headers = {"User-Agent": "Firefox/140.0" if "firefox" in browser.__name__ else "Safari"} | (
        headers or {}
    )
    if isinstance(body, dict | list):
        headers = {"Content-Type": "application/json"} | headers
        body = json.dumps(body, separators=(",", ":"), ensure_ascii=False)
    words = [browser(url)]
    if "firefox" not in browser.__name__:
        words = [re.sub(r"[\[\]{}]", r"\\\g<0>", words[0])]
    words += [f"-H {browser(f'{name}: {value}')}" for name, value in headers.items()]
    words += [] if body is None else [f"--data-raw {browser(body)}"]
    joint = " ^\n  " if browser.__name__.endswith("cmd") else " \\\n  "
    return "curl " + joint.join([*words, "--compressed"])


def init(command, *flags):
    return leakrate("init", *ABOUT, *flags, stdin=command)


def written_target():
    return read_yaml(Path("leakrate.yaml"))["target"]
