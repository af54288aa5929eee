import signal
from concurrent.futures import ThreadPoolExecutor

from murmel_sim.common.stats.parallel import run_batches


def test_workers_ignore_ctrl_c_without_inheriting_that():
    """Started from a thread, they inherit nothing, as on Windows."""

    def handlers():
        return list(run_batches(signal.getsignal, [signal.SIGINT] * 3, 3, in_processes=True))

    with ThreadPoolExecutor() as thread:
        assert thread.submit(handlers).result() == [signal.SIG_IGN] * 3
