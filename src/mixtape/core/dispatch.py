"""Running an operator on arrays: kernel, tape, trace, and ownership of the results."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from operator import attrgetter
from typing import Any

from torch import Tensor

from mixtape.core import amp, copies, dtypes, integers, small, storage, tape
from mixtape.core.array import Array, is_unshared, wrap
from mixtape.core.context import Context, current_context
from mixtape.core.errors import InputShapeError, MXNetError, MXValueError, UserCodeError, error_like
from mixtape.core.gradient import attach, untaped
from mixtape.core.locks import writing
from mixtape.core.mode import mode
from mixtape.core.registry import AnyOperator, Values
from mixtape.core.rules import Promoting
from mixtape.core.threads import sparing, team

# While a profiler runs, it calls the kernels: ``timer(name, kernel, *inputs, **attrs)``.
timer: Callable[..., Any] | None = None
_tensor, _new = attrgetter("_tensor"), object.__new__


def explain(op: AnyOperator, tensors: Sequence[Tensor], attrs: Values, error: Exception, node: str = "") -> MXNetError:
    """Say which operator failed, why, and on what. The rules' reason is better than PyTorch's, if they have one."""
    if isinstance(error, UserCodeError):
        return error
    cause: Exception = error
    if type(error) is RuntimeError:
        try:
            _check_shapes(op, tensors, attrs)
            _check_types(op, tensors, attrs)
        except (ValueError, TypeError) as conflict:
            cause = conflict
    if len({tensor.device for tensor in tensors}) > 1:
        cause = ValueError("the inputs are on different devices: " + ", ".join(str(x.device) for x in tensors))
    inputs = ", ".join(f"{dtypes.NAMES.get(x.dtype, x.dtype)}{tuple(x.shape)}" for x in tensors)
    where = f"{op.name} ({node})" if node else op.name
    return error_like(cause, f"{where}: {cause}" + (f" [inputs: {inputs}]" if inputs else ""))


def _check_shapes(op: AnyOperator, tensors: Sequence[Tensor], attrs: Values) -> None:
    shapes = [tuple(tensor.shape) for tensor in tensors]
    with suppress(IndexError, TypeError, ZeroDivisionError):
        wanted = op.infer_shapes(shapes, [None] * len(op.output_names(attrs)), attrs)[0]
        for name, shape, want in zip(op.input_names(attrs, len(shapes)), shapes, wanted):
            if want is not None and (len(want) != len(shape) or any(w not in (n, -1) for w, n in zip(want, shape))):
                raise InputShapeError(f"{name} must have shape {want}, not {shape}")


def _check_types(op: AnyOperator, tensors: Sequence[Tensor], attrs: Values) -> None:
    types = [tensor.dtype for tensor in tensors]
    if len(set(types)) < 2 or isinstance(op.type_rule, Promoting):
        return
    with suppress(IndexError, ValueError):
        wanted = op.infer_types([types[0], *[None] * len(types[1:])], [None] * len(op.output_names(attrs)), attrs)[0]
        names = op.input_names(attrs, len(types))
        for name, dtype, want in zip(names, types, wanted):
            if want not in (None, dtype):
                raise TypeError(
                    f"{names[0]} is {dtypes.NAMES[types[0]]}, but {name} is {dtypes.NAMES[dtype]}; cast one"
                )


def address_of(tensor: Tensor) -> int:
    """Return a number that is the same for all views of one buffer."""
    return (tensor._values() if tensor.is_sparse else tensor).untyped_storage().data_ptr()


def _is_fresh(result: Tensor, inputs: Sequence[Tensor]) -> bool:
    """Recognize the usual result quickly: it is no view, and starts a buffer at which no input starts."""
    if result.is_sparse or result._base is not None or not result.is_contiguous() or result.storage_offset():
        return False
    if len(inputs) > 4 and is_unshared(result):  # which is quicker to ask than all of a network's weights
        return id(result) not in map(id, inputs)
    address = result.data_ptr()
    for tensor in inputs:  # noqa: SIM110, as a generator costs more than the test
        if tensor.is_sparse or tensor.data_ptr() == address or tensor.storage_offset():
            return False
    return True


def owned(results: Sequence[Tensor], inputs: Sequence[Tensor]) -> list[Tensor]:
    """Give each result a contiguous buffer of its own, of its own size. Kernels return views freely."""
    if len(results) == 1 and _is_fresh(results[0], inputs):
        return [results[0]]
    taken = set(map(address_of, inputs))
    outputs = []
    for result in results:
        values = result._values() if result.is_sparse else result
        buffer = values.untyped_storage()
        address = buffer.data_ptr()
        is_shared = address in taken or buffer.nbytes() > values.nbytes
        if result.is_sparse:
            result = (result.clone() if is_shared else result).coalesce()
        elif is_shared or not result.is_contiguous():
            result = integers.copied(result) if hasattr(result, "shadow") else copies.compact(result)
        taken.add(address)
        outputs.append(result)
    return outputs


def wrap_results(results: Sequence[Tensor], ctx: Context, numpy: Iterable[bool], step: tape.Step | None) -> list[Any]:
    """Make arrays of a call's results, on the tape if the call was recorded."""
    arrays: list[Any] = []
    for result, kind in zip(results, numpy):
        array = wrap(result if step is None else untaped(result), ctx, kind)
        if step is not None:
            array._taped, array._origin = result, (step, len(arrays))
        arrays.append(array)
    return arrays


