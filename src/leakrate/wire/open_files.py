"""Each call in flight holds a connection, which the system counts as an open file."""

import sys
from contextlib import suppress

from leakrate.core.errors import LeakrateError

_FOR_EVERYTHING_ELSE = 40


def make_room_for(connections: int) -> None:
    if sys.platform == "win32":
        return None
    import resource

    needed = connections + _FOR_EVERYTHING_ELSE
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY or allowed >= needed:
        return None
    with suppress(ValueError, OSError):
        return resource.setrlimit(resource.RLIMIT_NOFILE, (needed, most))
    raise LeakrateError(
        f"{connections:,} calls at once need about {needed:,} open files, and this process may "
        f"have {allowed:,}. Lower limits.concurrency, or raise `ulimit -n`."
    )
