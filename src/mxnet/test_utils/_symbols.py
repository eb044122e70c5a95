"""Checking a symbol's values and gradients."""

import time
import traceback
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from mixtape.core.context import Context
from mixtape.core.errors import ArgumentError
from mxnet import ndarray as nd
from mxnet._types import ArrayLike
from mxnet.executor import Executor, GradReq
from mxnet.ndarray import NDArray
from mxnet.symbol.symbol import Symbol
from mxnet.test_utils._compare import Tolerance, as_numpy, assert_almost_equal, default_numeric_eps, effective_dtype

__all__ = [
    "check_consistency", "check_numeric_gradient", "check_speed", "check_symbolic_backward", "check_symbolic_forward",
    "numeric_grad", "simple_forward",
]  # fmt: skip

Given = Mapping[str, ArrayLike] | Iterable[ArrayLike] | None  # by name, or in the symbol's order


def _by_name(what: str, given: Any, names: Sequence[str], complete: bool = True) -> dict[str, Any]:
    """Read a dict, or a list in the order of ``names``. Unless it must be ``complete``, names may be left out."""
    if not isinstance(given, Mapping):
        given = list(() if given is None else given)
        if complete and len(given) < len(names):
            raise ValueError(f"{what} has {len(given)} values, but the symbol needs {', '.join(names)}")
        given = dict(zip(names, given))
    if not given.keys() <= set(names) or (complete and len(given) < len(set(names))):
        raise ValueError(f"the keys of {what}, {sorted(given)}, do not match the symbol's {list(names)}")
    return {name: given[name] for name in names if name in given}


def _array(value: ArrayLike, ctx: Context | None, dtype: DTypeLike | None) -> NDArray:
    if isinstance(value, NDArray):
        return value
    return nd.array(value, ctx, as_numpy(value).dtype if isinstance(dtype, str) and dtype == "asnumpy" else dtype)


def _inputs(
    sym: Symbol, location: Given, aux_states: Given, ctx: Context | None, dtype: DTypeLike | None
) -> list[dict[str, NDArray]]:
    groups = (
        _by_name("location", location, sym.list_arguments()),
        _by_name("aux_states", aux_states, sym.list_auxiliary_states()),
    )
    return [{name: _array(value, ctx, dtype) for name, value in group.items()} for group in groups]


def _gradient_buffers(
    args: Mapping[str, NDArray], reqs: Mapping[str, str], stypes: Mapping[str, str] | None, scale: float
) -> dict[str, NDArray]:
    """Fill the buffers with noise, so that a gradient which is added in place of written, or not written, shows."""
    buffers = {}
    for name in reqs:
        like = args[name]
        noise = nd.array(np.random.normal(0, scale, like.shape), like.context, like.dtype).reshape(like.shape)
        stype = (stypes or {}).get(name) or "default"
        buffers[name] = noise.as_np_ndarray() if like._is_numpy and stype == "default" else noise.tostype(stype)
    return buffers


def _assert_delivered(
    executor: Executor, name: str, req: str, before: ArrayLike, expected: ArrayLike, label: str, **tolerances: Any
) -> None:
    grad = executor.grad_dict[name]
    got = grad.asnumpy() - before if req == "add" else grad
    assert_almost_equal(
        before if req == "null" else expected, got, names=(f"{label}_{name}", f"BACKWARD_{name}"), **tolerances
    )


def simple_forward(sym: Symbol, ctx: Context | None = None, is_train: bool = False, **inputs: ArrayLike) -> Any:
    """Run a symbol on NumPy arrays given by name. Returns a NumPy array, or a list if there are several outputs."""
    executor = sym.bind(ctx, {name: nd.array(value, ctx) for name, value in inputs.items()})
    outputs = [output.asnumpy() for output in executor.forward(is_train)]
    return outputs[0] if len(outputs) == 1 else outputs


def _differences(
    executor: Executor,
    name: str,
    aux: Mapping[str, ArrayLike],
    weights: Sequence[ArrayLike],
    eps: float,
    is_train: bool,
) -> np.ndarray:
    """Differentiate the outputs' weighted sum by one argument, at the executor's present values."""
    target = executor.arg_dict[name]
    point = target.asnumpy()
    slopes = np.zeros(point.shape)

    def outputs() -> list[np.ndarray]:
        target[...] = point
        for key, state in aux.items():
            executor.aux_dict[key][...] = state
        return [output.asnumpy().astype(float) for output in executor.forward(is_train)]

    for index in np.ndindex(point.shape) if point.dtype.kind == "f" else ():
        centre = point[index]
        point[index] = centre + eps / 2
        high, above = float(point[index]), outputs()
        point[index] = centre - eps / 2
        low, below = float(point[index]), outputs()
        point[index] = centre
        if high == low:
            raise ArgumentError(
                f"a step of {eps} is lost in rounding at {name}{list(index)} = {centre}; use a larger one"
            )
        slopes[index] = sum(np.sum((a - b) * weight) for a, b, weight in zip(above, below, weights)) / (high - low)
    target[...] = point
    return slopes


