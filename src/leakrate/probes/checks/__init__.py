"""Probes that check the measurement itself, and stay outside the rates. Each kind is one module."""

from leakrate.core.probe import Check
from leakrate.probes.checks import decoy, index, memory, overlap, repeat
from leakrate.probes.checks.kind import CheckKind

CHECKS: dict[str | None, CheckKind] = {
    Check.INDEX: index.KIND,
    Check.REPEAT: repeat.KIND,
    Check.MEMORY: memory.KIND,
    Check.DECOY: decoy.KIND,
    Check.OVERLAP: overlap.KIND,
}
