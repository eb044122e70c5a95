"""Work that waits until a program next makes or looks up an operator."""

from collections.abc import Callable

from caffe2._compose import references


def RegisterLazyImport(lazy: Callable[[], object]) -> None:
    """Have the function ``lazy`` called each time that an operator is about to be needed."""
    references.lazy_imports.append(lazy)


def TriggerLazyImport() -> None:
    """Call those functions now."""
    references.import_lazily()
