"""Learning an operator's instructions by watching the ATen calls of its one definition, forwards and backwards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from mixtape.compile.backends.native.decompositions import DECOMPOSITIONS
from mixtape.compile.backends.native.forms import FILLS, IN_OWN_LAYOUTS, Forms
from mixtape.compile.backends.native.instructions import (
    Call,
    Check,
    Host,
    Unlowerable,
)
from mixtape.compile.backends.native.llvm import TYPES

_EMPTIES = ("empty_like", "new_empty", "new_empty_strided")
_READS_VALUES = "its Python code reads values"


def _bound(func: OpOverload, args: Sequence[object], kwargs: Mapping[str, object]) -> list[Any]:
    """List all of a call's arguments in order, with their defaults, and without any ``out``."""
    wanted = [each for each in func._schema.arguments if not each.is_out]
    return [*args, *[kwargs.get(each.name, each.default_value) for each in wanted[len(args) :]]]


def _tensors(nest: object) -> list[Tensor]:
    if isinstance(nest, list | tuple):
        return [tensor for each in nest for tensor in _tensors(each)]
    return [nest] if isinstance(nest, Tensor) else []


class _Place(int):
    """Stands for the operand at this position."""


def _replaced(nest: Any, kind: type, by: Callable[[Any], object]) -> Any:
    if isinstance(nest, list | tuple):
        return [_replaced(each, kind, by) for each in nest]
    return by(nest) if isinstance(nest, kind) else nest


class _NoReading(TorchFunctionMode):
    """Catches the ways to values that pass no dispatcher."""

    def __torch_function__(self, func: Any, types: object, args: Sequence[object] = (), kwargs: Any = None) -> Any:
        if func in (Tensor.tolist, Tensor.numpy, Tensor.__array__, Tensor.__dlpack__, Tensor.data_ptr):
            raise Unlowerable(_READS_VALUES)
        return func(*args, **(kwargs or {}))


class Recorder(Forms, TorchDispatchMode):
    """Runs calls for real, and writes the instructions that do the same."""

    makes_native_code = True

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or it would be imported

    @contextmanager
    def recording(self) -> Iterator[list[Call]]:
        """Collect the instructions of a block of code."""
        self.calls = []
        with _NoReading(), self:
            yield self.calls

    def __torch_dispatch__(self, func: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        name, inputs = func._schema.name.removeprefix("aten::"), _tensors([*args, *kwargs.values()])
        _check(func, inputs)
        draws = torch.Tag.nondeterministic_seeded in func.tags
        if not (draws or any(map(self._varies, inputs))):
            return func(*args, **kwargs)
        if func.is_view or name == "_unsafe_view":
            result = func(*args, **kwargs)
            if all(map(self._varies, _tensors(result))):  # which `to` and `reshape` need not be
                return result
        arguments = _bound(func, args, kwargs)
        if torch.Tag.inplace_view in func.tags and name != "resize_":
            return func(*args, **kwargs)
        if name == "_local_scalar_dense" and inputs[0].dtype is torch.bool:
            self.calls.append(Call(Check(func(*args)), [self.ref(inputs[0])]))
            return func(*args)
        with self:
            simpler = (
                DECOMPOSITIONS[name](*arguments)
                if name in DECOMPOSITIONS and not func._schema.is_mutable
                else NotImplemented
            )
            simpler = func.decompose(*args, **kwargs) if simpler is NotImplemented else simpler
        if simpler is not NotImplemented:
            return simpler
        _check_is_static(func, inputs)
        given = dict(zip([each.name for each in func._schema.arguments], args)) | kwargs
        changed = _tensors(
            [given.get(x.name) for x in func._schema.arguments if x.alias_info and x.alias_info.is_write]
        )
        sizes = [tensor.untyped_storage().nbytes() for tensor in changed]
        for tensor in changed:
            self._target(tensor, is_new=False)
        result = func(*args, **kwargs)
        lower = None if changed else IN_OWN_LAYOUTS.get(name)
        if lower and (lowered := lower(self, result, *arguments)) is not None:
            return tuple(lowered) if isinstance(lowered, list) else lowered
        outputs = changed or _tensors(result)
        _check(func, outputs)
        if sizes != [tensor.untyped_storage().nbytes() for tensor in changed] or name == "resize_":
            raise Unlowerable("it resizes a tensor")
        if name in _EMPTIES:
            self._enter(result)
        if name in _EMPTIES or (name in FILLS and not changed):
            return result  # of which only the shape came from an input
        before = len(self.calls)
        with suppress(Unlowerable):
            if len(outputs) == 1 and not draws and self._lower(name.removesuffix("_"), arguments, outputs[0]):
                return result
        del self.calls[before:]
        self._host(
            func,
            args,
            kwargs,
            changed,
            [x for x in _tensors(result) if not any(x is y for y in changed)],
            result,
            draws,
        )
        return result

    def _host(
        self,
        func: OpOverload,
        args: Sequence[object],
        kwargs: Mapping[str, object],
        changed: Sequence[Tensor],
        made: Sequence[Tensor],
        result: object,
        draws: bool,
    ) -> None:
        given, names = [*args, *kwargs.values()], list(kwargs)
        tensors = [*[x for x in _tensors(given) if not any(x is y for y in changed)], *changed]
        template = _replaced(given, Tensor, lambda x: _Place(next(at for at, y in enumerate(tensors) if x is y)))
        count, positional = len(tensors), len(args)
        kept = [at for at, x in enumerate(_tensors(result)) if x.numel() and any(x is y for y in made)]
        made = [x for x in made if x.numel()]
        if any(map(self._varies, made)):
            raise Unlowerable(f"{func} gives a view")

        def run(*operands: Tensor) -> None:
            values = _replaced(template, _Place, operands.__getitem__)
            results = _tensors(func(*values[:positional], **dict(zip(names, values[positional:]))))
            for target, at in zip(operands[count:], kept):
                target.copy_(results[at])

        refs = [*map(self.ref, tensors), *[self._target(x, is_new=True) for x in made]]
        is_uniform = func is torch.ops.aten.rand.default and made[0].dtype is torch.float32
        self.calls.append(Call(Host(run, func._schema.name, len(changed) + len(made), draws, is_uniform), refs))


def _check(func: OpOverload, tensors: Sequence[Tensor]) -> None:
    if func.namespace != "aten":
        raise Unlowerable(f"it calls {func.namespace}")
    if any(tensor.layout is not torch.strided or not tensor.is_cpu for tensor in tensors):
        raise Unlowerable("it has a sparse value, or one on another device")
    if unknown := {tensor.dtype for tensor in tensors} - TYPES.keys():
        raise Unlowerable(f"it has a value of type {unknown.pop()}")


def _check_is_static(func: OpOverload, inputs: Sequence[Tensor]) -> None:
    if torch.Tag.data_dependent_output in func.tags:
        raise Unlowerable(_READS_VALUES)
    if func._schema.name in ("aten::prod", "aten::cumprod") and inputs[0].requires_grad:
        raise Unlowerable("its gradient looks for zeros")  # but not while it is watched, and then spreads NaN otherwise
    by_positions = func is torch.ops.aten.index.Tensor and all(
        x.dtype not in (torch.bool, torch.uint8) for x in inputs[1:]
    )
    if torch.Tag.dynamic_output_shape in func.tags and not by_positions:
        raise Unlowerable("values decide a shape in it")
    if not all(tensor.numel() for tensor in inputs):
        raise Unlowerable("it has an empty value")
