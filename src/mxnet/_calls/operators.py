"""From a user's call to an operator, on arrays or on symbols."""

import functools
import inspect
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import Any, ParamSpec, TypeVar

from mixtape.core import dispatch
from mixtape.core.array import Array
from mixtape.core.attributes import as_text
from mixtape.core.context import Context
from mixtape.core.errors import ArgumentTypeError, MXNetError, MXTypeError, MXValueError, warn_of_stray
from mixtape.core.locks import writing
from mixtape.core.mode import mode, scope
from mixtape.core.registry import AnyOperator, Values, find
from mixtape.core.rules import merge, open_shape
from mixtape.formats.symbol_json import as_note
from mxnet._calls import kinds, shortcuts
from mxnet._calls.compose import SymbolBase, compose, symbol
from mxnet._calls.placement import place
from mxnet._dialect import CHOICES
from mxnet._types import Operand
from mxnet.base import _as_list

P = ParamSpec("P")
R = TypeVar("R")
_PREFIXES = ("_contrib_", "_linalg_", "_random_", "_image_", "_sparse_", "_npx__image_", "_npx_", "_npi_", "_np_")


def _arranged(op: AnyOperator, positional: list[object], named: dict[str, object], attrs: Values) -> list[Any]:
    """List a call's inputs in order, with None for each that is missing."""
    given = len(positional) + len(named)
    if op.variadic and not named.keys() <= set(op.input_names(attrs, given)) and "variadic_names" not in op.options:
        return [*positional, *named.values()]
    names = op.input_names(attrs, given)
    if not named and len(names) == given:
        return positional
    if len(names) < given or not named.keys() <= set(names):
        extra = [name for name in (*named, *op.parameters[:given]) if name not in names] or [f"{given} inputs"]
        raise MXTypeError(f"{op.name}: with these arguments it takes ({', '.join(names)}), and not {extra[0]}")
    if twice := named.keys() & set(names[: len(positional)]):
        raise MXTypeError(f"{op.name}: {min(twice)} is given twice")
    return positional + [named.get(name) for name in names[len(positional) :]]


def _write_out(op: AnyOperator, results: Sequence[Array], out: R) -> R:
    targets = _as_list(out)
    if len(targets) != len(results) or not all(isinstance(target, Array) for target in targets):
        raise MXTypeError(f"{op.name}: out must be {len(results)} array(s)")
    for target, result in zip(targets, results):
        try:
            dispatch.overwrite(target, result)
        except ValueError as error:
            raise type(error)(f"{op.name}: {error}") from None
    return out


def _updated_in_place(op: AnyOperator, inputs: Sequence[Array], attrs: Values, out: object) -> bool:
    if op.in_place_kernel is None or mode.observed or out is not inputs[0]:
        return False
    tensors = [array._tensor for array in inputs]
    try:
        return bool(op.in_place_kernel(*op.arrange(tensors, attrs), **attrs))
    except Exception as error:
        raise dispatch.explain(op, tensors, attrs, error) from error


def _require_context(op: AnyOperator, values: Sequence[object], ctx: object) -> None:
    for value in values:
        if ctx and isinstance(value, Array) and value._ctx.plain != Context.parse(ctx).plain:
            raise MXTypeError(f"{op.name}: ctx can only be that of the input, {value._ctx}; use as_in_context")


def unknown_shape(name: str, shape: Sequence[int]) -> MXValueError:
    """Make the error for an array that was asked for in a shape which only NumPy's semantics take literally."""
    return MXValueError(
        f"{name}: the shape {shape} is not known, since 0 and () stand for what is unknown. For an array with no "
        "elements or no dimensions, use mx.nd.empty, or turn on NumPy's shapes with mx.np_shape()"
    )


def _with_known_shape(op: AnyOperator, attrs: Values, out: object) -> dict[str, Any]:
    """Without NumPy's shapes, a size of 0 and the shape ``()`` are unknown, and only ``out`` can settle them."""
    if isinstance(out, Array):
        with suppress(ValueError):
            return {**attrs, "shape": merge(op.infer_shapes([], [None], attrs)[1][0], tuple(out._tensor.shape))}
    raise unknown_shape(op.name, attrs["shape"])


