"""Gradients of integer variables, and through casts to integers, which PyTorch does not have.

The taped handle of such a variable or cast, and of each integer result that follows from it, has a ``shadow``: the same
values in float64, with a history. An operator runs a second time on the shadows to extend it. As in MXNet, the gradient
of each integer value is cut to a whole number.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor

from mixtape.core.gradient import attach, untaped

# Nothing here runs until a program has asked for such a gradient.
in_use = False
# Counts the floating results that took a gradient through a shadow, so that a caller can tell whether any did.
crossings = 0


def is_integer_type(dtype: torch.dtype) -> bool:
    """Tell whether values of a type can have a shadow."""
    return not (dtype.is_floating_point or dtype is torch.bool)


def _is_integer(tensor: Tensor) -> bool:
    return is_integer_type(tensor.dtype) and not tensor.is_sparse


def shadow_of(tensor: Tensor) -> Tensor:
    """Return the tensor through which this one's gradient flows, which is itself unless it has a shadow."""
    return getattr(tensor, "shadow", tensor)


def shadowed(tensors: Sequence[Tensor]) -> set[int]:
    """Find the positions of those that follow from an integer variable."""
    return {position for position, tensor in enumerate(tensors) if hasattr(tensor, "shadow")}


def start(leaf: Tensor) -> None:
    """Give an integer variable a shadow."""
    global in_use
    if _is_integer(leaf) and leaf.device.type != "mps":  # which has no float64
        in_use = True
        leaf.shadow = leaf.double().requires_grad_()  # type: ignore[attr-defined]


def _linked(result: Tensor, wide: Tensor) -> Tensor:
    """Give an integer result the shadow that sends its gradient, in whole numbers, to ``wide``."""
    result = untaped(result)
    (shadow,) = attach([result.double()], [wide], lambda b: [b.grads[0].trunc()], (0, 1))
    result.shadow = shadow  # type: ignore[attr-defined]
    return result


def cast_from(source: Tensor, result: Tensor) -> Tensor:
    """Let the gradient of a cast's result reach its floating source, even if the result is of integers."""
    global in_use
    if not _is_integer(result) or result.device.type == "mps":
        return result
    in_use = True
    return _linked(result, source.double())


def moved(move: Callable[[Sequence[Tensor]], Sequence[Tensor]], tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    """Rearrange the values of tensors, and those of their shadows in the same way."""
    results = move(tensors)
    if not (in_use and shadowed(tensors)):
        return results
    return list(map(_linked, results, move([_operand(tensor, True) for tensor in tensors])))


def copied(tensor: Tensor) -> Tensor:
    """Copy a tensor that has a shadow."""
    return _linked(tensor.clone(memory_format=torch.contiguous_format), _operand(tensor, True))


def _operand(tensor: Tensor, widen_all: bool) -> Tensor:
    if hasattr(tensor, "shadow"):  # with the values of now, as a variable may have been written to
        return attach([tensor.double()], [tensor.shadow], lambda backward: backward.grads, (0, 1))[0]
    return untaped(tensor).double() if tensor.is_floating_point() or (widen_all and _is_integer(tensor)) else tensor


def _on_shadows(run: Callable[..., Any], inputs: Sequence[Tensor], attrs: Mapping[str, Any]) -> Sequence[Tensor]:
    wide = {name: torch.float64 if isinstance(value, torch.dtype) else value for name, value in attrs.items()}
    # Other integers stay as they are if the operator allows, since they may be indices.
    for widen_all in (False, True):
        with suppress(RuntimeError, TypeError, ValueError, IndexError):
            result = run([_operand(tensor, widen_all) for tensor in inputs], wide)
            return [result] if isinstance(result, Tensor) else result
    return []  # it takes only integers here, as positions or bits, and these have no gradient


def extend(
    run: Callable[..., Any], inputs: Sequence[Tensor], attrs: Mapping[str, Any], results: Sequence[Tensor]
) -> list[Tensor]:
    """Link a recorded call's results to the shadows among its inputs. ``run(inputs, attrs)`` repeats the call."""
    global crossings
    linked = list(results)
    for position, (result, wide) in enumerate(zip(results, _on_shadows(run, inputs, attrs))):
        if not wide.requires_grad or wide.shape != result.shape or result.is_sparse:
            vars(result).pop("shadow", None)  # which a copy of an input has
        elif _is_integer(result):
            linked[position] = _linked(result, wide)
        elif result.is_floating_point():
            crossings += 1
            (linked[position],) = attach(
                [result], [result, wide], lambda b: [b.grads[0], b.grads[0].double()], range(3)
            )
    return linked


def as_integers(grad: Tensor | None, variable: Tensor) -> Tensor | None:
    """Convert a shadow's gradient to its variable's type, in which it wraps around."""
    return grad.long().to(variable.dtype) if grad is not None and hasattr(variable, "shadow") else grad
