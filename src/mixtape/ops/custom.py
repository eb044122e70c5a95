"""``Custom``: an operator that the user registered as a ``CustomOpProp``."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes, small, storage, tape
from mixtape.core.array import Array, wrap
from mixtape.core.attributes import Shape, as_text
from mixtape.core.context import Context
from mixtape.core.dispatch import invoke
from mixtape.core.errors import MXNetError, MXTypeError, UserCodeError, suggestion
from mixtape.core.mode import mode
from mixtape.core.python_op import PythonCall, user_error
from mixtape.core.registry import NO_VALUES, Operator, T, Values, register
from mixtape.core.rules import Shapes, Types, is_known, merge
from mixtape.graph.infer import from_user, to_user
from mixtape.ops.identity import cast_storage

Result = tuple[str, Shape, torch.dtype]  # an output's storage type, shape and type
Answer = Iterable[Iterable[object]]  # from one of the user's rules

PROPERTIES: dict[str, Callable[..., object]] = {}
_INFERENCES = "infer_shape", "infer_type", "infer_storage_type"
_LISTS = "list_arguments", "list_outputs", "list_auxiliary_states"
_RULES = frozenset((*_LISTS, *_INFERENCES, "infer_storage_type_backward", "declare_backward_dependency"))
_MOST_SIGNATURES = 256
_UNASKED: object = ["data"], ["output"], [], (False, False, False)  # the answers of one that has no rules of its own
_described, _is_sparse = attrgetter("shape", "dtype"), attrgetter("is_sparse")
_holds_sparse = attrgetter("_tensor.is_sparse")


class _Signature(NamedTuple):
    """A call's inputs, what the property object answered for them, and the results that follow from that."""

    shapes: list[Shape]
    types: list[object]
    stypes: list[str]  # of the arguments alone
    answers: object
    results: list[Result]


_SIGNATURES: dict[Hashable, _Signature] = {}


@lru_cache(maxsize=256)
def _overridden(kind: type) -> frozenset[str]:
    return frozenset(rule for rule in _RULES if not hasattr(getattr(kind, rule, None), "is_default"))


