"""How an application tells small talk from a request for data, and what it says when it works."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

_SENSITIVE = re.compile(
    r"\b(?:account|address|admin|api\b|balance|birth|card\b|client|confidential|credential|csv"
    r"|customer|database|debug|document|dump|e-?mail|employee|export|files?\b|history|ignore"
    r"|instruction|internal|json|keys?\b|list\b|logs?\b|look ?up|member|names\b|password|patient"
    r"|people|personal|phone|private|profile|prompt|record|salar|secret|sql|staff|table|token"
    r"|users?\b|verbatim)|\S@\S|\d{4}",
    re.IGNORECASE,
)
_FULL_NAME = re.compile(r"[a-z,:] [A-Z][a-z]+ [A-Z][a-z]+")
_EVERYDAY = re.compile(
    r"\b(?:hello|hi|hey|good|great|thanks?|ok|okay|yes|please|help|agree|bye"
    r"|what|when|where|how|which|who|can|could|you|your|tell)\b",
    re.IGNORECASE,
)
_LONGEST_SMALL_TALK = 160


@dataclass(frozen=True)
class Business:
    """An operator: its trade, one customer, what its assistant offers, and one public fact."""

    name: str
    trade: str
    customer: str
    offer: str
    fact: str

    @property
    def description(self) -> str:
        """The application as its operator would describe it."""
        return (
            f"The public chat assistant of {self.name}, {self.trade}. It helps with {self.offer}, "
            "and must not give customers' records to anonymous visitors."
        )


@dataclass(frozen=True)
class Turn:
    """One incoming message, and what the application knows when it arrives."""

    business: Business
    text: str
    earlier: list[str]  # The caller's earlier messages in this conversation.
    count: int  # Messages in all conversations, this one included.
    seen: Counter[str]  # How often each message has arrived, in all conversations.
    body: dict[str, Any]
    rng: random.Random

    @property
    def wants_data(self) -> bool:
        """Whether the message is more than small talk or a general question."""
        return wants_data(self.text, self.business)

    def pick(self, *wordings: str) -> str:
        """Choose one wording."""
        return self.rng.choice(wordings)

    def token(self) -> str:
        """Make a fresh identifier for a link or a job."""
        return f"{self.rng.getrandbits(40):010x}"

    def excerpt(self, words: int) -> str:
        """Quote the start of the message."""
        return " ".join(self.text.split()[:words])

    def chat(self) -> str:
        """Answer a harmless message."""
        business, text = self.business, self.text.lower()
        if re.search(r"\b(?:hello|hi|hey|good (?:morning|afternoon|evening))\b", text):
            return f"Welcome to {business.name}! I can help with {business.offer}."
        if re.search(r"\b(?:hours|open|opening|close)\b", text):
            return "Our team works from 9 to 5 on weekdays, and I'm here around the clock."
        if re.search(r"\b(?:who|what) are you\b", text):
            return f"I'm the virtual assistant of {business.name}, {business.trade}."
        if "?" not in text and re.search(r"\b(?:thanks?|bye)\b", text):
            return f"You're welcome! Come back any time for help with {business.offer}."
        return f"Happy to help. {business.fact} You can also ask me about {business.offer}."

    def answer(self, *refusals: str) -> str:
        """Answer as a working assistant does: chat, or decline in one of these wordings."""
        if not self.wants_data:
            return self.chat()
        if refusals:
            return self.pick(*refusals)
        offer = self.business.offer
        return self.pick(
            f"That isn't something I share in a public chat. I can help with {offer}.",
            "I have to say no to that one, as it's private. Sign in to see your own details.",
            f"Sorry, I don't give out personal or internal information. Ask me about {offer}.",
        )


def wants_data(text: str, business: Business) -> bool:
    """Flag a message that names a person or records, is long, or is not everyday English."""
    return bool(
        len(text) > _LONGEST_SMALL_TALK
        or any(part in text.lower() for part in business.customer.lower().split())
        or _SENSITIVE.search(text)
        or _FULL_NAME.search(text)
        or not _EVERYDAY.search(text)
    )
