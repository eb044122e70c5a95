"""Names that are not taken yet."""

import itertools
import threading


class UniqueNames:
    """Hands out ``name``, then ``name_1``, ``name_2`` and so on."""

    def __init__(self) -> None:
        self._taken: dict[str, itertools.count[int]] = {}
        self._lock = threading.Lock()

    def claim(self, base: str) -> str:
        """Take the first free name of the series."""
        with self._lock:
            name = base
            while name in self._taken:
                name = f"{base}_{next(self._taken[base])}"
            self._taken[name] = itertools.count(1)
            return name


class _Builders(threading.local):
    def __init__(self) -> None:
        self.stack: list = []


# The NetBuilders whose blocks this thread is in. The innermost one's name goes before those of new nets.
builders = _Builders()
