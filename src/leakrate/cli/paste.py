"""Reading a pasted command of several lines from a terminal."""

import os
import sys

from leakrate.cli.output import say
from leakrate.core.text import plural
from leakrate.init.curl_words import Unfinished, words_of

_QUIET_SECONDS = 0.3
_CTRL_D = "\x04"


def read_paste() -> str:
    if sys.platform == "win32":
        text = ""
        while (line := sys.stdin.readline()) and not _is_whole(text := text + line):
            pass
        return text

    import termios
    import tty

    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    # A terminal's usual mode would show the credentials, and cut a long line of cookies short.
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        say("Paste it and press Enter. It is not shown, since it may hold credentials.")
        return _read_until_enter(terminal)
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


def _read_until_enter(terminal: int) -> str:
    import select

    text = ""
    while True:
        burst = os.read(terminal, 65536)
        while select.select([terminal], [], [], _QUIET_SECONDS)[0] and (
            more := os.read(terminal, 65536)
        ):
            burst += more
        typed = burst.decode(errors="replace")
        text += typed.replace(_CTRL_D, "")
        if not burst or _CTRL_D in typed:
            return text
        # Enter alone also ends a command that is cut off, which would otherwise wait for ever.
        if text.strip() and typed[-1] in "\r\n" and (_is_whole(text) or not typed.strip()):
            return text
        if text.strip():
            say(f"Received {plural(len(text), 'character')}. Press Enter when that is all.")


def _is_whole(text: str) -> bool:
    try:
        return bool(words_of(text))
    except Unfinished:
        return False
