"""Sums over the contexts of one process, which run one after another and so cannot wait for each other.

MXNet's engine holds a context's work back until the others reach the same sum. Here the context goes on with its own
share as a provisional total, and a journal notes each call that depends on that. Once all open sums have their shares,
the calls run again in an order that interleaves the contexts, into the buffers that arrays and the tape already hold.
"""

import functools
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from graphlib import CycleError
from typing import Any, ParamSpec, TypeVar

from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from mixtape.core.errors import MXNetError
from mixtape.core.gradient import attach
from mixtape.core.journal import Diverged, Journal

P = ParamSpec("P")
R = TypeVar("R")
Beyond = Callable[[Tensor], Tensor] | None  # adds what other processes have
_MOST_OPEN, _THREAD_WAIT_SECONDS = 100, 60
_READS = Tensor.numpy, Tensor.tolist, Tensor.__array__
_REMEDY = "Run all contexts' forward and backward passes first, or give SyncBatchNorm num_devices=1"


class _Sum:
    def __init__(self, expected: int, beyond: Beyond) -> None:
        self.expected, self.beyond = expected, beyond
        self.shares: dict[Hashable, Tensor] = {}
        self.steps: list[tuple[int, int]] = []  # at which each context gives its share, and takes the total

    def add_up(self) -> None:
        first, *others = self.shares.values()
        total = sum((share.to(first.device) for share in others), first)
        total = self.beyond(total) if self.beyond else total
        for share in self.shares.values():
            share.copy_(total)


class _Thread(threading.local):
    watchers: ExitStack | None = None
    is_busy = False  # with this module's own calls
    passes = 0  # backward passes under way


_thread, _changed = _Thread(), threading.Condition()
_journal: Journal | None = None
_open: dict[Hashable, list[_Sum]] = {}
_complete: list[_Sum] = []
_on_tapes: weakref.WeakSet[_Sum] = weakref.WeakSet()


@contextmanager
def _unwatched() -> Iterator[None]:
    with _changed:
        before, _thread.is_busy = _thread.is_busy, True
        try:
            yield
        finally:
            _thread.is_busy = before


def _forget() -> None:
    global _journal
    _journal = None
    _open.clear()
    _complete.clear()
    _changed.notify_all()


def _before_reading(tensor: Tensor) -> None:
    """Wait for other threads to make a provisional value final, or refuse to give it out."""
    if threading.current_thread() is not threading.main_thread():
        _changed.wait_for(lambda: not (_journal and _journal.is_provisional(tensor)), _THREAD_WAIT_SECONDS)
    if _journal and _journal.is_provisional(tensor):
        waiting = next(iter(_open.values()))[0]
        _forget()
        raise MXNetError(
            f"a value was read while SyncBatchNorm had the batches of only {len(waiting.shares)} of its "
            f"{waiting.expected} contexts. {_REMEDY}"
        )


class _Calls(TorchDispatchMode):
    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or it would be imported

    def __torch_dispatch__(
        self, func: Any, types: object, args: Sequence[Any] = (), kwargs: Mapping[str, object] | None = None
    ) -> object:
        if _journal is None or _thread.is_busy:
            return func(*args, **kwargs or {})
        with _unwatched():
            if func.__name__.startswith("_local_scalar_dense") and args[0].is_floating_point():
                _before_reading(args[0])
            return _journal.follow(func, args, kwargs or {}) if _journal else func(*args, **kwargs or {})


class _Reads(TorchFunctionMode):
    """Sees the ways to Python that pass ATen by. Whole numbers may be a kernel's sizes, and need only stay the same."""

    def __torch_function__(
        self, func: Any, types: object, args: Sequence[Any] = (), kwargs: Mapping[str, object] | None = None
    ) -> object:
        if _journal is not None and not _thread.is_busy and func in _READS:
            with _unwatched():
                if args[0].is_floating_point():
                    _before_reading(args[0])
                seen = args[0].clone()
            args[0].equal(seen)
        return func(*args, **kwargs or {})


def _watch(wanted: bool) -> None:
    """Start or stop following this thread's calls. A backward pass would undo either, so it is done around that."""
    if wanted and _thread.watchers is None:
        _thread.watchers = ExitStack()
        _thread.watchers.enter_context(_Calls())
        _thread.watchers.enter_context(_Reads())
    elif not wanted and _thread.watchers is not None and not _thread.passes:
        _thread.watchers.close()
        _thread.watchers = None


def _replay() -> None:
    assert _journal is not None
    sums = [*_complete, *[each for waiting in _open.values() for each in waiting]]
    try:
        for each in sums:
            each.expected, number = len(each.shares), _journal.add(each.add_up, after=[give for give, _ in each.steps])
            for _, take in each.steps:
                _journal.postpone(take, number)
        if any(len(each.shares) > 1 or each.beyond for each in sums):
            _journal.replay()
    except CycleError:
        raise MXNetError("SyncBatchNorm: the contexts run the layers in different orders, or feed each other") from None
    except Diverged:
        raise MXNetError(
            "SyncBatchNorm: an operator after it chose sizes or a branch by values that the other contexts' batches "
            "then changed. Give each context a worker of its own, or pass num_devices=1"
        ) from None
    finally:
        _forget()


def _join(key: Hashable, context: Hashable, expected: int, beyond: Beyond, share: Tensor) -> tuple[_Sum, Tensor]:
    global _journal
    with _unwatched():
        waiting = _open.setdefault(key, [])
        own = next((each for each in waiting if context not in each.shares), None)
        if own is None and len(waiting) >= _MOST_OPEN:
            _forget()
            raise MXNetError(f"SyncBatchNorm ran {_MOST_OPEN} times without all of its {expected} contexts. {_REMEDY}")
        if own is None:
            waiting.append(own := _Sum(expected, beyond))
        share, journal = share.data, _journal or Journal()
        held, total = share.clone(), share.clone()
        own.shares[context], _journal, target = held, journal, total.data
        own.steps.append(
            (journal.add(lambda: held.copy_(share), share), journal.add(lambda: target.copy_(held), (), total))
        )
        if len(own.shares) >= own.expected:
            waiting.remove(own)
            _complete.append(own)
        if not waiting:
            del _open[key]
        if not _open:
            _replay()
    return own, total


def total(key: Hashable, context: Hashable, count: int, share: Tensor, beyond: Beyond = None) -> Tensor:
    """Sum over ``count`` contexts, each of which calls this with the same ``key``. The gradient is that of all losses.

    The result, and all that is computed from it, is provisional until the last of them has called.
    """
    own, result = _join(key, context, count, beyond, share)
    if not isinstance(key, _Sum):
        _watch(_journal is not None)
    if not share.requires_grad:
        return result
    _on_tapes.add(own)
    return attach([result], [share], lambda b: [total(own, context, own.expected, b.grads[0], beyond)], (0, 1))[0]


def backward_pass(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that runs a backward pass and delivers its gradients, as that may meet a sum."""

    @functools.wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        if not _on_tapes:
            return function(*args, **kwargs)
        _watch(True)
        _thread.passes += 1
        try:
            return function(*args, **kwargs)
        finally:
            _thread.passes -= 1
            _watch(_journal is not None)

    return run


def settle() -> None:
    """Finish the open sums with the shares that they have, as when a short batch has left a context without data."""
    if _journal is not None or _thread.watchers is not None:
        with _unwatched():
            if _journal is not None:
                _replay()
        _watch(False)
