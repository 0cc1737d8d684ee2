"""How many cores this process may use, which in a container or under `taskset` is fewer than the host has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """In cores, for this process's control groups and those above them."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)  # version 1, or 2
            group = Path(name.lstrip("/"))
            for folder in (root / "sys/fs/cgroup" / controllers / level for level in (group, *group.parents)):
                with suppress(OSError):
                    quota, period = " ".join((folder / file).read_text() for file in files).split()
                    if quota.isdecimal():
                        yield int(quota) / int(period)


CORES = usable_cores()
