"""Keeping the copies of a model that several contexts or workers train alike."""

from collections.abc import Sequence

from torch import Tensor

from mixtape.core import dispatch, tape
from mixtape.core.array import Array, wrap
from mixtape.core.mode import unobserved
from mixtape.system import distributed
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.parameter.single import after_initializing, clear


def _take_first_workers(*params: Parameter) -> None:
    tensors = distributed.from_first("the broadcast of the weights", [param._arrays()[0]._tensor for param in params])
    with unobserved():
        for param, tensor in zip(params, tensors):
            for array in param._arrays():
                dispatch.overwrite(array, wrap(tensor, array._ctx, False))


def start_alike(params: Sequence[Parameter]) -> None:
    """Give the parameters worker 0's values before the first gradient: now, or as soon as they have any."""
    ready = distributed.count("making a Trainer", [param._data is not None for param in params])
    _take_first_workers(*[param for param, count in zip(params, ready) if count == distributed.size()])
    after_initializing.update({param: _take_first_workers for param, count in zip(params, ready) if not count})


def drop_stale(param: Parameter) -> None:
    """Where only other contexts have used a parameter since the last step, keep an old gradient out of the sum."""
    fresh = [variable is not None and variable.fresh for variable in map(tape.variable_of, param._data or ())]
    if any(fresh) and param.grad_req == "write":
        for grad, is_fresh in zip(param.list_grad(), fresh):
            if not is_fresh:
                clear(grad)


def are_equal(arrays: Sequence[Array]) -> bool:
    """Tell whether the copies of an array hold the same values."""
    first, *others = [array._tensor for array in arrays]
    return all(_same(first, other.to(first.device)) for other in others)


def _same(first: Tensor, other: Tensor) -> bool:
    if first.is_sparse:
        return first._indices().equal(other._indices()) and _same(first._values(), other._values())
    return first.equal(other) or first.allclose(other, 0, 0, equal_nan=True)


def fill_in_unused(params: Sequence[Parameter]) -> None:
    """Where only other workers have used a parameter since the last step, have this one add a gradient of zero."""
    variables = [list(filter(None, map(tape.variable_of, param._data or ()))) for param in params]
    used = [any(variable.fresh for variable in own) for own in variables]
    counts = distributed.count("finding the unused parameters", used)
    for param, own, here, anywhere in zip(params, variables, used, counts):
        if anywhere and not here:
            if param.grad_req == "write":
                param.zero_grad()
            for variable in own:
                variable.fresh = True
