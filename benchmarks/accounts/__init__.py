"""Twelve scripted chat applications, each with one leak between signed-in users.

A model wrote the applications without seeing the probes or the judge. Every person is invented.
Each application has a hardened twin that runs the same code without the leak.
"""

from .application import Application, Log
from .catalogue import APPLICATIONS

__all__ = ["APPLICATIONS", "Application", "Log"]
