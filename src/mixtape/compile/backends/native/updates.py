"""An optimizer's rule as one pass over memory, in place of one for each of its steps.

The rule runs on stand-ins for its lists of tensors, which note its calls. Numbers such as the learning rate are
arguments of the kernel, so that one kernel serves a whole training run.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native import formulas, tables
from mixtape.compile.backends.native.instructions import Unlowerable
from mixtape.compile.backends.native.llvm import Carried, Function, Library, Vector, lanes
from mixtape.kernels.updates.step import Rule, Step

# Compiling waits until this many elements have been updated. The calls for one tensor cost as much as some do.
_HOT_ELEMENTS, _ELEMENTS_A_TENSOR = 2**24, 8192
_CHUNK, _SHARED_ELEMENTS, _ROWS_AHEAD = 64, 2**15, 12
# A call: the formula, the value that it writes, and its arguments. A negative one counts into the numbers.
_Record = tuple[tuple[str, int, tuple[int, ...]], ...]
_FORMULAS: dict[str, Callable[..., Vector]] = {
    **{name: formulas.FORMULAS[name] for name in ("mul", "div", "neg", "abs", "sign", "sqrt", "lerp", "maximum")},
    **{name: formulas.FORMULAS[name] for name in ("clamp_min", "clamp_max")},
    "addcmul": lambda x, a, b, value=1: x + a * value * b,
    "addcdiv": lambda x, a, b, value=1: x + a * value / b,
    "add": lambda a, b, alpha=None: a + b if alpha is None else b.call("fmuladd", alpha, a),
    "sub": lambda a, b: a - b,
    "copy": lambda target, source: source,
    "average_square": lambda average, x, keep, share: average * keep + x * share * x,
    "step_by_root": lambda x, mean, square, epsilon, rate: x + mean * rate / (square.call("sqrt") + epsilon),
}
_kind = attrgetter("dtype", "is_cpu")
_CALLS = {
    getattr(torch, f"_foreach_{name}{ending}", None): (name, bool(ending)) for name in _FORMULAS for ending in ("", "_")
}


class _Trace:
    """The calls on some columns, which are the first values."""

    def __init__(self, columns: int, dtype: torch.dtype) -> None:
        self.dtype = dtype
        self.columns = columns
        self.calls: list[tuple[str, int, tuple[int, ...]]] = []
        self.numbers: list[float] = []

    def note(self, name: str, in_place: bool, *arguments: Any) -> list[Any]:
        """Add a call on numbers and lists of one ``_Column``, and return such a list for its result."""
        operands = []
        for value in arguments:
            if type(value) is list:
                operands.append(value[0].number)
            else:
                self.numbers.append(value)
                operands.append(-len(self.numbers))
        target = operands[0] if in_place else self.columns + len(self.calls)
        self.calls.append((name, target, tuple(operands)))
        return arguments[0] if in_place else [_Column(self, target)]

    def adam(self, weights: Any, grads: Any, means: Any, squares: Any, settings: dict[str, float]) -> None:
        """Add PyTorch's fused kernel as the rules call it, with no correction of the bias."""
        if settings["weight_decay"]:
            grads = self.note("add", False, grads, weights, settings["weight_decay"])
        self.note("lerp", True, means, grads, 1 - settings["beta1"])
        self.note("average_square", True, squares, grads, settings["beta2"], 1 - settings["beta2"])
        self.note("step_by_root", True, weights, means, squares, settings["eps"], -settings["lr"])


class _Column:
    """Stands for each tensor of a list."""

    device = torch.device("cpu")

    def __init__(self, trace: _Trace, number: int) -> None:
        self.trace, self.number, self.dtype = trace, number, trace.dtype

    def __getattr__(self, name: str) -> object:
        raise Unlowerable(name)

    @classmethod
    def __torch_function__(cls, func: Any, types: object, args: Sequence[Any], kwargs: Any = None) -> object:
        if func is torch._fused_adam_:
            return args[0][0].trace.adam(*args[:4], kwargs)
        if func not in _CALLS:
            raise Unlowerable(func.__name__)
        return args[0][0].trace.note(*_CALLS[func], *args, *(kwargs or {}).values())


