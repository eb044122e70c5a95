"""An optimizer's rule as one pass over memory, in place of one for each of its steps.

The rule runs on stand-ins for its lists of tensors, which note its calls. Numbers such as the learning rate are
arguments of the kernel, so that one kernel serves a whole training run.
"""

import ctypes
import weakref
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native import formulas, tables
from mixtape.compile.backends.native.llvm import Carried, Function, Library, Vector, lanes
from mixtape.core.locks import writing
from mixtape.kernels.updates.each import StandIn
from mixtape.kernels.updates.step import Rule, Step

# Compiling waits until this many elements have been updated. The calls for one tensor cost as much as some do.
_HOT_ELEMENTS, _ELEMENTS_A_TENSOR = 2**24, 8192
_CHUNK, _SHARED_ELEMENTS, _ROWS_AHEAD = 64, 2**15, 12
# A call: the formula, the value that it writes, and its arguments. A negative one counts into the numbers.
_Call = tuple[str, int, tuple[int, ...]]
_Record = tuple[_Call, ...]
_FIRST_RESULT = 1000  # the values before it are the columns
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


class _Column(StandIn):
    """A value of a rule. All of one rule's share the record of its calls, and the numbers in those."""

    __slots__ = ("number", "dtype", "calls", "numbers")

    def __init__(self, number: int, dtype: torch.dtype, calls: list[_Call], numbers: list[float]) -> None:
        self.number, self.dtype, self.calls, self.numbers = number, dtype, calls, numbers

    def note(self, name: str, in_place: bool, *arguments: Any) -> list[Any]:
        operands, numbers = [], self.numbers
        for value in arguments:
            if type(value) is list:
                operands.append(value[0].number)
            else:
                numbers.append(value)
                operands.append(-len(numbers))
        target = operands[0] if in_place else _FIRST_RESULT + len(self.calls)
        self.calls.append((name, target, tuple(operands)))
        return arguments[0] if in_place else [_Column(target, self.dtype, self.calls, numbers)]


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
def _table(
    record: _Record, columns: int, dtype: torch.dtype, sizes: tuple[int, ...], row: int
) -> tuple[object, object]:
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


class _Checked:
    """Tensors that the kernels can update. It is kept for as long as they all live, as the next step is on them too."""

    def __init__(self, step: Step, row: int) -> None:
        self.columns, self.dtype, self.row = 2 + len(step.states), step.grads[0].dtype, row
        self.sizes = tuple(map(Tensor.numel, step.grads))
        self.calls: list[_Call] | None = None
        self.table: tuple[object, object] = None, None
        self.watchers: list[weakref.ref[Tensor]] = []

    def apply(self, rule: Rule, step: Step, tensors: Sequence[Tensor], rows: int) -> bool:
        """Run a rule, unless it needs more than each element by itself. ``rows`` is the address of any indices."""
        calls: list[_Call] = []
        numbers: list[float] = []
        stand_ins: Any = [[_Column(number, self.dtype, calls, numbers)] for number in range(self.columns)]
        try:
            rule(Step(stand_ins[0], stand_ins[1], stand_ins[2:], *step[3:]))
            values = array("d", numbers)
        except (AttributeError, TypeError):
            return False
        if calls != self.calls:
            self.calls, self.table = calls, _table(tuple(calls), self.columns, self.dtype, self.sizes, self.row)
        addresses = [values.buffer_info()[0], rows, *map(Tensor.data_ptr, tensors)]
        tables.run(tables.bases(tables.FIRST_EXTERNAL + len(addresses), 0, addresses), self.table[0])
        return True


_checked: dict[tuple[int, ...], _Checked] = {}  # by the number of weights, and the ``id`` of each tensor


def _key(step: Step, tensors: Sequence[Tensor]) -> tuple[int, ...]:
    return len(step.weights), *map(id, tensors)


def fused_update(count: int, rule: Rule, step: Step, rows: Tensor | None = None) -> bool:
    """Apply a rule to contiguous tensors for the ``count``-th time, or say that it should be left to PyTorch.

    With ``rows``, the one gradient has only those rows, each once.
    """
    tensors, dtype = [*chain(step.weights, step.grads, *step.states)], step.grads[0].dtype
    if count * (sum(map(Tensor.numel, step.grads)) + _ELEMENTS_A_TENSOR * len(step.grads)) < _HOT_ELEMENTS:
        return False
    if dtype not in (torch.float32, torch.float64) or set(map(_kind, tensors)) != {(dtype, True)}:
        return False
    if rows is not None:
        is_within = rows.numpy().view("uint64").max() < len(step.weights[0])  # as negative ones are not
        return is_within and _Checked(step, tensors[1].numel() // len(rows)).apply(rule, step, tensors, rows.data_ptr())
    checked, key = _Checked(step, 0), _key(step, tensors)
    if not checked.apply(rule, step, tensors, 0):
        return False
    forget = partial(_checked.pop, key)
    checked.watchers, _checked[key] = [weakref.ref(tensor, forget) for tensor in tensors], checked
    return True


def update_again(rule: Rule, step: Step) -> bool:
    """Apply a rule with no checks, if ``fused_update`` has been through these very tensors. Else return False."""
    tensors = [*chain(step.weights, step.grads, *step.states)]
    if (checked := _checked.get(_key(step, tensors))) is None:
        return False
    with writing:
        if not checked.apply(rule, step, tensors, 0):
            return False
    count = len(step.weights)
    torch._C._increment_version(tensors[:count] + tensors[2 * count :])
    return True