def numeric_grad(
    executor: Executor,
    location: Given,
    aux_states: Mapping[str, ArrayLike] | None = None,
    eps: float = 1e-4,
    use_forward_train: bool = True,
    dtype: DTypeLike | None = np.float32,
) -> dict[str, np.ndarray]:
    """Differentiate the sum of an executor's first output by central differences, for each name in ``location``."""
    location = _by_name("location", location, list(executor.arg_dict), complete=False)
    for name, value in location.items():
        executor.arg_dict[name][...] = value
    aux = {name: as_numpy(state) for name, state in (aux_states or {}).items()}
    return {name: _differences(executor, name, aux, [1], eps, use_forward_train).astype(dtype) for name in location}


def check_numeric_gradient(
    sym: Symbol,
    location: Given,
    aux_states: Given = None,
    numeric_eps: float | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    grad_nodes: Sequence[str] | Mapping[str, str] | None = None,
    use_forward_train: bool = True,
    ctx: Context | None = None,
    grad_stype_dict: Mapping[str, str] | None = None,
    dtype: DTypeLike | None = np.float32,
) -> None:
    """Assert that a symbol's backward pass agrees with central differences of its forward pass.

    ``location`` and ``aux_states`` are lists in the symbol's order, or dicts; NumPy arrays in them become ``dtype``.
    ``grad_nodes`` names the arguments to check, or maps them to their ``grad_req``. ``grad_stype_dict`` gives
    gradients a sparse storage type. The step and the tolerances default to those of the arguments' type.
    """
    args, aux = ({k: v.copy() for k, v in group.items()} for group in _inputs(sym, location, aux_states, ctx, dtype))
    if not isinstance(grad_nodes, Mapping):
        grad_nodes = dict.fromkeys(args if grad_nodes is None else grad_nodes, "write")
    reqs = _by_name("grad_nodes", grad_nodes, list(args), complete=False)
    steps = default_numeric_eps()
    numeric_eps = numeric_eps or max((steps.get(effective_dtype(value), 0) for value in args.values()), default=0)
    states = {name: state.asnumpy() for name, state in aux.items()}
    grads = _gradient_buffers(args, reqs, grad_stype_dict, 0.01)
    before = {name: grad.asnumpy() for name, grad in grads.items()}

    executor = sym.bind(ctx, args, grads, reqs, aux)
    # Unequal weights, or a gradient that went to the wrong element could pass.
    heads = [nd.array(np.random.uniform(0.1, 1.1, x.shape), x.context, x.dtype) for x in executor.forward(True)]
    executor.backward(heads)
    weights = [head.asnumpy() for head in heads]
    for name, req in reqs.items():
        slopes = 0 if req == "null" else _differences(executor, name, states, weights, numeric_eps, use_forward_train)
        expected = np.asarray(slopes, before[name].dtype)
        _assert_delivered(executor, name, req, before[name], expected, "NUMERICAL", rtol=rtol, atol=atol)


def check_symbolic_forward(
    sym: Symbol,
    location: Given,
    expected: Mapping[str, ArrayLike] | Iterable[ArrayLike],
    rtol: Tolerance = None,
    atol: Tolerance = None,
    aux_states: Given = None,
    ctx: Context | None = None,
    equal_nan: bool = False,
    dtype: DTypeLike | None = np.float32,
) -> list[NDArray]:
    """Assert that a symbol's outputs in predict mode are the ``expected`` list or dict, and return them.

    With ``dtype="asnumpy"``, the NumPy arrays in ``location`` keep their types.
    """
    args, aux = _inputs(sym, location, aux_states, ctx, dtype)
    names, outputs = sym.list_outputs(), sym.bind(ctx, args, aux_states=aux).forward(False)
    wanted = [expected[name] for name in names] if isinstance(expected, Mapping) else expected
    for name, value, output in zip(names, wanted, outputs):
        assert_almost_equal(value, output, rtol, atol, (f"EXPECTED_{name}", f"FORWARD_{name}"), equal_nan)
    return outputs