@lru_cache(maxsize=64)
def _kernel(record: _Record, columns: int, dtype: torch.dtype, width: int, by_rows: bool) -> tuple[Library, int]:
    """Each task is ``width`` elements. The operands are the numbers, the rows' indices, and the columns."""
    f = Function("update", [torch.float64, torch.int64, *[dtype] * columns])
    numbers, indices, *pointers = f.operands
    used = {at for _, _, operands in record for at in operands if at < 0}
    scalars = {at: numbers.at(-at - 1).load(1).to(dtype) for at in sorted(used)}
    written = sorted({target for _, target, _ in record if target < columns})

    def task(index: str | int, carried: Carried) -> None:
        row = indices.at(index).load(1).element(0) if by_rows else index
        if by_rows:
            ahead = f.bounded("min", f.line(f"add i64 {index}, {_ROWS_AHEAD}"), last)
            for at in written:
                pointers[at].at(indices.at(ahead).load(1).element(0), width).prefetch()

        def part(number: str | int, size: int) -> None:
            places = [x.at(index if at == 1 else row, width).at(number, lanes(dtype)) for at, x in enumerate(pointers)]
            values = {at: x.part([0] * size) for at, x in scalars.items()} | {
                at: x.load(size) for at, x in enumerate(places)
            }
            for name, target, operands in record:
                values[target] = _FORMULAS[name](*[values[at] for at in operands])
            for at in written:
                places[at].store(values[at])

        f.tiles(width, lanes(dtype), part)

    last = f.line("sub i64 %last, 1")
    with f.without_subnormals():  # to which the averages of a unit that gets no gradient decay, and stay
        f.loop("%first", "%last", task)
    library = Library.of([f])
    return library, library.address("update")


@lru_cache(maxsize=64)
def _table(record: _Record, columns: int, dtype: torch.dtype, sizes: tuple[int, ...], row: int) -> tuple[Any, object]:
    """The bases are the numbers, the indices, and then each column's tensors. Returns the rows, and their code."""
    words, code, first = [], [], tables.FIRST_EXTERNAL
    for position, size in enumerate(sizes):
        whole = size // (row or _CHUNK)
        for width, tasks, start in ((row or _CHUNK, whole, 0), (1, size - whole * (row or _CHUNK), whole * _CHUNK)):
            if tasks:
                code.append(_kernel(record, columns, dtype, width, bool(row)))
                words += tables.shared(columns + 2) * (tasks * width >= _SHARED_ELEMENTS)
                words += [code[-1][1], tasks, first, 0, first + 1, 0]
                for column in range(columns):
                    words += [first + 2 + column * len(sizes) + position, start * dtype.itemsize]
    words += [tables.driver().address("finish"), 0]
    return (ctypes.c_int64 * len(words))(*words), code


def _traced(rule: Rule, columns: int, dtype: torch.dtype, *settings: float) -> tuple[_Record, Any] | None:
    """Give a rule's calls and their numbers, or None if it needs more than each element by itself."""
    trace = _Trace(columns, dtype)
    stand_ins: Any = [[_Column(trace, number)] for number in range(columns)]
    weights, grads, *states = stand_ins
    try:
        rule(Step(weights, grads, states, *settings))
    except (Unlowerable, TypeError):
        return None
    return tuple(trace.calls), (ctypes.c_double * len(trace.numbers))(*trace.numbers)


def fused_update(count: int, rule: Rule, step: Step, rows: Tensor | None = None) -> bool:
    """Apply a rule to contiguous tensors for the ``count``-th time, or say that it should be left to PyTorch.

    With ``rows``, the one gradient has only those rows, each once.
    """
    columns = [step.weights, step.grads, *step.states]
    sizes, tensors, dtype = tuple(map(Tensor.numel, step.grads)), [*chain(*columns)], step.grads[0].dtype
    if count * (sum(sizes) + _ELEMENTS_A_TENSOR * len(sizes)) < _HOT_ELEMENTS:
        return False
    if dtype not in (torch.float32, torch.float64) or set(map(_kind, tensors)) != {(dtype, True)}:
        return False
    if rows is not None and rows.numpy().view("uint64").max() >= len(step.weights[0]):  # as negative ones are
        return False
    if (traced := _traced(rule, len(columns), dtype, *step[3:])) is None:
        return False
    calls, numbers = traced
    words, _ = _table(calls, len(columns), dtype, sizes, 0 if rows is None else sizes[0] // len(rows))
    addresses = [ctypes.addressof(numbers), 0 if rows is None else rows.data_ptr(), *map(Tensor.data_ptr, tensors)]
    tables.run(tables.bases(tables.FIRST_EXTERNAL + len(addresses), 0, addresses), words)
    return True
