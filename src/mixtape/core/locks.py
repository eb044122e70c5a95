"""Locks that a forked child can take, whichever thread of its parent held them."""

import os
import threading
import weakref

_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()


def new_lock() -> "threading.RLock":
    """Make a reentrant lock."""
    lock = threading.RLock()
    _locks.add(lock)
    return lock


def _release_orphans() -> None:
    for lock in _locks:
        if not lock._is_owned():  # type: ignore[attr-defined]
            lock._at_fork_reinit()  # type: ignore[attr-defined]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_release_orphans)

# Held while an array is updated in place: kernels release the GIL, and threads would lose each other's updates.
writing = new_lock()
