"""`--cluster`: an executor whose workers are Dask's, on this machine or on others."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import vidstyle
from vidstyle.core.cores import CORES
from vidstyle.errors import VidstyleError, setting
from vidstyle.jobs.memory import tune_allocator
from vidstyle.options import Options

LOOPBACK = "127.0.0.1"
SILENT = logging.CRITICAL + 1
CONNECT_TIMEOUT = 5  # seconds
WORKER_TIMEOUT = 30  # seconds that a scheduler may take to gain its first worker
_WORKER_START = """
import signal
from vidstyle.jobs.process import tune_libraries
signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job's own process stops the workers
tune_libraries()
"""

_dask_settings = Lock()  # they are the whole process's


@dataclass(frozen=True, slots=True)
class Cluster:
    executor: Executor
    slots: int  # workers


@contextmanager
def open_cluster(options: Options) -> Iterator[Cluster]:
    """Start local workers, or join a scheduler. Work that is unfinished at the end of the block is cancelled."""
    try:
        import distributed
    except ImportError as error:
        raise VidstyleError(
            f'{setting("cluster")} needs Dask; in vidstyle\'s folder run: pip install ".[cluster]"'
        ) from error
    with ExitStack() as stack:
        stack.enter_context(_hush)
        local = options.cluster == "local"
        client = stack.enter_context(_connect(_start_workers(options, stack) if local else str(options.cluster)))
        try:
            yield Cluster(client.get_executor(pure=False), _ready_workers(client, options))
        except distributed.KilledWorker as error:
            raise VidstyleError("the same piece of work killed several workers; they may lack memory") from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise VidstyleError(f"lost the Dask scheduler at {options.cluster}") from error


def check_version(theirs: str | None, ours: str, worker: str = "a worker") -> None:
    if theirs != ours:
        found = "no vidstyle" if theirs is None else f"vidstyle {theirs}"
        raise VidstyleError(f"{worker} has {found}, and this is version {ours}; install the same on every worker")


class _Hush:
    """While any job has a cluster: Dask logs tracebacks for faults that it repairs, or that reach the caller anyway."""

    def __init__(self) -> None:
        self._jobs = 0
        self._levels: dict[logging.Logger, int] = {}

    def __enter__(self) -> None:
        with _dask_settings:
            if not self._jobs:
                self._levels = {log: log.level for log in map(logging.getLogger, ("distributed", "distributed.client"))}
                for log in self._levels:
                    log.setLevel(SILENT)
            self._jobs += 1

    def __exit__(self, *_: object) -> None:
        with _dask_settings:
            self._jobs -= 1
            if not self._jobs:
                for log, level in self._levels.items():
                    log.setLevel(level)


_hush = _Hush()


def _start_workers(options: Options, stack: ExitStack) -> str:
    import dask
    from distributed import LocalCluster

    scratch = stack.enter_context(TemporaryDirectory(prefix="vidstyle-", ignore_cleanup_errors=True))
    with _dask_settings, dask.config.set({"temporary-directory": scratch}):
        workers = LocalCluster(
            n_workers=options.jobs or CORES,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},  # Dask's health check cannot be turned off
            memory_limit=0,  # Dask would pause a worker for memory that it cannot free
            preload=[_WORKER_START],
            silence_logs=SILENT,
        )
    return str(stack.enter_context(workers).scheduler_address)


def _connect(address: str) -> Any:
    from distributed import Client
    from distributed.comm import get_address_host_port

    try:
        get_address_host_port(address)  # a client that is given nonsense hangs when it closes
        return Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise VidstyleError(
            f"cannot reach a Dask scheduler at {address}; "
            f"{setting('cluster')} takes 'local' or an address like tcp://host:8786"
        ) from error


def _ready_workers(client: Any, options: Options) -> int:
    """Check and tune the workers, and count them."""

    def installed() -> str | None:  # nested, so that it travels as code to a worker that has no vidstyle
        try:
            return str(__import__("vidstyle").__version__)
        except ImportError:
            return None

    try:
        client.wait_for_workers(1, timeout=WORKER_TIMEOUT)
    except TimeoutError as error:
        raise VidstyleError(f"the Dask scheduler at {options.cluster} has no workers") from error
    versions = client.run(installed)
    for worker, version in versions.items():
        check_version(version, vidstyle.__version__, f"the worker at {worker}")
    client.run(tune_allocator)  # under the limits that Dask sets, every array of a frame is mapped afresh
    return len(versions)
