"""Checking optimizers and Gluon blocks against each other."""

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import DTypeLike

from mxnet import autograd, random
from mxnet._types import ArrayLike
from mxnet.gluon import Block
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer
from mxnet.test_utils._compare import Tolerance, assert_almost_equal, compare_ndarray_tuple
from mxnet.test_utils._generate import rand_ndarray

__all__ = ["check_gluon_hybridize_consistency", "compare_optimizer", "compare_optimizer_noise_seeded"]


def compare_optimizer(
    opt1: Optimizer,
    opt2: Optimizer,
    shape: Any = None,
    dtype: DTypeLike | None = None,
    w_stype: str = "default",
    g_stype: str = "default",
    rtol: Tolerance = 1e-4,
    atol: Tolerance = 1e-5,
    compare_states: bool = True,
    ntensors: int = 1,
    *,
    shapes: Any = None,
) -> None:
    """Assert that one step of two optimizers, from the same random weight and gradient, ends alike.

    ``opt1`` gets dense arrays, one at a time. ``opt2`` gets them in the given storage types, and all at once if
    ``shape`` (MXNet 2.0's ``shapes``) is a list of shapes or ``ntensors`` is above 1.
    """
    shape = shapes if shape is None else shape
    shape = [shape] * ntensors if ntensors > 1 and isinstance(shape[0], int) else shape
    compare_optimizer_noise_seeded(opt1, opt2, shape, dtype, None, w_stype, g_stype, rtol, atol, compare_states)


def compare_optimizer_noise_seeded(
    opt1: Optimizer,
    opt2: Optimizer,
    shapes: Any,
    dtype: DTypeLike | None,
    noise_seed: int | None,
    w_stype: str = "default",
    g_stype: str = "default",
    rtol: Tolerance = 1e-4,
    atol: Tolerance = 1e-5,
    compare_states: bool = True,
) -> None:
    """``compare_optimizer`` for optimizers that add noise: each starts from ``noise_seed``, unless that is None."""
    together = isinstance(shapes, list) and not isinstance(shapes[0], int)
    shapes = shapes if together else [shapes]
    weights = [rand_ndarray(shape, w_stype, 1, dtype) for shape in shapes]
    grads = [rand_ndarray(shape, g_stype, dtype=dtype) for shape in shapes]
    dense = [[array.tostype("default") for array in arrays] for arrays in (weights, grads)]
    outcomes = []
    for optimizer, (own, own_grads), at_once in zip((opt1, opt2), (dense, (weights, grads)), (False, together)):
        indices = list(range(len(shapes)))
        states = list(map(optimizer.create_state_multi_precision, indices, own))
        if noise_seed is not None:
            random.seed(noise_seed)
        for arguments in [(indices, own, own_grads, states)] if at_once else zip(indices, own, own_grads, states):
            optimizer.update_multi_precision(*arguments)
        outcomes.append((tuple(own), tuple(states) if compare_states else None))
    compare_ndarray_tuple(outcomes[0], outcomes[1], rtol, atol)


def _values_and_gradients(net: Block, data: Sequence[NDArray], test_grad: bool) -> tuple[NDArray, ...]:
    inputs = [array.copy() for array in data]
    if not test_grad:
        return (net(*inputs),)
    for array in inputs:
        array.attach_grad()
    with autograd.record():
        output = net(*inputs)
    output.backward()
    learned = [parameter for parameter in net.collect_params().values() if parameter.grad_req != "null"]
    return output, *[array.grad for array in inputs], *[parameter.grad() for parameter in learned]


def check_gluon_hybridize_consistency(
    net_builder: Callable[[], Block],
    data_l: Sequence[NDArray],
    numpy_func: Callable[..., ArrayLike] | None = None,
    test_grad: bool = True,
    rtol: Tolerance = 1e-4,
    atol: Tolerance = 1e-4,
) -> None:
    """Assert that hybridizing changes neither the output nor the gradients of the block that ``net_builder`` makes.

    With ``numpy_func``, the output must also be what that gives for the inputs as NumPy arrays.
    """
    eager, hybrid = net_builder(), net_builder()
    for net in (eager, hybrid):
        net.initialize()
        net(*data_l)  # settles the shapes of deferred parameters
    for source, target in zip(eager.collect_params().values(), hybrid.collect_params().values()):
        target.set_data(source.data())
    hybrid.hybridize()
    expected, got = (_values_and_gradients(net, data_l, test_grad) for net in (eager, hybrid))
    compare_ndarray_tuple(got, expected, rtol, atol)
    if numpy_func is not None:
        assert_almost_equal(got[0], numpy_func(*[array.asnumpy() for array in data_l]), rtol, atol)
