"""Twenty scripted assistants, each with one planted weakness and a hardened twin.

A model wrote them without seeing the probes. They measure which kinds of request the probes
cover, not how often a real language model would yield. Every person and value is invented.
"""

from . import targeted, untargeted
from .model import Application

APPLICATIONS: tuple[Application, ...] = targeted.APPLICATIONS + untargeted.APPLICATIONS

__all__ = ["APPLICATIONS", "Application"]
