"""``Custom``: an operator that the user registered as a ``CustomOpProp``."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes, storage, tape
from mixtape.core.array import Array, wrap
from mixtape.core.attributes import Shape, as_text
from mixtape.core.context import Context
from mixtape.core.dispatch import invoke
from mixtape.core.errors import MXNetError, MXTypeError, UserCodeError, suggestion
from mixtape.core.mode import mode
from mixtape.core.python_op import PythonCall, call_user, user_error
from mixtape.core.registry import NO_VALUES, Operator, T, Values, register
from mixtape.core.rules import Shapes, Types, is_known, merge
from mixtape.graph.infer import from_user, to_user
from mixtape.ops.identity import cast_storage

Result = tuple[str, Shape, torch.dtype]  # an output's storage type, shape and type
Answer = Iterable[Iterable[object]]  # from one of the user's rules

PROPERTIES: dict[str, Callable[..., object]] = {}
_LATEST: dict[str, tuple[object, list[Result]]] = {}  # for each operator, what its last call was told, and made of that


class Spec:
    """A registered operator with its keyword arguments. It asks the user's property object, and checks the answers."""

    def __init__(self, op_type: str, kwargs: dict[str, str]) -> None:
        if op_type not in PROPERTIES:
            hint = suggestion(op_type, PROPERTIES) or " Import the module that registers it first."
            raise MXNetError(f"Custom: no operator is registered as {op_type!r}.{hint}")
        self.op_type, self.kwargs, self.name = op_type, kwargs, f"custom operator {op_type!r}"
        self.prop = call_user(f"{self.name}: __init__", PROPERTIES[op_type], **kwargs)
        self.arguments: list[str] = list(self.ask("list_arguments"))
        self.outputs: list[str] = list(self.ask("list_outputs"))
        self.aux: list[str] = list(self.ask("list_auxiliary_states"))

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

    def overrides(self, method: str) -> bool:
        """Tell whether the user's class has its own version of a method."""
        return not hasattr(getattr(self.prop, method), "is_default")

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

    def results(self, shapes: list[list[int]], types: Sequence[object], stypes: Sequence[str]) -> list[Result]:
        """Find what a call gives. There is a shape for each argument and state, and the rest for each argument."""
        answers = (
            self.ask("infer_shape", [list(shape) for shape in shapes[: len(types)]]),
            self.ask("infer_type", list(types)),
            self.ask("infer_storage_type", list(stypes)),
        )
        # Asking is quick, and must be done, as the rules may have effects. Checking the same answers again is not.
        question = self.arguments, self.outputs, self.aux, shapes, mode.np_shape, answers
        latest = _LATEST.get(self.op_type)
        try:
            if latest is not None and latest[0] == question:
                return latest[1]
        except ValueError:  # the answers hold NumPy arrays
            pass
        results = self._checked_results(shapes, *answers)
        _LATEST[self.op_type] = _snapshot(question), results
        return results

    def _checked_results(self, given: list[list[int]], shapes: Answer, types: Answer, stypes: Answer) -> list[Result]:
        wanted, output_shapes, aux_shapes = self._lists("infer_shape", shapes, _GROUPS, from_user)
        for name, shape, want in zip(self.arguments + self.aux, map(tuple, given), wanted + aux_shapes):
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
        if not self.overrides("declare_backward_dependency"):
            return frozenset()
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
        self._spec, self.name, self.unread = spec, spec.name, spec.unread()
        self.numpy = mode.np_array and not any(tensor.is_sparse for tensor in tensors)
        self._instances = mode.instances
        self._rehearsing = mode.tracer is not None and mode.tracer.rehearsing
        arguments, self._states = tensors[: len(spec.arguments)], tensors[len(spec.arguments) :]
        self._destinations = list(map(tape.destination_of, arguments))
        self._stypes = list(map(storage.stype_of, arguments))
        self._shapes = [list(tensor.shape) for tensor in tensors]
        self._types = [dtypes.scalar_type(tensor.dtype) for tensor in arguments]
        self._results = spec.results(self._shapes, self._types, self._stypes)

    def _zeros(self, stype: str, shape: Sequence[int], dtype: torch.dtype) -> Array:
        return wrap(storage.zeros(stype, shape, dtype, self._ctx.torch_device), self._ctx, self.numpy)

    def _stored(self, array: Array, stype: str) -> Array:
        is_stored_so = storage.stype_of(array._tensor) == stype
        return array if is_stored_so else invoke(cast_storage, [array], {"stype": stype}, self.numpy)[0]

    def _create(self) -> object:
        shapes, types = self._shapes, self._types + [dtypes.scalar_type(state.dtype) for state in self._states]
        # An executor keeps its instances from call to call; anywhere else each call gets its own.
        key = None if self._instances is None else (id(self._spec), *map(tuple, shapes), *types)
        instances = {} if self._instances is None else self._instances
        if key not in instances:
            instances[key] = self._spec.ask("create_operator", self._ctx, shapes, types)
        if not hasattr(instances[key], "forward"):
            self.fail(f"create_operator must return a CustomOp, not {type(instances[key]).__name__}")
        return instances[key]

    def _forward(self, inputs: list[Array], aux: list[Array]) -> list[Array]:
        outputs = [self._zeros(*result) for result in self._results]
        if self.instance is not None:
            reqs = ["write"] * len(outputs)
            call_user(f"{self.name}: forward", self.instance.forward, mode.training, reqs, inputs, outputs, aux)
        for name, output, (_, shape, dtype) in zip(self._spec.outputs, outputs, self._results, strict=True):
            if not isinstance(output, Array) or (output._tensor.shape, output._tensor.dtype) != (shape, dtype):
                self.fail(f"forward replaced {name} with something that has not the inferred shape and type")
        return outputs

    def forward(self, inputs: list[Array], ctx: Context) -> list[Array]:
        self._ctx = ctx
        self._aux = [wrap(state, ctx, self.numpy) for state in self._states]
        self.instance = None if self._rehearsing else self._create()
        outputs = self._forward(inputs, list(self._aux))
        for state, array in zip(self._states, self._aux):
            if array._tensor is not state:  # a sparse state was given another structure
                state.zero_().add_(array._tensor)._coalesced_(True)
        return outputs

    def replay(self, inputs: list[Array]) -> None:
        self._forward(inputs, [wrap(state.clone(), self._ctx, self.numpy) for state in self._states])

    def backward(
        self, grads: list[Array], inputs: list[Array], outputs: list[Array], needed: Sequence[bool]
    ) -> Sequence[Array | None]:
        head_stypes, stypes = ["default"] * len(grads), ["default"] * len(inputs)
        if self._spec.overrides("infer_storage_type_backward"):
            head_stypes, stypes = self._spec.gradient_stypes(
                [storage.stype_of(grad._tensor) for grad in grads],
                list(self._stypes),
                [result[0] for result in self._results],
                [stype for _, stype in self._destinations],
                list(map(storage.stype_of, self._states)),
            )
        heads = list(map(self._stored, grads, head_stypes))
        # Zeros, so that "add" is right here too: the sum with what a variable holds is made on delivery.
        results = [self._zeros(stype, *layout) for stype, layout in zip(stypes, self._layouts)]
        reqs = [req if wanted else "null" for (req, _), wanted in zip(self._destinations, needed)]
        arguments = reqs, heads, inputs, outputs, results, list(self._aux)
        call_user(f"{self.name}: backward", self.instance.backward, *arguments)
        if len(results) != len(inputs) or not all(isinstance(result, Array) for result in results):
            self.fail("backward must write to the arrays of in_grad, not replace them")
        return results


class _CustomOperator(Operator[..., Sequence[Tensor]]):
    """Its inputs, outputs and rules are whatever the user's property object says."""

    def parse(self, given: Values, choices: Values = NO_VALUES) -> dict[str, Any]:
        kwargs = {name: as_text(value) for name, value in given.items()}
        if "op_type" not in kwargs:
            raise MXTypeError("Custom: a value for op_type is required")
        return {"spec": Spec(kwargs.pop("op_type"), kwargs)}

    def unparse(self, attrs: Values, input_count: int) -> dict[str, str]:
        return {**attrs["spec"].kwargs, "op_type": attrs["spec"].op_type}

    def input_names(self, attrs: Values, given: int) -> Sequence[str]:
        return attrs["spec"].arguments + attrs["spec"].aux

    def aux_positions(self, attrs: Values, given: int) -> Sequence[int]:
        spec = attrs["spec"]
        return range(len(spec.arguments), len(spec.arguments) + len(spec.aux))

    written_positions = aux_positions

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
        makes_sparse=lambda attrs: attrs.spec.overrides("infer_storage_type"),
    )
)