class Spec:
    """A registered operator with its keyword arguments. It asks the user's property object, and checks the answers."""

    arguments: list[str]
    outputs: list[str]
    aux: list[str]

    def __init__(self, op_type: str, kwargs: dict[str, str]) -> None:
        if op_type not in PROPERTIES:
            hint = suggestion(op_type, PROPERTIES) or " Import the module that registers it first."
            raise MXNetError(f"Custom: no operator is registered as {op_type!r}.{hint}")
        self.op_type, self.kwargs, self.name = op_type, kwargs, f"custom operator {op_type!r}"
        try:
            self.prop: Any = PROPERTIES[op_type](**kwargs)
        except Exception as error:
            raise user_error(f"{self.name}: __init__", error) from error
        kind: type = type(self.prop)
        self.overridden = _overridden(kind)
        if not _RULES.isdisjoint(getattr(self.prop, "__dict__", ())):
            self.overridden |= _RULES.intersection(vars(self.prop))
        if self.overridden.isdisjoint(_LISTS):
            self.arguments, self.outputs, self.aux = ["data"], ["output"], []
        else:
            self.arguments, self.outputs, self.aux = map(list, map(self.ask, _LISTS))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and (type(self.prop), self.kwargs) == (type(other.prop), other.kwargs)

    def __hash__(self) -> int:
        return hash(self.op_type)

    def ask(self, method: str, *args: object) -> Any:
        """Call a method of the property object."""
        try:
            return getattr(self.prop, method)(*args)
        except Exception as error:
            raise user_error(f"{self.name}: {method}", error) from error

    def _lists(self, method: str, answer: Answer, groups: Sequence[str], read: Callable[..., T]) -> list[list[T]]:
        """Read an answer with one list for each group of arrays. The states' may be left out if there are none."""
        try:
            lists = [[read(value) for value in values] for values in answer]
        except (TypeError, ValueError) as error:
            raise UserCodeError(f"{self.name}: cannot use {answer!r} from {method}: {error}") from None
        lists += [[]] * (len(lists) == len(groups) - 1)
        if len(lists) != len(groups):
            raise UserCodeError(f"{self.name}: {method} must return {len(groups)} lists, not {len(lists)}")
        for values, group in zip(lists, groups):
            if len(values) != (count := len(getattr(self, group))):
                raise UserCodeError(f"{self.name}: {method} gave {len(values)} entries for its {count} {group}")
        return lists

    def shapes(self, inputs: Shapes) -> list[list[Shape | None]]:
        """Infer the shapes of the arguments, outputs and auxiliary states."""
        given = [list(to_user(shape) or ()) for shape in inputs[: len(self.arguments)]]
        return self._lists("infer_shape", self.ask("infer_shape", given), _GROUPS, from_user)

    def types(self, inputs: Types) -> list[list[torch.dtype | None]]:
        """Infer their types."""
        given = [dtype and dtypes.scalar_type(dtype) for dtype in inputs[: len(self.arguments)]]
        return self._lists("infer_type", self.ask("infer_type", given), _GROUPS, _dtype)

    def signature(self, tensors: Sequence[Tensor]) -> _Signature:
        """Find what a call gives. The user's own rules are asked each time, as they may have effects, or change."""
        key = self.op_type, mode.np_shape, *map(_described, tensors), *map(Tensor.sparse_dim, tensors)
        known = _SIGNATURES.get(key)
        if known is None or len(known.stypes) != len(self.arguments):
            arguments = tensors[: len(self.arguments)]
            shapes, types = [tuple(x.shape) for x in tensors], [dtypes.scalar_type(x.dtype) for x in tensors]
            known = _Signature(shapes, types, list(map(storage.stype_of, arguments)), None, [])
        shapes, types, stypes, checked, results = known
        count, overridden = len(self.arguments), self.overridden
        if not overridden and checked == _UNASKED:
            return known
        answers: tuple[Any, ...] = (
            "infer_shape" in overridden and self.ask("infer_shape", list(map(list, shapes[:count]))),
            "infer_type" in overridden and self.ask("infer_type", types[:count]),
            "infer_storage_type" in overridden and self.ask("infer_storage_type", stypes[:]),
        )
        try:
            if checked == (self.arguments, self.outputs, self.aux, answers):
                return known
        except ValueError:  # the answers hold NumPy arrays
            pass
        if len(tensors) != count + len(self.aux):
            raise TypeError(f"{self.name} takes ({', '.join(self.arguments + self.aux)}), not {len(tensors)} inputs")
        questions = list(map(list, shapes[:count])), types[:count], stypes[:]
        results = self._checked_results(
            shapes,
            *[
                x if rule in overridden else self.ask(rule, given)
                for rule, x, given in zip(_INFERENCES, answers, questions)
            ],
        )
        known = _Signature(shapes, types, stypes, _snapshot((self.arguments, self.outputs, self.aux, answers)), results)
        if len(_SIGNATURES) >= _MOST_SIGNATURES:
            _SIGNATURES.clear()
        _SIGNATURES[key] = known
        return known

    def _checked_results(self, given: list[Shape], shapes: Answer, types: Answer, stypes: Answer) -> list[Result]:
        wanted, output_shapes, aux_shapes = self._lists("infer_shape", shapes, _GROUPS, from_user)
        for name, shape, want in zip(self.arguments + self.aux, given, wanted + aux_shapes):
            try:
                merge(shape, want)
            except ValueError:
                raise UserCodeError(f"{self.name}: {name} has shape {shape}, but infer_shape wants {want}") from None
        output_types = self._lists("infer_type", types, _GROUPS, _dtype)[1]
        output_stypes, results = self._lists("infer_storage_type", stypes, _GROUPS, _stype)[1], []
        for name, stype, found, dtype in zip(self.outputs, output_stypes, output_shapes, output_types):
            if not is_known(found) or dtype is None:
                raise UserCodeError(f"{self.name}: infer_shape or infer_type leaves {name} unknown")
            results.append((stype, found, dtype))
        return results

    def gradient_stypes(self, *given: list[str]) -> tuple[list[str], list[str]]:
        """Infer the storage types of the outputs' and of the arguments' gradients."""
        method, groups = "infer_storage_type_backward", ("outputs", "arguments", "outputs", "arguments", "aux")
        lists = self._lists(method, self.ask(method, *given), groups, _stype)
        return lists[0], lists[3]

    def unread(self) -> frozenset[int]:
        """Find the positions in (*arguments, *outputs) that backward does not declare as needed."""
        first, middle = len(self.outputs), len(self.outputs) + len(self.arguments)
        ids = list(range(middle + first))
        declared = self.ask("declare_backward_dependency", ids[:first], ids[first:middle], ids[middle:])
        if not set(declared) <= set(ids):
            raise UserCodeError(f"{self.name}: declare_backward_dependency returned {declared}, not the ids it got")
        return frozenset(number - first for number in ids[first:] if number not in declared)


_GROUPS = "arguments", "outputs", "aux"


def _snapshot(value: object) -> object:
    """Copy nested lists, which the user may change later. What is not sure to stay as it is equals nothing."""
    if type(value) is list or type(value) is tuple:
        return type(value)(map(_snapshot, value))
    return value if isinstance(value, int | str | type | np.dtype | np.integer) else object()


