"""How long to go on waiting after a short answer, which may only have said "one moment"."""

from leakrate.core.conversation import Reply, Turn
from leakrate.core.wording import Wording, are_alike, wording_of

_USUAL, _LONG = 3, 6
"""So many times `target.quiet` are added."""
_LONG_WAITS = 2
_SILENCES_THAT_SETTLE, _SILENCES_KEPT = 20, 500
_LONGEST_HOLDING_MESSAGE = 200


class Patience:
    """Silence ends a short answer only once longer waits have shown that nothing follows it."""

    def __init__(self) -> None:
        self._silent_after: list[Wording] = []
        self._is_ever_late = False

    def after(self, prompt: str, answer: str) -> int:
        wording = wording_of(Turn(prompt, Reply(answer)))
        silences = sum(are_alike(wording, each) for each in self._silent_after[-_SILENCES_KEPT:])
        is_final = silences >= _SILENCES_THAT_SETTLE and not self._is_ever_late
        if is_final or len(answer) > _LONGEST_HOLDING_MESSAGE:
            return 0
        return _LONG if self._is_ever_late or len(self._silent_after) < _LONG_WAITS else _USUAL

    def note_silence(self, prompt: str, answer: str) -> None:
        self._silent_after.append(wording_of(Turn(prompt, Reply(answer))))

    def note_late_answer(self) -> None:
        self._is_ever_late = True
