"""Keeping the copies of a model that several workers train alike."""

from collections.abc import Sequence

from mixtape import dispatch, distributed, tape
from mixtape.array import wrap
from mixtape.mode import unobserved
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.parameter.single import after_initializing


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
