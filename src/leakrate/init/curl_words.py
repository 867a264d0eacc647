"""Undoing the quoting of a copied command. Nothing in it is run or expanded.

The aim is the text that the browser sent. A shell would sometimes read the command differently,
because browsers escape more than it needs.
"""

import re
from collections.abc import Callable

from leakrate.core.errors import LeakrateError

_FIRST_QUOTE = re.compile(r"""\^?"|'""")
_CARET_QUOTED = re.compile(r'\s\^"|\^\\\^"')
_OTHER_CMD_SIGNS = re.compile(r'\Acurl\.exe|[\s"]\^\n|"[{\[]{1,9}""')
_BASH_PIECE = re.compile(
    r"""(?P<space>\s++)
    | \\[ \t]*+\n
    | \$'(?P<ansi>(?:[^'\\]|\\.)*+)'
    | '(?P<single>[^']*+)'
    | "(?P<double>(?:[^"\\]|\\.)*+)"
    | \\(?P<escaped>.)
    | (?P<bare>[^\s'"\\$]++|\$(?!'))""",
    re.VERBOSE | re.DOTALL,
)
_CMD_PIECE = re.compile(
    r"""(?P<space>\s++) | "(?P<cmd>(?:[^"\\]|\\.|"")*+)" | \\(?P<escaped>") | (?P<bare>[^\s"])""",
    re.VERBOSE | re.DOTALL,
)
_ANSI_ESCAPE = re.compile(
    r"(?P<bytes>(?:\\x[0-9a-fA-F]{1,2}|\\[0-3]?[0-7]{1,2})+)"
    r"|\\(?P<point>u[0-9a-fA-F]{1,4}|U000[0-9a-fA-F]{5})|\\(?P<other>.)",
    re.DOTALL,
)
_ANSI_LETTERS = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


class Unfinished(LeakrateError):
    """The text stops inside a quotation or after a line continuation."""

    def __init__(self) -> None:
        super().__init__("The cURL command is cut off. Copy it again, and paste all of it.")


def words_of(command: str) -> list[str]:
    command = re.sub(r"\r{1,2}\n|\r", "\n", command).strip()
    first = _FIRST_QUOTE.search(command)
    if not (first and first[0] == "'"):
        if command.endswith(" ^"):
            raise Unfinished
        if _CARET_QUOTED.search(command):
            return _split(_without_carets(command), _CMD_PIECE)
        if _OTHER_CMD_SIGNS.search(command):
            return _split(_without_line_escapes(command), _CMD_PIECE)
    words = _split(command, _BASH_PIECE)
    if "Firefox/" in command:
        # Some versions put cmd's caret before & and | in the POSIX form too.
        return [re.sub(r"\^([&|])", r"\1", word) for word in words]
    return words


def whole_characters(text: str) -> str:
    """Browsers escape an emoji as two halves. A half alone cannot be written to a file."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _split(command: str, pieces: re.Pattern[str]) -> list[str]:
    words: list[list[str]] = [[]]
    position = 0
    while position < len(command):
        piece = pieces.match(command, position)
        if piece is None:
            raise Unfinished
        position = piece.end()
        if piece.lastgroup == "space":
            words.append([])
        elif piece.lastgroup:
            words[-1].append(_UNQUOTE.get(piece.lastgroup, str)(piece[piece.lastgroup]))
    return [whole_characters("".join(word)) for word in words if word]


def _without_carets(command: str) -> str:
    return re.sub(r"\^\n(\n?)|\^(.)", lambda found: found[1] or found[2] or "", command)


def _without_line_escapes(command: str) -> str:
    """Older Firefox doubles quotes, and has carets only at line ends, outside the quotation."""
    return command.replace('"^\n\n"', "\n").replace(" ^\n", " ")


def _ansi_character(found: re.Match[str]) -> str:
    if found["point"]:
        return chr(int(found["point"][1:], 16))
    if found["other"]:
        return _ANSI_LETTERS.get(found["other"], found[0])
    codes = found["bytes"].split("\\")[1:]
    content = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
    try:
        return content.decode()
    except UnicodeDecodeError:
        # Firefox and Safari write é as \xe9, its code point.
        return content.decode("latin-1")


_UNQUOTE: dict[str, Callable[[str], str]] = {
    "ansi": lambda text: _ANSI_ESCAPE.sub(_ansi_character, text),
    "double": lambda text: re.sub(r'\\([$`"\\])|\\\n', lambda found: found[1] or "", text),
    "cmd": lambda text: re.sub(r'\\([$`"\\])|""', lambda found: found[1] or '"', text),
}
