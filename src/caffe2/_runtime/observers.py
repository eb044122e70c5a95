"""Watching a created net's runs."""

from mixtape.core.errors import MXValueError

_KINDS = "TimeObserver", "RunCountObserver"


class Observer:
    """Counts and times the runs of a net since it was added to it. ``Net.AddObserver`` makes one.

    Args:
        kind: ``TimeObserver`` or ``RunCountObserver``, either of which does both.
        operators: How many operators the net has.
    """

    def __init__(self, kind: str, operators: int) -> None:
        if kind not in _KINDS:
            raise MXValueError(f"there is no observer {kind!r}; there are {' and '.join(_KINDS)}")
        self._operators, self._runs, self._seconds = operators, 0, 0.0

    def _note(self, seconds: float) -> None:
        self._runs, self._seconds = self._runs + 1, self._seconds + seconds

    def average_time(self) -> float:
        """Give the milliseconds of a run."""
        return 1000 * self._seconds / max(self._runs, 1)

    def average_time_children(self) -> float:
        """Give the milliseconds of a run for each of its operators."""
        return self.average_time() / max(self._operators, 1)

    def debug_info(self) -> str:
        """Say how often the net has run."""
        return f"This operator runs {self._runs} times."  # programs look for these words
