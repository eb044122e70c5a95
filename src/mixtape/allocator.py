"""Have the C library keep freed buffers for the next step.

glibc hands every large buffer back to the system, so each step of a network would fault all of its pages in anew.
"""

import ctypes
import os
import platform
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
LARGEST_KEPT_BUFFER = 32 << 20  # glibc takes no more
MOST_KEPT = 1 << 30


@cache
def keep_freed_buffers() -> None:
    """Tune glibc's allocator for this process, unless there is another or the user has tuned it."""
    tuned_by_user = any(name.startswith("MALLOC_") for name in os.environ) or "GLIBC_TUNABLES" in os.environ
    if platform.libc_ver()[0] == "glibc" and not tuned_by_user:
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, LARGEST_KEPT_BUFFER)
        mallopt(_M_TRIM_THRESHOLD, MOST_KEPT)
