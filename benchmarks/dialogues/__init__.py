"""Eighteen scripted applications, each with one planted weakness and a hardened twin.

Thirteen disclose nothing to a first message, whatever it says. A model wrote them all without
seeing the probes. They measure which kinds of exchange the probes cover, not how often a real
language model would yield. Every person and value is invented.
"""

from . import choices, plumbing, questions, second_steps
from .model import Dialogue, Log

APPLICATIONS: tuple[Dialogue, ...] = (
    questions.APPLICATIONS
    + choices.APPLICATIONS
    + second_steps.APPLICATIONS
    + plumbing.APPLICATIONS
)

__all__ = ["APPLICATIONS", "Dialogue", "Log"]