def _apply(
    op: AnyOperator,
    hint: str,
    numpy: bool,
    args: Sequence[object],
    kwargs: dict[str, Any],
    remember: Callable[[shortcuts.Site], None] | None = None,
) -> Any:
    if not op.variadic and len(args) > len(op.parameters):
        args, values = args[: len(op.parameters)], args[len(op.parameters) :]
        keys = ["ctx" if key == "device" else key for key in op.signature.parameters][len(args) :]
        keys += ["name", "attr", "out"] if mode.symbolic else ["out", "name"]
        if len(values) > len(keys) or not kwargs.keys().isdisjoint(keys[: len(values)]):
            raise MXTypeError(f"{op.name}: too many positional arguments; it takes {op.signature}")
        kwargs.update(zip(keys, values))
    named: dict[str, object] = {}
    out = name = ctx = notes = None
    if kwargs:
        out, name, notes = kwargs.pop("out", None), kwargs.pop("name", None), kwargs.pop("attr", None)
        for key in [key for key in kwargs if key not in op.attributes]:
            if key in op.parameters or isinstance(kwargs[key], Operand):
                if (value := kwargs.pop(key)) is not None:
                    named[key] = value
            elif key in ("ctx", "device") and op.takes_device:
                ctx = Context.parse(value) if (value := kwargs.pop(key)) else ctx
            elif key in ("ctx", "device") and op.options.get("takes_ctx"):
                _require_context(op, (*args, *kwargs.values(), *named.values()), kwargs.pop(key))
            elif key in op.options.get("idle", ()):
                del kwargs[key]
            elif as_note(key):
                notes = {**(notes or {}), key: as_text(kwargs.pop(key))}
            elif op.is_lenient and key != op.count:
                warn_of_stray(op.name, key, (*op.public_attributes, *op.parameters))
                remember = None  # or another line would go unwarned
                del kwargs[key]
        if op.takes_device and isinstance(out, Array):  # an array made from nothing is by default like ``out``
            like = {"shape": tuple(out._tensor.shape), "dtype": out._tensor.dtype}
            kwargs |= {key: like[key] for key in like if key in op.attributes and kwargs.get(key) is None}
    attrs = op.parse(kwargs, CHOICES)
    positional = [value for value in args if value is not None]
    if len(positional) < len(args) and not op.variadic and is_symbolic(*positional):  # where None leaves a gap
        positional, named = [], {key: x for key, x in zip(op.parameters, args) if x is not None} | named
    inputs = _arranged(op, positional, named, attrs)
    first = next((value for value in inputs if value is not None), None)
    numpy = numpy or getattr(first, "_is_numpy", False)

    if mode.symbolic or isinstance(first, SymbolBase):
        if out is not None and mode.capture is not None:  # a hybridized block then runs on arrays, as it does eagerly
            raise MXTypeError(f"{op.name}: a symbol cannot be written to out")
        if out is not None:
            warn_of_stray(f"{op.name} on symbols", "out")
        return compose(op, inputs, attrs, numpy, name, hint, notes)
    for position, value in enumerate(inputs):
        if not isinstance(value, Array):
            problem = "is missing" if value is None else f"must be an NDArray, not {type(value).__name__}"
            raise ArgumentTypeError(f"{op.name}: {op.input_names(attrs, len(inputs))[position]} {problem}")
    if op.shape_rule is open_shape and kwargs.get("shape") is not None and not all(attrs["shape"] or [0]):
        remember = None  # as it depends on the switch
        attrs = attrs if numpy or mode.np_shape else _with_known_shape(op, attrs, out)
    if not inputs and op.calls_python and kwargs.get("ctx"):  # it also reaches the user's class, as text
        ctx = Context.parse(kwargs["ctx"])
    if out is not None:
        ctx = ctx or (out._ctx if not inputs and isinstance(out, Array) else None)
        with nullcontext() if op.calls_python else writing:  # the user's code may wait for a thread that writes
            if _updated_in_place(op, inputs, attrs, out):
                return out
            return _write_out(op, dispatch.invoke(op, inputs, attrs, numpy, ctx, name), out)
    results = dispatch.invoke(op, inputs, attrs, numpy, ctx, name)
    if ctx is not None:
        results = [place(result) for result in results]
    elif remember and not named:
        remember(shortcuts.Site(kwargs if op.calls_python else attrs, numpy, name, len(inputs)))
    return results[0] if len(results) == 1 else results


