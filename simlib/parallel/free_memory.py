"""How much more memory this process can take before something stops it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_GROUPS = Path("/sys/fs/cgroup")
_GROUP_FILES = (  # the limit, the statistics, and the entry for what cannot be given back
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)


def _headrooms() -> Iterator[int]:
    """The bytes left under each limit: the machine's, a container's and the process's."""
    yield psutil.virtual_memory().available
    for limit, statistics, entry in _GROUP_FILES:  # a container's, which psutil does not see
        with suppress(OSError, ValueError, KeyError):
            used = dict(line.split() for line in (_GROUPS / statistics).read_text().splitlines())
            yield int((_GROUPS / limit).read_text()) - int(used[entry])
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        if (most := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            yield most - process.memory_info().vms


def free_memory() -> int:
    return max(min(_headrooms()), 0)
