"""Ending a program that hangs."""

import faulthandler
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)
_GRACE_SECONDS = 10


class WatcherThread(threading.Thread):
    """Interrupts the process after ``timeout_secs``, unless ``completed`` is set, and ends it if that is no help."""

    def __init__(self, timeout_secs: float) -> None:
        super().__init__(daemon=True)
        self.timeout_secs, self.completed = timeout_secs, threading.Event()

    def run(self) -> None:
        if self.completed.wait(self.timeout_secs):
            return
        logger.error("not done after %s seconds, so the process is ended; its threads are here:", self.timeout_secs)
        faulthandler.dump_traceback(sys.__stderr__ or 2)
        os.kill(os.getpid(), signal.SIGINT)
        threading.Event().wait(_GRACE_SECONDS)
        os._exit(1)


@contextmanager
def CompleteInTimeOrDie(timeout_secs: float) -> Iterator[None]:
    """End the process if the block takes longer than this."""
    watcher = WatcherThread(timeout_secs)
    watcher.start()
    try:
        yield
    finally:
        watcher.completed.set()


def EuthanizeIfNecessary(timeout_secs: float = 120) -> None:
    """End the process if it is still there after this long, as when a thread blocks its exit."""
    WatcherThread(timeout_secs).start()