def invoke(
    op: AnyOperator,
    inputs: Sequence[Array],
    attrs: Values,
    numpy: bool,
    ctx: Context | None = None,
    name: str | None = None,
) -> list[Any]:
    """Run an operator with parsed attributes. ``numpy`` chooses the results' class; ``name`` labels it in a trace."""
    ctx = ctx or (inputs[0]._ctx.plain if inputs else current_context())
    if op.calls_python and ctx is not (default := current_context()) and ctx != default:
        with ctx:  # kernels see tensors, which know no context; the user's code must
            return invoke(op, inputs, attrs, numpy, ctx, name)
    tracer = mode.tracer
    sources = None
    if mode.recording:
        tensors, sources = tape.watch(inputs)
    else:
        tensors = list(map(_tensor, inputs))
    if op.writes:
        for position in op.written_positions(attrs, len(inputs)):
            state = inputs[position]._tensor
            tensors[position] = state.clone() if tracer is not None and tracer.rehearsing else state
    if op.calls_python and tracer is not None and tracer.rehearsing:
        tensors = [tensor.clone() for tensor in tensors]  # the user's code may write to them
    try:
        operands = tensors if amp.active is None else amp.active.cast(op, attrs, tensors)
        arguments = op.arrange(operands, attrs) if len(tensors) > 2 else operands
        keywords = {**attrs, "device": ctx.torch_device} if op.takes_device else attrs
        if tracer is not None and tracer.rehearsing:
            with ctx.same_random_state():
                result = op.run(*arguments, **keywords)
        elif timer is not None:
            result = timer(op.name, op.run, *arguments, **keywords)
        else:
            result = op.run(*arguments, **keywords)
    except Exception as error:
        failure = explain(op, tensors, attrs, error, name or "")
        if failure is error:
            raise
        raise failure from error
    results = owned([result] if type(result) is Tensor else result, tensors)
    step = None
    if sources is not None:
        step = tape.Step(op, attrs, sources)
        if op.converts or integers.in_use:
            results = with_shadows(op, tensors, keywords, results)
        if op.may_be_loss and op.is_loss(attrs):
            step.losses = results
    outputs = wrap_results(results, ctx, repeat(numpy), step)
    if op.is_predicate or (inputs and inputs[0]._is_mask and _keeps_masks(op, inputs, outputs)):
        for output in outputs:
            output._is_mask = True
    if tracer is not None:
        tracer.add(op, inputs, attrs, outputs, name)
    return outputs


def direct(
    op: AnyOperator, attrs: Values, numpy: bool, count: int, name: str | None
) -> Callable[[Sequence[Array]], Any] | None:
    """Make a leaner ``invoke`` for calls on ``count`` dense arrays, if the operator is ordinary.

    It gives the result or a list of them. It gives None, with nothing done, while a switch asks for more.
    """
    is_special = "mutates" in op.options or op.takes_device or op.is_predicate or op.converts or op.may_be_loss
    if is_special or not count or (count > 2 and [*op.arrange(range(count), attrs)] != [*range(count)]):
        return None
    kind, states = Array._kinds["numpy" if numpy else "default"], op.aux_positions(attrs, count)
    is_new, is_exact = op.has("product"), op.has("exact")

    def call(inputs: Sequence[Array]) -> Any:
        state = mode.__dict__
        if inputs[0]._is_mask or not (state["tracer"] is amp.active is timer is None):
            return None
        tensors, sources = tape.watch(inputs) if state["recording"] else ([*map(_tensor, inputs)], None)
        if integers.in_use and integers.shadowed(tensors):
            return None
        for position in states:
            tensors[position] = inputs[position]._tensor
        try:
            if is_exact and team.backoff:  # the cores were busy lately
                result = sparing(max(map(Tensor.numel, tensors)), partial(op.dense, **attrs), *tensors)
            else:
                result = op.dense(*tensors, **attrs)
        except Exception as error:
            raise explain(op, tensors, attrs, error, name or "") from error
        step = None if sources is None else tape.Step(op, attrs, sources)
        is_one = type(result) is Tensor and not result.is_sparse
        if is_one and not result.is_contiguous():  # as most slices are
            result = copies.compact(result)
        elif not (is_one and (is_new or _is_fresh(result, tensors))):
            results = owned([result] if type(result) is Tensor else result, tensors)
            arrays = wrap_results(results, inputs[0]._ctx.plain, repeat(numpy), step)
            return arrays[0] if len(arrays) == 1 else arrays
        array = _new(kind)
        array._ctx, array._is_mask = inputs[0]._ctx.plain, False
        if step is None:
            array._tensor, array._taped = result, None
        else:
            array._tensor, array._taped, array._origin = untaped(result), result, (step, 0)
        return array

    return call


