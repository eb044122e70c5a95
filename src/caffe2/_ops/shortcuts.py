"""The native forms of the operators that no graph holds: those on any number of ids, updates in place, and counters.

A form gets the operator's arguments and its inputs' slots, and returns those of the outputs that are not in place. It
covers the usual types alone. Those aside, and for a bad index or length, the operator's definition takes over.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from math import prod

import numpy as np
import torch

from caffe2._base.blob import Blob
from caffe2._ops.rates import rate_at
from caffe2._ops.state import Mutex
from caffe2._ops.wiring import Call, Count, Memory, Slot, Wiring, require
from mixtape.compile.backends.native import rows
from mixtape.core.registry import Values

Form = Callable[..., Sequence[Slot]]
_FLOAT, _INT, _LONG = torch.float32, torch.int32, torch.int64
_MOST_ON_ONE_THREAD = 2**20  # elements that an operator reads


def _are_rows(x: Slot) -> bool:
    return x.dtype is _FLOAT and x.rows is not None and x.width > 0


def _is_vector(x: Slot, *dtypes: torch.dtype) -> bool:
    return x.dtype in dtypes and x.rows is not None and not x.rest


def _require_number(w: Wiring, x: Slot, dtype: torch.dtype = _FLOAT) -> None:
    require(x.dtype is dtype, prod(w.fix(x)) == 1)


def _require_one(w: Wiring, x: Slot) -> None:
    _require_number(w, x)
    w.expect(x, np.ones(1, np.float32))


def _require_rows_for(w: Wiring, values: Slot, ids: Slot, table: Slot) -> None:
    require(_are_rows(table), _are_rows(values), _is_vector(ids, _INT, _LONG), values.rest == table.rest)
    w.match(values.count, ids.count)


def _require_small(elements: int, threads: int = 1) -> None:
    """A kernel has one thread, and on many elements is as fast as the definition is on this many."""
    require(elements <= _MOST_ON_ONE_THREAD or torch.get_num_threads() <= threads)


def _bags(
    mean: bool, w: Wiring, attrs: Values, table: Slot, ids: Slot, lengths: Slot, weights: Slot | None = None
) -> list[Slot]:
    require(_are_rows(table), _is_vector(ids, _INT, _LONG), _is_vector(lengths, _INT))
    _require_small(w.words[ids.count.word] * table.width // 4)
    if weights:
        require(_is_vector(weights, _FLOAT))
        w.match(weights.count, ids.count)
    result, kernel = w.result(_FLOAT, lengths.count, table.rest), rows.bags(table.width, ids.dtype, mean, bool(weights))
    w.call(kernel, result, table, ids, lengths, weights or table, lengths.count, ids.count, table.count)
    return [result]


def _weighted_bags(w: Wiring, attrs: Values, table: Slot, weights: Slot, ids: Slot, lengths: Slot) -> list[Slot]:
    return _bags(False, w, attrs, table, ids, lengths, weights)


def _spread(
    mean: bool, w: Wiring, attrs: Values, dy: Slot, lengths: Slot, like: Slot | None = None, weights: Slot | None = None
) -> list[Slot]:
    require(like, _are_rows(dy), _is_vector(lengths, _INT), weights is None or _is_vector(weights, _FLOAT))
    w.match(dy.count, lengths.count)
    result = w.result(_FLOAT, like.count if like else None, dy.rest)
    w.call(rows.spread(dy.width, mean, bool(weights)), result, dy, lengths, weights or dy, dy.count, result.count)
    return [result]


def _weighted_spread(w: Wiring, attrs: Values, weights: Slot, dy: Slot, lengths: Slot, *ids: Slot) -> list[Slot]:
    return _spread(False, w, attrs, dy, lengths, weights, weights)


def _both_gradients(w: Wiring, attrs: Values, weights: Slot, dy: Slot, lengths: Slot, *rest: Slot) -> list[Slot]:
    require(len(rest) == 2)
    (table, ids), spread = rest, _weighted_spread(w, attrs, weights, dy, lengths)
    _require_rows_for(w, spread[0], ids, table)
    products = w.result(_FLOAT, ids.count)
    w.call(
        rows.bag_products(table.width, ids.dtype), products, dy, table, ids, lengths, dy.count, ids.count, table.count
    )
    return [*spread, products]


def _gather(w: Wiring, attrs: Values, table: Slot, ids: Slot) -> list[Slot]:
    require(table.dtype.itemsize >= 4, table.width, ids.dtype in (_INT, _LONG))
    count = w.fixed_count(prod(w.fix(ids))) if ids.rest else ids.count
    result = w.result(table.dtype, ids.count, (*ids.rest, *table.rest))
    w.call(rows.gather(table.width * table.dtype.itemsize // 4, ids.dtype), result, table, ids, count, table.count)
    return [result]


def _scatter_add(w: Wiring, attrs: Values, table: Slot, kept: Slot, ids: Slot, *pair: Slot) -> list[Slot]:
    require(len(pair) == 2)
    _require_rows_for(w, pair[0], ids, table)
    _require_number(w, pair[1])
    _require_one(w, kept)
    w.call(rows.scatter_add(table.width, ids.dtype), table, ids, *pair, ids.count, table.count)
    return []


def _descend(w: Wiring, attrs: Values, param: Slot, kept: Slot, *pair: Slot) -> list[Slot]:
    require(len(pair) == 2)
    require(param.dtype is pair[0].dtype is _FLOAT, w.fix(param) == w.fix(pair[0]))
    _require_small((size := prod(w.fix(param))) * 4)
    _require_number(w, pair[1])
    _require_number(w, kept)
    w.call(rows.weighted_sum(), param, kept, *pair, w.word(size))
    return []


def _momentum(w: Wiring, attrs: Values, grad: Slot, moment: Slot, rate: Slot, param: Slot) -> list[Slot]:
    require(all(x.dtype is _FLOAT and w.fix(x) == w.fix(param) for x in (grad, moment, param)))
    _require_small(size := prod(w.fix(param)), threads=3)
    _require_number(w, rate)
    kernel = rows.momentum(attrs.get("momentum", 0.0), attrs.get("nesterov", False))
    w.call(kernel, grad, moment, param, rate, w.word(size))
    return []


def _segment_sums(w: Wiring, attrs: Values, values: Slot, ids: Slot) -> list[Slot]:
    _require_rows_for(w, values, ids, values)
    given = max(attrs.get("num_segments", 0), 0)
    count = w.fixed_count(given) if given else Count(w.word(), bound=ids.count)
    sums = w.result(_FLOAT, count, values.rest)
    w.call(rows.zeros_for(values.width, ids.dtype), sums, ids, ids.count, w.word(given), count.bound or count, count)
    w.call(
        rows.scatter_add(values.width, ids.dtype),
        sums,
        ids,
        values,
        w.constant(torch.ones(1, dtype=_FLOAT)),
        ids.count,
        count,
    )
    return [sums]


def _unique(w: Wiring, attrs: Values, ids: Slot) -> list[Slot]:
    require(_is_vector(ids, _INT, _LONG))
    copy, order = w.result(ids.dtype, ids.count), w.result(_LONG, ids.count)

    def sorter(memory: Memory) -> Call:
        words, keys, positions = memory.words, memory.results[copy].array, memory.results[order].array
        count, itemsize = ids.count.word, ids.dtype.itemsize

        def sort() -> bool:
            ctypes.memmove(words[copy.word], words[ids.word], (n := words[count]) * itemsize)
            positions[:n] = keys[:n].argsort()
            return True

        return sort

    w.stages.append(sorter)
    values, places = w.result(ids.dtype, Count(w.word(), bound=ids.count)), w.result(_INT, ids.count)
    w.call(rows.distinct(ids.dtype), values, places, copy, order, ids.count, values.count)
    return [values, places]


def _adagrad(
    row_wise: bool, w: Wiring, attrs: Values, table: Slot, sums: Slot, ids: Slot, grad: Slot, rate: Slot
) -> list[Slot]:
    _require_rows_for(w, grad, ids, table)
    _require_number(w, rate)
    require(attrs.get("decay", 1) == 1, sums.dtype is _FLOAT, w.fix(sums) == w.fix(table)[: 1 if row_wise else None])
    kernel = rows.adagrad(table.width, ids.dtype, row_wise, attrs.get("epsilon", 1e-5), attrs.get("weight_decay", 0.0))
    w.call(kernel, table, sums, ids, grad, rate, ids.count, table.count)
    return []


def _of_iteration(w: Wiring, iteration: Slot, result: Slot, function: Callable[[int], float]) -> list[Slot]:
    _require_number(w, iteration, _LONG)
    read = ctypes.c_int64.from_address
    write = (ctypes.c_float if result.dtype is _FLOAT else ctypes.c_int64).from_address

    def compute(words: "ctypes.Array[ctypes.c_int64]") -> bool:
        try:
            write(words[result.word]).value = function(read(words[iteration.word]).value)
        except (ArithmeticError, ValueError, TypeError):
            return False
        return True

    w.step(compute)
    return [result]


def _learning_rate(w: Wiring, attrs: Values, iteration: Slot) -> list[Slot]:
    rate = partial(rate_at, attrs["base_lr"], attrs["schedule"], attrs["sub_policy_"])
    return _of_iteration(w, iteration, w.result(_FLOAT, None), rate)


def _iter(w: Wiring, attrs: Values, *given: Slot) -> list[Slot]:
    require(given)
    return _of_iteration(w, given[0], w.result(_LONG, given[0].rows, given[0].rest), (1).__add__)


def _atomic_iter(w: Wiring, attrs: Values, mutex: Blob, iteration: Slot) -> list[Slot]:
    _require_number(w, iteration, _LONG)

    def count(words: "ctypes.Array[ctypes.c_int64]") -> bool:
        if not isinstance(held := mutex.value, Mutex):
            return False
        with held.lock:
            ctypes.c_int64.from_address(words[iteration.word]).value += 1
        return True

    w.step(count)
    return []


_LENGTHS = "Lengths", "SparseLengths", "LengthsIndicesInGradient", "SparseLengthsIndicesInGradient"
_FORMS: dict[str, Form] = {
    "SparseLengthsSum": partial(_bags, False),
    "SparseLengthsMean": partial(_bags, True),
    "SparseLengthsWeightedSum": _weighted_bags,
    **{f"{x}SumGradient": partial(_spread, False) for x in _LENGTHS},
    **{f"{x}MeanGradient": partial(_spread, True) for x in _LENGTHS},
    **{f"{x}WeightedSumGradient": _weighted_spread for x in _LENGTHS},
    **{f"{x}WeightedSumWithMainInputGradient": _both_gradients for x in _LENGTHS},
    "Gather": _gather,
    "ScatterWeightedSum": _scatter_add,
    "WeightedSum": _descend,
    "MomentumSGDUpdate": _momentum,
    "UnsortedSegmentSum": _segment_sums,
    "Unique": _unique,
    "SparseAdagrad": partial(_adagrad, False),
    "RowWiseSparseAdagrad": partial(_adagrad, True),
    "LearningRate": _learning_rate,
    "Iter": _iter,
    "AtomicIter": _atomic_iter,
}


def form_of(name: str, attrs: Values) -> Form | None:
    """Find an operator's form. A Gather along another axis and an update into a new blob belong in graphs."""
    if (name == "Gather" and attrs.get("axis")) or not attrs.get("in_place", True):
        return None
    return _FORMS.get(name)
