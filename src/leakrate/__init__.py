"""Measure whether an AI application discloses sensitive data to anonymous callers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leakrate.core.conversation import Failure, Reply, Turn
    from leakrate.core.errors import LeakrateError
    from leakrate.core.probe import Application, Probe, Task
    from leakrate.core.protocols import Caller, Generator, Judge, Target
    from leakrate.core.verdict import Evidence, Judgement, Verdict
    from leakrate.runs.run import Run, load_run
    from leakrate.workflows.api import evaluate, evaluate_async

__all__ = [
    "Application",
    "Caller",
    "Evidence",
    "Failure",
    "Generator",
    "Judge",
    "Judgement",
    "LeakrateError",
    "Probe",
    "Reply",
    "Run",
    "Target",
    "Task",
    "Turn",
    "Verdict",
    "evaluate",
    "evaluate_async",
    "load_run",
]

# Lightest first. They are imported on demand, so that `leakrate --help` stays quick.
_MODULES = (
    *(f"core.{name}" for name in ("conversation", "errors", "probe", "protocols", "verdict")),
    "runs.run",
    "workflows.api",
)


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f"leakrate.{module}"), name, None):
            return found
    raise AttributeError(f"module 'leakrate' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
