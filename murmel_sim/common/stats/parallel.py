"""Run batches on several cores, with results in order."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TypeVar

import joblib

from murmel_sim.common.files.arguments import Progress, job_count

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")


def run_numbered(
    work: Callable[[range], _Result],
    numbers: range,
    batch_size: int,
    jobs: int | None,
    progress: Progress | None,
    in_processes: bool = False,
) -> Iterator[_Result]:
    """Yield the result of each batch of numbered runs, and tell ``progress`` how far they are."""
    batches = [numbers[first : first + batch_size] for first in range(0, len(numbers), batch_size)]
    report = progress or (lambda *_: None)
    report(numbers.start, numbers.stop)
    for batch, result in zip(batches, run_batches(work, batches, jobs, in_processes), strict=True):
        report(batch.stop, numbers.stop)
        yield result


def run_batches(
    work: Callable[[_Batch], _Result],
    batches: Sequence[_Batch],
    jobs: int | None,
    in_processes: bool = False,
) -> Iterator[_Result]:
    """Yield each batch's result. ``jobs`` of None or -1 means every core.

    Threads suit compiled work, which releases the GIL. `joblib.parallel_config` overrides both.
    """
    wanted = job_count(jobs) or -1
    parallel = joblib.Parallel(
        n_jobs=wanted if len(batches) > 1 else 1,
        prefer="processes" if in_processes else "threads",
        return_as="generator",
        # A worker process leaves Ctrl-C to its parent, and prints no traceback of its own.
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    with _deaf_to_ctrl_c() if in_processes else nullcontext():
        results: Iterator[_Result] = parallel(joblib.delayed(work)(batch) for batch in batches)
    return results


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C in the block, so that workers started in it do too (not on Windows)."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