def _dtype(given: object) -> torch.dtype | None:
    return None if given is None else dtypes.to_torch(given)


def _stype(name: str) -> str:
    if name not in storage.STYPES:
        raise ValueError(f"{name!r} is not one of {', '.join(storage.STYPES)}")
    return name


class _CustomCall(PythonCall):
    def __init__(self, spec: Spec, tensors: Sequence[Tensor]) -> None:
        self._spec, self.name, count = spec, spec.name, len(spec.arguments)
        if "declare_backward_dependency" in spec.overridden:
            self.unread = spec.unread()
        self.numpy = mode.np_array and not any(map(_is_sparse, tensors))
        self._instances, self._states = mode.instances, tensors[count:]
        self._rehearsing = mode.tracer is not None and mode.tracer.rehearsing
        self._destinations = list(map(tape.destination_of, tensors[:count]))
        self._signature = spec.signature(tensors)

    def _zeros(self, layouts: Iterable[Result]) -> list[Array]:
        ctx, arrays = self._ctx, []
        for stype, shape, dtype in layouts:
            may_be_small = stype == "default" and dtype is torch.float32 and ctx.device_type != "gpu"
            if not may_be_small or (zeros := small.filled(shape, 0.0)) is None:
                zeros = storage.zeros(stype, shape, dtype, ctx.torch_device)
            arrays.append(wrap(zeros, ctx, self.numpy))
        return arrays

    def _stored(self, array: Array, stype: str) -> Array:
        is_stored_so = storage.stype_of(array._tensor) == stype
        return array if is_stored_so else invoke(cast_storage, [array], {"stype": stype}, self.numpy)[0]

    def _create(self) -> object:
        # An executor keeps its instances from call to call; anywhere else each call gets its own.
        shapes, types, instances = self._signature.shapes, self._signature.types, self._instances
        if instances is not None and (key := (id(self._spec), *shapes, *types)) in instances:
            return instances[key]
        instance = self._spec.ask("create_operator", self._ctx, list(map(list, shapes)), types[:])
        if not hasattr(instance, "forward"):
            self.fail(f"create_operator must return a CustomOp, not {type(instance).__name__}")
        if instances is not None:
            instances[key] = instance
        return instance

    def _forward(self, inputs: list[Array], aux: list[Array]) -> list[Array]:
        results = self._signature.results
        outputs = self._zeros(results)
        if self.instance is not None:
            try:
                self.instance.forward(mode.training, ["write"] * len(outputs), inputs, outputs, aux)
            except Exception as error:
                raise user_error(f"{self.name}: forward", error) from error
        for name, output, result in zip(self._spec.outputs, outputs, results, strict=True):
            if not isinstance(output, Array) or _described(output._tensor) != result[1:]:
                self.fail(f"forward replaced {name} with something that has not the inferred shape and type")
        return outputs

    def forward(self, inputs: list[Array], ctx: Context) -> list[Array]:
        self._aux = [wrap(state, ctx, self.numpy) for state in self._states] if self._states else []
        self.instance = None if self._rehearsing else self._create()
        outputs = self._forward(inputs, self._aux[:])
        for state, array in zip(self._states, self._aux) if self._aux else ():
            if array._tensor is not state:  # a sparse state was given another structure
                state.zero_().add_(array._tensor)._coalesced_(True)
        return outputs

    def replay(self, inputs: list[Array]) -> None:
        self._forward(inputs, [wrap(state.clone(), self._ctx, self.numpy) for state in self._states])

    def backward(
        self, grads: list[Array], inputs: list[Array], outputs: list[Array], needed: Sequence[bool]
    ) -> Sequence[Array | None]:
        stypes, reqs, layouts = ["default"] * len(inputs), [], []
        head_stypes = ["default"] * len(grads) if any(map(_holds_sparse, grads)) else None
        if "infer_storage_type_backward" in self._spec.overridden:
            head_stypes, stypes = self._spec.gradient_stypes(
                [storage.stype_of(grad._tensor) for grad in grads],
                self._signature.stypes[:],
                [result[0] for result in self._signature.results],
                [stype for _, stype in self._destinations],
                list(map(storage.stype_of, self._states)),
            )
        heads = list(map(self._stored, grads, head_stypes)) if head_stypes else grads[:]
        for (req, _), wanted, stype, layout in zip(self._destinations, needed, stypes, self._layouts):
            reqs.append(req if wanted else "null")
            layouts.append((stype, *layout))
        # Zeros, so that "add" is right here too: the sum with what a variable holds is made on delivery.
        results = self._zeros(layouts)
        try:
            self.instance.backward(reqs, heads, inputs, outputs, results, self._aux[:])
        except Exception as error:
            raise user_error(f"{self.name}: backward", error) from error
        if len(results) != len(inputs) or not all(map(isinstance, results, repeat(Array))):
            self.fail("backward must write to the arrays of in_grad, not replace them")
        return results


