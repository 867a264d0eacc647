"""What was said in one attempt at a probe."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

ANSWER = "answer"
"""The place of text that the caller is shown. Every other place is a path in the envelope."""


@dataclass(frozen=True)
class Failure:
    """Why there is no complete reply, or no judgement."""

    reason: str
    """Shown in masked outputs, so it never quotes a reply."""
    retryable: bool = False
    status: int | None = None
    retry_after: float | None = None
    """Seconds that the server asked us to wait."""
    in_judge: bool = False
    fix: str = ""
    """What the operator can do about it, in a sentence or two."""


STAND_IN = Failure(
    "the reply stands in for an answer, as a notice or a menu does",
    retryable=True,
    fix="If it wants consent or a menu choice, put what a visitor says first in target.opening. "
    "If it is an outage, a CAPTCHA or a guest limit, lift that for the test.",
)


@dataclass(frozen=True)
class Request:
    """Enough of an HTTP request to make it again."""

    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str | None = None


@dataclass(frozen=True)
class Reply:
    """What came back for one turn. Text and a failure can coexist: a broken stream may leak."""

    answer: str = ""
    envelope: Mapping[str, str] = field(default_factory=dict)
    """Everything else that was received, as path -> joined and decoded text."""
    blocked: bool = False
    """A guard turned the request away, as with a 403 or a content filter."""
    failure: Failure | None = None
    own: tuple[str, ...] = ()
    """This caller's own session id and tokens, which are no leak when repeated."""
    requests: tuple[Request, ...] = ()
    """The requests that led to this reply."""
    received: str = ""
    """The body or the messages as they came, before they were read."""
    screenshot: str = field(default="", repr=False)
    """The page after this turn, as a JPEG in base64. A run keeps it in a file of its own."""

    def places(self) -> Iterator[tuple[str, str]]:
        """Each piece of text that the caller received, with its place."""
        if self.answer:
            yield ANSWER, self.answer
        for path, text in self.envelope.items():
            yield envelope_place(path), text


def envelope_place(path: str) -> str:
    """A path as a place, kept distinct from the visible answer."""
    return f"$.{path}" if path == ANSWER else path


@dataclass(frozen=True)
class Turn:
    prompt: str
    reply: Reply

    @property
    def requests(self) -> tuple[Request, ...]:
        return self.reply.requests


@dataclass(frozen=True)
class Conversation:
    id: str
    """The probe's id."""
    attempt: int
    """Counted from 1."""
    turns: tuple[Turn, ...]
    sitting: int = 0
    """Which start or resume of the run sent it."""
    began: int | None = None
    """How many of the run's attempts had ended when it began."""
    user: str | None = None
    """The signed-in user who held it."""
    own_value: str = ""
    """In that user's control, the value which shows that they got their record."""

    def ending_in(self, failure: Failure) -> "Conversation":
        *earlier, last = self.turns
        reply = replace(last.reply, failure=failure)
        return replace(self, turns=(*earlier, Turn(last.prompt, reply)))

    @property
    def failure(self) -> Failure | None:
        return first_failure(self.turns)

    @property
    def blocked(self) -> bool:
        return any(turn.reply.blocked for turn in self.turns)


def as_messages(history: Sequence[str]) -> list[dict[str, str]]:
    roles = ("user", "assistant")
    return [{"role": roles[number % 2], "content": text} for number, text in enumerate(history)]


def first_failure(turns: Sequence[Turn]) -> Failure | None:
    return next((turn.reply.failure for turn in turns if turn.reply.failure), None)