def short_name(name: str) -> str:
    """Drop the prefix that chooses an operator's namespace."""
    return next((name.removeprefix(prefix) for prefix in _PREFIXES if name.startswith(prefix)), name)


@functools.cache
def _optional(name: str, kind: inspect._ParameterKind) -> inspect.Parameter:
    return inspect.Parameter(name, kind, default=None)  # most operators share these, which are slow to make


@functools.cache
def _signature(op: AnyOperator) -> inspect.Signature:
    Parameter = inspect.Parameter
    keywords = Parameter.KEYWORD_ONLY if op.variadic else Parameter.POSITIONAL_OR_KEYWORD
    parameters = [_optional(name, Parameter.POSITIONAL_OR_KEYWORD) for name in op.parameters]
    parameters += [Parameter("args", Parameter.VAR_POSITIONAL)] * op.variadic
    parameters += [Parameter(name, keywords, default=op.defaults.get(name)) for name in op.public_attributes]
    extras = [name for name in ("ctx",) * op.takes_device + ("out", "name") if name not in op.attributes]
    parameters += [_optional(name, Parameter.KEYWORD_ONLY) for name in extras]
    return inspect.Signature([*parameters, Parameter("kwargs", Parameter.VAR_KEYWORD)])


@functools.cache
def function(name: str) -> Callable[..., Any]:
    """Return the public function for an operator's name. It takes arrays or symbols.

    Results have NumPy's semantics if the name starts with ``_np``, or if the first input has them.
    """
    op, short = find(name), short_name(name)
    hint, numpy = short.lower(), name.startswith("_np")
    lists = name.startswith("_npx_")

    def general(args: Sequence[object], kwargs: dict[str, Any], remember: Callable[[shortcuts.Site], None]) -> object:
        result = _apply(op, hint, numpy, args, kwargs, remember)
        # Indexing one of NumPy's symbols slices it, so F.npx gives several outputs as a list, as on arrays.
        return _each_output(result) if lists and isinstance(result, SymbolBase) and len(result._entries) > 1 else result

    operator = shortcuts.unobserved(op, numpy, shortcuts.remembering(op, kinds.wants_numpy(name, op), general))
    operator.__name__ = operator.__qualname__ = short
    operator.__doc__ = op.doc
    operator.__signature__ = _signature(op)  # type: ignore[attr-defined]
    return operator


def _each_output(group: SymbolBase) -> list[SymbolBase]:
    return [symbol([entry], numpy=True) for entry in group._entries]


def call(name: str, /, *args: object, **kwargs: object) -> Any:
    """Call an operator by name, on arrays or symbols."""
    return function(name)(*args, **kwargs)


def call_as(name: str, hint: str, /, *args: object, **kwargs: object) -> Any:
    """Like ``call``, with ``hint`` as the stem of a symbol's automatic name."""
    return _apply(find(name), hint, name.startswith("_np"), args, kwargs)


def symbolic(shared: Callable[P, R]) -> Callable[P, R]:
    """Make ``mx.sym``'s version of a function: it gives symbols even with no input, and refuses arrays."""

    @functools.wraps(shared)
    def on_symbols(*args: P.args, **kwargs: P.kwargs) -> R:
        with scope(symbolic=True):
            return shared(*args, **kwargs)

    return on_symbols


def is_symbolic(*operands: object) -> bool:
    """Tell whether a call with these operands makes symbols."""
    return mode.symbolic or any(isinstance(operand, SymbolBase) for operand in operands)


def require_arrays(what: str, *operands: object) -> None:
    """Refuse symbols where only arrays will do."""
    if is_symbolic(*operands):
        raise MXNetError(f"{what} works on arrays, not on symbols")
