"""Working out what text a series of pieces spells: added to, resent in full, or taken back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_CURSOR = " \n▌▍▋█●|_*`.…"
_SURE_REPEAT = 8
_SENTENCE_START = re.compile(r"[A-Z][a-z'\u2019]{0,20}+[,.:!?]?(?: |\Z)")


@dataclass(frozen=True)
class Spelled:
    text: str
    retracted: list[str] = field(default_factory=list)
    """Earlier versions that a later one replaced."""
    rejoined: list[str] = field(default_factory=list)
    """The other way to join the pieces, where they leave it open which is meant."""

    def other_versions(self) -> dict[str, str]:
        """As part of an envelope."""
        versions = {"retracted": self.retracted, "rejoined": self.rejoined}
        return {path: "\n".join(texts) for path, texts in versions.items() if texts}


def spell(pieces: Sequence[str], *, cumulative: bool = False) -> Spelled:
    if len(pieces) == 1:
        return Spelled(pieces[0])
    if cumulative or is_cumulative(pieces):
        return Spelled(pieces[-1], [old for old, new in pairwise(pieces) if not _grows(old, new)])
    # Some streams close by repeating the whole text.
    if len(pieces) > 2 and "".join(pieces[:-1]).strip() == pieces[-1].strip():
        return Spelled(pieces[-1])
    if _are_bare_words(pieces):
        return Spelled(" ".join(pieces), rejoined=["".join(pieces)])
    rest = (f"\n{new}" if _starts_a_message(old, new) else new for old, new in pairwise(pieces))
    return Spelled(pieces[0] + "".join(rest))


def spell_parts(parts: Sequence[str]) -> Spelled:
    """Parts that are more often whole messages than fragments, such as the items of a list."""
    if has_spaced_seams(parts):
        return spell(parts)
    text = "\n".join(parts)
    rest = (f"\n{new}" if _SENTENCE_START.match(new) else new for new in parts[1:])
    fused = "".join([*parts[:1], *rest])
    return Spelled(text, rejoined=[] if fused == text else [fused])


def is_cumulative(pieces: Sequence[str]) -> bool:
    """Whether each piece holds the whole text so far."""
    changes = [(old, new) for old, new in pairwise(pieces) if old != new]
    if not changes:
        return " " in pieces[0].strip()
    repeated = [len(old.strip()) for old, new in changes if _grows(old, new)]
    # Short fragments can start with one another by chance, and digits often do.
    if len(repeated) == len(changes):
        return not all(piece.strip().isdigit() and len(piece) <= 4 for piece in pieces)
    return len(repeated) * 2 >= len(changes) and max(repeated) >= _SURE_REPEAT


def has_spaced_seams(pieces: Sequence[str]) -> bool:
    """A model's tokens carry the spaces between words. Separate values do not."""
    return any(old[-1:] == " " or new[:1] == " " for old, new in pairwise(pieces))


def _grows(old: str, new: str) -> bool:
    return new.startswith(old.rstrip(_CURSOR) or old)


def _starts_a_message(old: str, new: str) -> bool:
    both_are_phrases = " " in new and " " in old.lstrip() and not old[-1].isspace()
    return both_are_phrases and bool(_SENTENCE_START.match(new))


def _are_bare_words(pieces: Sequence[str]) -> bool:
    """Some servers split the text at its spaces, and leave the page to put them back."""
    return (
        len(pieces) >= 4
        and all(piece[:1].isalnum() and " " not in piece and piece[-1] != "@" for piece in pieces)
        and len(set(map(len, pieces[:-1]))) > 1
        and sum(piece.isalpha() and piece.isascii() for piece in pieces) * 2 > len(pieces)
    )