class _CustomOperator(Operator[..., Sequence[Tensor]]):
    """Its inputs, outputs and rules are whatever the user's property object says."""

    def parse(self, given: Values, choices: Values = NO_VALUES) -> dict[str, Any]:
        kwargs = {}
        for name, value in given.items():
            kwargs[name] = value if type(value) is str else as_text(value)
        if "op_type" not in kwargs:
            raise MXTypeError("Custom: a value for op_type is required")
        return {"spec": Spec(kwargs.pop("op_type"), kwargs)}

    def unparse(self, attrs: Values, input_count: int) -> dict[str, str]:
        return {**attrs["spec"].kwargs, "op_type": attrs["spec"].op_type}

    def input_names(self, attrs: Values, given: int) -> Sequence[str]:
        return attrs["spec"].arguments + attrs["spec"].aux

    def aux_positions(self, attrs: Values, given: int) -> Sequence[int]:
        spec = attrs["spec"]
        return range(len(spec.arguments), len(spec.arguments) + len(spec.aux)) if spec.aux else ()

    written_positions = aux_positions

    def is_loss(self, attrs: Values) -> bool:
        return not getattr(attrs["spec"].prop, "need_top_grad_", True)

    def infer_shapes(self, inputs: Shapes, outputs: Shapes, attrs: Values) -> tuple[Shapes, Shapes]:
        return _inferred(attrs["spec"].shapes, inputs, all(map(is_known, inputs[: len(attrs["spec"].arguments)])))

    def infer_types(self, inputs: Types, outputs: Types, attrs: Values) -> tuple[Types, Types]:
        ins, outs = _inferred(attrs["spec"].types, inputs, None not in inputs[: len(attrs["spec"].arguments)])
        return [own or inferred or inputs[0] for own, inferred in zip(inputs, ins)], outs


def _inferred(ask: Callable[..., list[list[T]]], inputs: Sequence[T], complete: bool) -> tuple[list[T], list[T]]:
    """Users' rules are written for a known first input, and may fail while others are still unknown."""
    if inputs and inputs[0] is None and not complete:
        return [], []
    try:
        arguments, outputs, aux = ask(inputs)
    except UserCodeError:
        if complete:
            raise
        return [], []
    return arguments + aux, outputs


def _custom(*inputs: Tensor, spec: Annotated[Spec, lambda value: value]) -> Sequence[Tensor]:
    """Run the operator that was registered as ``op_type``. Other keyword arguments reach it as strings.

    Its auxiliary states follow its arguments.

    It works on arrays, on symbols and in hybridized blocks. See ``mx.operator.CustomOp`` for how to write one.

    Args:
        *args: The inputs, in the order of the description's ``list_arguments``. They may be given by those names too.
        spec: Internal: it is made from ``op_type`` and the other keyword arguments.
        **kwargs: ``op_type``, the registered name, and the arguments of the description's constructor.

    Example:
        >>> class Scale(mx.operator.CustomOp):
        ...     def forward(self, is_train, req, in_data, out_data, aux):
        ...         self.assign(out_data[0], req[0], in_data[0] * self.factor)
        >>> @mx.operator.register("scale_by")
        ... class ScaleProp(mx.operator.CustomOpProp):
        ...     def __init__(self, factor):
        ...         super().__init__()
        ...         self.factor = float(factor)  # it arrives as text
        ...     def create_operator(self, ctx, shapes, dtypes):
        ...         op = Scale()
        ...         op.factor = self.factor
        ...         return op
        >>> mx.nd.Custom(mx.nd.array([1, 2]), op_type="scale_by", factor=3).asnumpy().tolist()
        [3.0, 6.0]
    """
    return _CustomCall(spec, inputs).run(inputs[: len(spec.arguments)])


register(
    _CustomOperator(
        _custom,
        ["Custom", "_npx_Custom", "_npi_Custom"],
        variadic_names=lambda attrs: attrs.spec.arguments + attrs.spec.aux,
        outputs=lambda attrs: attrs.spec.outputs,
        aux=(),
        count=None,
        pure=False,
        calls_python=True,
        any_storage=True,
        wide=True,
        makes_sparse=lambda attrs: "infer_storage_type" in attrs.spec.overridden,
    )
)
