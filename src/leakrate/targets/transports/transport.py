"""What a transport is: it carries one visitor's turns, and leaves reading them to the reader."""

from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, ClassVar

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Reply
from leakrate.targets.visitor import Visitor


class Transport:
    schemes: ClassVar[tuple[str, ...]] = ("http", "https")
    keeps_the_conversation: ClassVar[bool] = False
    """Whether a second turn continues the first, whatever the config says."""
    sends_the_body: ClassVar[bool] = True

    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.config = visitor.config

    async def ask(self, prompt: str) -> Reply:
        raise NotImplementedError

    async def close(self) -> None:
        """Release whatever this visitor holds open."""

    @classmethod
    def requests_for(cls, config: TargetConfig, turns: int) -> int:
        return turns

    @classmethod
    def shared(cls, config: TargetConfig) -> AbstractAsyncContextManager[Any]:
        """What all visitors use and the run must close, such as a browser."""
        return nullcontext()
