"""Run many independent jobs: here while that is quickest, and on all cores once it is not."""

import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from rlkatas.engines.engine import switching_seconds
from rlkatas_registry import Parameter, Range, RlkatasError

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS = Parameter("jobs", (int,), range=Range(1, 256))
TRIAL_SECONDS = 0.25  # of work in this process, from which the rest is forecast
WORKER_SECONDS = 1.2  # what it costs to start workers


class _TimeToShareError(BaseException):
    """Abandons the job under way. It passes through `blame`, which is for plugins' faults."""


def worker_count(jobs: int | None) -> int | None:
    """The checked number of processes, or None for all cores. joblib's -1 also means all."""
    return None if jobs in (None, -1) else JOBS.check(jobs)


def run_all(
    work: Callable[[Job, Callable[[float], None]], Result], jobs: Sequence[Job], workers: int | None
) -> Iterator[tuple[int, Result]]:
    """Give each job's index and result, in any order. `workers` is None for all cores.

    `work(job, report)` may call `report` with the share of the job that it has done.
    """
    cores = workers or os.cpu_count() or 1
    done, began = 0, time.perf_counter() - switching_seconds()

    def report(share: float) -> None:
        spent, left = time.perf_counter() - switching_seconds() - began, len(jobs) - done
        if spent >= TRIAL_SECONDS:
            each = spent / max(done + share, 1e-3)
            if each * (left - share) > each * -(-left // cores) + WORKER_SECONDS:
                raise _TimeToShareError

    try:
        while done < len(jobs) and not _backend_is_chosen():
            report(0.0)
            yield done, work(jobs[done], report)
            done += 1
    except _TimeToShareError:
        pass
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

    # Ctrl-C reaches the whole process group. This process alone should answer it.
    quiet = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    options = {} if _backend_is_chosen() else quiet
    parallel = Parallel(workers or -1, return_as="generator_unordered", mmap_mode="r", **options)
    calls = (delayed(_numbered)(work, index, jobs[index]) for index in range(first, len(jobs)))
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")  # about jobs that Ctrl-C cancelled
            yield from parallel(calls)
    except BrokenExecutor as error:
        raise RlkatasError(
            "A worker process died: a plugin crashed it, or memory ran out. Try --jobs 1."
        ) from error


def _numbered(work: Callable[..., Result], index: int, job: object) -> tuple[int, Result]:
    return index, work(job, lambda _: None)