def with_shadows(op: AnyOperator, inputs: Sequence[Tensor], attrs: Values, results: list[Tensor]) -> list[Tensor]:
    """Pass on the gradients of integer inputs, unless running the operator again would have an effect."""
    if op.converts and inputs[0].requires_grad:
        return [integers.cast_from(inputs[0], results[0])]
    if "subgraphs" in attrs:
        return results  # whose own operators have done so
    if not integers.shadowed(inputs) or op.writes or op.calls_python or not op.is_pure(attrs):
        return results
    if op.has("mixes_types") and all(map(Tensor.is_floating_point, results)):
        return results  # the integers are positions, and a second run would copy a whole table to float64
    return integers.extend(lambda tensors, wide: op.run(*op.arrange(tensors, wide), **wide), inputs, attrs, results)


def _keeps_masks(op: AnyOperator, inputs: Sequence[Array], outputs: Sequence[Array]) -> bool:
    """Masks are combined by arithmetic, as in ``(x > 0) * (x < 1)``. Cast to integers, they are meant as positions."""
    is_index = not outputs[0]._tensor.is_floating_point() and outputs[0]._tensor.dtype != inputs[0]._tensor.dtype
    combines = op.has("elementwise") and all(array._is_mask for array in inputs)
    return (combines or op.has("view")) and not is_index


def view(op: AnyOperator, source: Array, attrs: Values, numpy: bool, name: str | None = None) -> Any:
    """Run an operator whose result shares the source's memory wherever it is contiguous."""
    try:
        tensor = op.run(source._tensor, **attrs)
    except Exception as error:
        raise explain(op, [source._tensor], attrs, error) from error
    if tensor.is_sparse or not tensor.is_contiguous():
        return invoke(op, [source], attrs, numpy, name=name)[0]
    result = wrap(tensor, source._ctx, numpy)
    result._is_mask = source._is_mask
    if mode.recording and tape.is_taped(source):
        taped = op.run(source._taped, **attrs)
        if integers.in_use:
            (taped,) = with_shadows(op, tape.watch([source])[0], attrs, [taped])
        tape.link(result, taped, (tape.Step(op, attrs, [source._origin]), 0))
    if mode.tracer is not None:
        mode.tracer.add(op, [source], attrs, [result], name)
        mode.tracer.share(source, result)
    return result


def alias(source: Array, numpy: bool) -> Any:
    """Make another array, of either class, with the same buffer and the same place on the tape and in a trace."""
    result = wrap(source._tensor, source._ctx, numpy)
    result._is_mask = source._is_mask
    if source._taped is not None:
        tape.link(result, source._taped, source._origin)
    if mode.tracer is not None:
        mode.tracer.alias(source, result)
    return result


def check_writable(target: Array) -> None:
    """Refuse a write that would change what the tape has recorded."""
    if mode.recording and tape.is_taped(target):
        raise MXNetError(
            "Inplace operations (+=, -=, x[:]=, out=) are not supported on an array that is being recorded: "
            "make a new array, or write outside autograd.record()"
        )


def overwrite(target: Array, source: Array) -> None:
    """Replace all of ``target``'s values with ``source``'s, in ``target``'s type, storage type and context."""
    old, new = target._tensor, source._tensor
    if old.shape != new.shape:
        if max(old.ndim, new.ndim) != 1 or old.numel() != new.numel():
            raise MXValueError(f"cannot write values of shape {tuple(new.shape)} to an array of {tuple(old.shape)}")
        new = new.reshape(old.shape)
    if is_observed := mode.observed:
        check_writable(target)
        if mode.tracer is not None:
            mode.tracer.overwrite(target, source)
    if old.is_sparse:
        tape.rebind(target, storage.convert(new, storage.stype_of(old)).to(old.device, old.dtype, copy=True))
    else:
        new = storage.convert(new, "default") if new.is_sparse else new
        with writing:
            if small.update("copy", old, new) is None:
                old.copy_(new.clone() if abs(new.data_ptr() - old.data_ptr()) < max(old.nbytes, new.nbytes) else new)
    if is_observed and mode.recording and source._taped is not None and tape.is_taped(source):
        taped = source._taped
        if old.is_sparse or taped.is_sparse:
            taped = attach([target._tensor], [taped], lambda backward: backward.grads)[0]
        else:
            taped = old.data.copy_(taped.reshape(old.shape))
        tape.link(target, taped, source._origin)