def check_symbolic_backward(
    sym: Symbol,
    location: Given,
    out_grads: Given,
    expected: Given,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    aux_states: Given = None,
    grad_req: GradReq = "write",
    ctx: Context | None = None,
    grad_stypes: Mapping[str, str] | Sequence[str] | None = None,
    equal_nan: bool = False,
    dtype: DTypeLike | None = np.float32,
) -> dict[str, NDArray]:
    """Assert that a symbol's gradients for ``out_grads`` are the ``expected`` list or dict, and return them by name."""
    args, aux = _inputs(sym, location, aux_states, ctx, dtype)
    expected = _by_name("expected", expected, list(args), complete=False)
    asked = _by_name("grad_req", [grad_req] * len(args) if isinstance(grad_req, str) else grad_req, list(args), False)
    reqs = {name: asked.get(name, "null") for name in expected}
    stypes = grad_stypes if isinstance(grad_stypes, Mapping) else dict(zip(args, grad_stypes or ()))
    grads = _gradient_buffers(args, reqs, stypes, 1)
    before = {name: grad.asnumpy() for name, grad in grads.items()}

    executor = sym.bind(ctx, args, grads, reqs, aux)
    executor.forward(True)
    if isinstance(out_grads, Mapping):
        out_grads = [out_grads[name] for name in sym.list_outputs()]
    heads = [out_grads] if isinstance(out_grads, NDArray | np.ndarray) else out_grads or ()
    executor.backward([_array(head, ctx, dtype) for head in heads])
    tolerances = {"rtol": rtol, "atol": atol, "equal_nan": equal_nan}
    for name, req in reqs.items():
        _assert_delivered(executor, name, req, before[name], expected[name], "EXPECTED", **tolerances)
    return grads


def check_speed(
    sym: Symbol,
    location: Mapping[str, NDArray | np.ndarray] | None = None,
    ctx: Context | None = None,
    N: int = 20,
    grad_req: GradReq | None = None,
    typ: str = "whole",
    **kwargs: Any,
) -> float:
    """Return the mean seconds of a ``whole`` or a ``forward`` pass, at ``location`` or for shapes given by name."""
    if typ not in ("whole", "forward"):
        raise ValueError(f"typ must be 'whole' or 'forward', not {typ!r}")
    shapes = kwargs if location is None else {name: value.shape for name, value in location.items()}
    executor = sym.simple_bind(ctx, grad_req or "write", **shapes)
    for name, array in executor.arg_dict.items():
        array[...] = (location or {}).get(name, np.random.standard_normal(array.shape))

    def passes(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            outputs = executor.forward(typ == "whole")
            if typ == "whole":
                executor.backward(outputs)
        nd.waitall()
        return time.perf_counter() - start

    passes(1)
    return passes(N) / N


def check_consistency(
    sym: Symbol,
    ctx_list: Sequence[Mapping[str, Any]],
    scale: float = 1.0,
    grad_req: GradReq = "write",
    arg_params: Mapping[str, ArrayLike] | None = None,
    aux_params: Mapping[str, ArrayLike] | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    raise_on_err: bool = True,
    ground_truth: Mapping[str, ArrayLike] | None = None,
    equal_nan: bool = False,
    use_uniform: bool = False,
    rand_type: DTypeLike = np.float64,
) -> Mapping[str, Any]:
    """Assert that a symbol, or each of a list, gives the same outputs and gradients in every setting.

    A setting holds the arguments of ``simple_bind``: ``ctx``, shapes by name, and perhaps ``type_dict``. Arguments
    that ``arg_params`` lacks are random, and such states zero. The results are compared with ``ground_truth``, or
    with those of the most precise setting, which are returned by name.
    """
    symbols = sym if isinstance(sym, list | tuple) else [sym] * len(ctx_list)
    if len(symbols) != len(ctx_list) or len(symbols) < 2:
        raise ValueError(f"check_consistency got {len(symbols)} symbols for {len(ctx_list)} settings; it needs two")
    executors = [symbol.simple_bind(grad_req=grad_req, **setting) for symbol, setting in zip(symbols, ctx_list)]
    values = {**(arg_params or {}), **dict.fromkeys(executors[0].aux_dict, 0), **(aux_params or {})}
    for name, array in executors[0].arg_dict.items():
        if name not in values:
            draw = np.random.uniform(-0.92, 0.92, array.shape) if use_uniform else np.random.normal(size=array.shape)
            values[name] = np.asarray(draw * scale, rand_type)
    for executor in executors:
        for name, array in (executor.arg_dict | executor.aux_dict).items():
            array[...] = values[name]

    by_precision = sorted(executors, key=lambda executor: -np.dtype(executor.outputs[0].dtype).itemsize)
    for training in (False, True)[: 1 + (grad_req != "null")]:
        for executor in executors:
            executor.forward(training)
        # One head gradient for all, which even the least precise setting holds exactly.
        heads = [best.astype(worst.dtype) for best, worst in zip(by_precision[0].outputs, by_precision[-1].outputs)]
        results = []
        for executor in executors:
            if training:
                executor.backward(heads)
            grads = {name: grad for name, grad in executor.grad_dict.items() if training and grad is not None}
            results.append(dict(zip(symbols[0].list_outputs(), executor.outputs)) | grads)
        truth = ground_truth or results[executors.index(by_precision[0])]
        for position, result in enumerate(results):
            for name in result.keys() & truth.keys():
                names = f"{name} in setting {position}", "reference"
                try:
                    assert_almost_equal(result[name], truth[name], rtol, atol, names, equal_nan)
                except AssertionError:
                    if raise_on_err:
                        raise
                    traceback.print_exc()
    return truth
