"""Arithmetic that goes straight to PyTorch when nothing records or traces it.

Whatever is unusual, errors included, is left to the general path, so the two cannot disagree on it.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from mixtape.core import dispatch, small
from mixtape.core.array import Array
from mixtape.core.dtypes import constant
from mixtape.core.errors import MXTypeError
from mixtape.core.locks import writing
from mixtape.core.mode import mode
from mixtape.ops.binary import FUNCTIONS, Binary
from mxnet._calls.arithmetic import ARITHMETIC, BINARY, COMPARISONS
from mxnet._dialect import dialect

Method = Callable[[Array, object], Array]
_IN_PLACE: dict[str, Binary] = {"add": Tensor.add_, "sub": Tensor.sub_, "mul": Tensor.mul_, "truediv": Tensor.div_}
_SMALL_KERNELS = {short: BINARY[ARITHMETIC[short]].broadcast for short in _IN_PLACE}
_new = object.__new__


def direct(
    kind: type[Array], short: str, function: Binary, general: Method, floats_only: bool = False, swaps: bool = False
) -> Method:
    """Make a method that calls ``function`` on two arrays of one dtype, or on an array and a Python number.

    ``short`` names Python's operator, and with ``swaps`` the array is its right operand.
    """
    any_type, compares, kernel = not floats_only, short in COMPARISONS, _SMALL_KERNELS.get(short)
    writes = function in _IN_PLACE.values()

    def method(self: Array, other: Any) -> Array:
        if type(self) is not kind or mode.observed:
            return general(self, other)
        lhs, other_kind, rhs, tensor = self._tensor, type(other), None, None
        try:
            if other_kind is kind:
                rhs = other._tensor
            elif (other_kind is float or other_kind is int) and (dtype := lhs.dtype) is not torch.bool:
                rhs = constant(other, dtype)
            if rhs is not None:
                if swaps:
                    lhs, rhs = rhs, lhs
                if kernel:
                    tensor = small.update(kernel, lhs, rhs) if writes else small.compute(kernel, lhs, rhs)
                if tensor is None and lhs.dtype is rhs.dtype and (any_type or lhs.is_floating_point()):
                    tensor = function(lhs, rhs)
        except RuntimeError:
            pass
        if tensor is None:
            return general(self, other)
        if writes:
            return self
        result = _new(kind)
        result._tensor = tensor
        result._ctx = self._ctx.plain
        result._taped = None
        result._is_mask = compares or (self._is_mask and (other_kind is not kind or other._is_mask))
        return result

    return method


def in_place(kind: type[Array], name: str) -> Method:
    """Make ``+=`` of ``+``, and so on, for a class of dense arrays."""

    def general(self: Array, other: object) -> Array:
        dispatch.check_writable(self)
        result = getattr(self, f"__{name}__")(other)
        if result is NotImplemented:
            return result
        loses_fractions = result._tensor.is_floating_point() and not self._tensor.is_floating_point()
        # With a number, mx.nd keeps the type; so does MXNet 1.9's mx.np, unless it divides.
        is_refused = self._is_numpy and (name == "truediv" or dialect.float_scalar_gives_float64)
        if loses_fractions and (is_refused or isinstance(other, Array)):
            raise MXTypeError(f"an in-place {name} cannot write fractions to an array of integers; cast it first")
        dispatch.overwrite(self, result)
        return self

    update = direct(kind, name, _IN_PLACE[name], general, floats_only=True) if name in _IN_PLACE else general

    def method(self: Array, other: object) -> Array:
        with writing:
            return update(self, other)

    return method


def install_arithmetic(kind: type[Array]) -> None:
    """Put the fast paths in front of ``NDArray``'s operators."""
    for short, name in (ARITHMETIC | COMPARISONS).items():
        function = FUNCTIONS[BINARY[name].broadcast]
        setattr(kind, f"__{short}__", direct(kind, short, function, getattr(kind, f"__{short}__")))
        if short in ARITHMETIC:
            setattr(kind, f"__r{short}__", direct(kind, short, function, getattr(kind, f"__r{short}__"), swaps=True))
            setattr(kind, f"__i{short}__", in_place(kind, short))
