"""Run many independent jobs: here at first, and on all cores if they take a while."""

import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from rlkatas_registry import Parameter, Range, RlkatasError

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS = Parameter("jobs", (int,), range=Range(1, 256))
ALONE_SECONDS = 2.0  # starting workers takes over a second, so shorter work is done without them


def worker_count(jobs: int | None) -> int | None:
    """The checked number of processes, or None for all cores. joblib's -1 also means all."""
    return None if jobs in (None, -1) else JOBS.check(jobs)


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None, is_long: bool = False
) -> Iterator[tuple[int, Result]]:
    """Give each job's index and result, in any order. `workers` is None for all cores.

    Unless the work `is_long`, it begins in this process. After a while, workers get what is
    left, if that is worth starting them for.

    """
    done, began = 0, time.perf_counter()
    while done < len(jobs) and not _backend_is_chosen():
        is_alone = done == len(jobs) - 1 or (workers or os.cpu_count()) == 1
        spent = time.perf_counter() - began
        left = spent * (len(jobs) - done) / max(done, 1)
        if not is_alone and (is_long or min(spent, left) >= ALONE_SECONDS):
            break
        yield done, work(jobs[done])
        done += 1
    if done < len(jobs):
        yield from _on_workers(work, jobs, done, workers and min(workers, len(jobs)))


@contextmanager
def dask_cluster(address: str, workers: int | None) -> Iterator[None]:
    """Send jobs to the Dask scheduler at this address, or to a new cluster if it is "local"."""
    try:
        from distributed import Client
    except ImportError as error:
        raise RlkatasError("That needs Dask. Add the `dask` extra of rlkatas.") from error
    from joblib import parallel_config

    local: dict[str, Any] = {"n_workers": workers, "threads_per_worker": 1, "host": "127.0.0.1"}
    try:
        if address == "local":
            client = Client(**local, dashboard_address="127.0.0.1:0")
        else:
            client = Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise RlkatasError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client, parallel_config(backend="dask"):
        yield


def _backend_is_chosen() -> bool:
    """Whether the caller has picked a joblib backend, such as Dask's."""
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import LokyBackend, get_active_backend

    return not isinstance(get_active_backend()[0], LokyBackend)


def _on_workers(
    work: Callable[..., Result], jobs: Sequence[Any], first: int, workers: int | None
) -> Iterator[tuple[int, Result]]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    options = {} if _backend_is_chosen() else {"initializer": _begin_worker}
    parallel = Parallel(workers or -1, return_as="generator_unordered", mmap_mode="r", **options)
    calls = (delayed(_numbered)(work, index, jobs[index]) for index in range(first, len(jobs)))
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")  # about jobs that Ctrl-C cancelled
            with _hangup_blocked():
                results = parallel(calls)
            yield from results
    except BrokenExecutor as error:
        raise RlkatasError(
            "A worker process died: a plugin crashed it, or memory ran out. Try --jobs 1."
        ) from error


@contextmanager
def _hangup_blocked() -> Iterator[None]:
    """Processes inherit this. joblib's resource tracker must outlive a SIGHUP to tidy up."""
    if sys.platform == "win32" or _backend_is_chosen():
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin_worker() -> None:
    # Ctrl-C reaches the whole process group. The main process alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])


def _numbered(work: Callable[..., Result], index: int, job: object) -> tuple[int, Result]:
    return index, work(job)
