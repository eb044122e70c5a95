"""Turning mixed precision on, scaling the loss, and converting trained models."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch

from mixtape.core import amp, dtypes
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError, ArgumentTypeError, MXNetError, MXTypeError, MXValueError, suggestion
from mixtape.core.mode import unobserved
from mixtape.core.registry import OPERATORS
from mixtape.export import casts
from mixtape.graph.ir import variable
from mxnet._calls import trees
from mxnet._calls.compose import SymbolBase, symbol
from mxnet._calls.operators import call
from mxnet.amp.loss_scaler import LossScaler
from mxnet.gluon import HybridBlock, SymbolBlock, Trainer
from mxnet.gluon.parameter import saving
from mxnet.module import BucketingModule
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

__all__ = [
    "convert_bucketing_module", "convert_hybrid_block", "convert_model", "convert_symbol", "disable", "init",
    "init_trainer", "list_conditional_fp32_ops", "list_fp32_ops", "list_loss_output_functions", "list_lp16_fp32_ops",
    "list_lp16_ops", "list_lp16_use_fp32_params", "list_widest_type_cast", "scale_loss", "unscale",
]  # fmt: skip

Names = Sequence[str] | None
Conditions = Sequence[amp.Condition] | None
_amp_initialized = False


def _policy(
    dtype: DTypeLike | None, narrow: Names = None, wide: Names = None, conditional: Conditions = None
) -> amp.Policy:
    if (element := dtypes.to_torch(dtype)) not in amp.HALVES:
        raise ArgumentError(f"amp: target_dtype must be float16 or bfloat16, not {dtypes.NAMES[element]}")
    if isinstance(narrow, str) or isinstance(wide, str):
        raise ArgumentTypeError("amp: operators are given as a list of names, not as one string")
    return amp.Policy(element, narrow or (), wide or (), conditional or ())


def init(
    target_dtype: DTypeLike = "float16",
    target_precision_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    fp32_ops: Names = None,
    layout_optimization: bool = False,
) -> None:
    """Run products and convolutions in ``target_dtype`` from now on, and what needs the range in float32.

    Weights stay float32. The lists of operators add to the defaults and overrule them; a condition is
    ``(operator, attribute, values)``. ``layout_optimization`` is a tuning hint, and makes no difference.
    """
    global _amp_initialized
    amp.activate(_policy(target_dtype, target_precision_ops, fp32_ops, conditional_fp32_ops))
    _amp_initialized = True


def disable() -> None:
    """Undo ``init``. MXNet has no such function."""
    global _amp_initialized
    amp.activate(None)
    _amp_initialized = False


def init_trainer(optimizer_or_trainer: Trainer) -> None:
    """Give a trainer a ``LossScaler``. It then skips each step whose gradients are not finite."""
    if not isinstance(optimizer_or_trainer, Trainer):
        raise MXTypeError(f"amp works with a gluon.Trainer, not with {type(optimizer_or_trainer).__name__}")
    if not _amp_initialized:
        raise MXNetError("call amp.init() before amp.init_trainer()")
    optimizer_or_trainer._scale_loss_by(LossScaler())


def _scaler(trainer: Trainer) -> LossScaler:
    if (scaler := getattr(trainer, "_amp_loss_scaler", None)) is None:
        raise MXNetError("the trainer does not scale the loss; call amp.init_trainer(trainer) first")
    return scaler


@contextmanager
def scale_loss(loss: NDArray | Sequence[NDArray], optimizer_or_trainer: Trainer) -> Iterator[Any]:
    """Yield a loss, or a list of them, times the loss scale, which the trainer's next step divides out.

    Use it under ``autograd.record()``.
    """
    factor = amp.loss_scale = optimizer_or_trainer._amp_factor = _scaler(optimizer_or_trainer).loss_scale

    def scaled(part: NDArray) -> NDArray:
        return (part.astype("float32") if part._tensor.dtype in amp.HALVES else part) * factor

    yield list(map(scaled, loss)) if isinstance(loss, Sequence) else scaled(loss)


def unscale(optimizer_or_trainer: Trainer) -> None:
    """Divide the loss scale out of the gradients now, so that they can be clipped or read before the step."""
    trainer = optimizer_or_trainer
    _scaler(trainer)
    for grad in [grad._tensor for param in trainer._params for grad in param._grad or ()]:
        (grad._values() if grad.is_sparse else grad).div_(trainer._amp_factor)
    trainer._amp_factor = 1.0


def convert_symbol(
    sym: Symbol,
    target_dtype: DTypeLike = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    data_names: Names = None,
    cast_optional_params: bool = False,
) -> Symbol:
    """Return a symbol that holds the casts that ``init`` would make, except for the nodes in ``excluded_sym_names``.

    With ``cast_optional_params``, an input that is used only as ``target_dtype`` is declared so, unless it is among
    ``data_names``. Save the result with ``remove_amp_cast=False``.
    """
    if not isinstance(sym, SymbolBase):
        raise ArgumentTypeError(f"amp: sym must be a Symbol, not {type(sym).__name__}")
    policy, graph = _policy(target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops), sym._graph
    names = {node.name for node in graph.nodes}
    for name in set(excluded_sym_names or ()) - names:
        raise MXValueError(f"amp: excluded_sym_names has {name!r}, which is not in the graph.{suggestion(name, names)}")
    graph = casts.with_casts(graph, policy, excluded_sym_names or ())
    if cast_optional_params:
        note = {"__dtype__": str(dtypes.CODES[policy.dtype])}
        data = ["data"] if data_names is None else data_names
        weights = [node for node in casts.only_cast_to(graph, policy.dtype) if node.name not in data]
        graph = graph.substitute({node: variable(node.name, node.notes | note) for node in weights})
    return symbol(graph.outputs, sym._is_numpy)


def convert_model(
    sym: Symbol,
    arg_params: Mapping[str, NDArray],
    aux_params: Mapping[str, NDArray],
    target_dtype: DTypeLike = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    cast_optional_params: bool = False,
) -> tuple[Symbol, dict[str, NDArray], dict[str, NDArray]]:
    """Return ``convert_symbol``'s symbol, with the parameters in the types that it takes."""
    data = [name for name in sym.list_inputs() if name not in arg_params and name not in aux_params]
    options = target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, excluded_sym_names
    converted = convert_symbol(sym, *options, data, cast_optional_params)
    stored = casts.only_cast_to(converted._graph, dtypes.to_torch(target_dtype)) if cast_optional_params else []
    with unobserved():
        narrowed = {n.name: call("amp_cast", arg_params[n.name], target_dtype) for n in stored if n.name in arg_params}
    return converted, {**arg_params, **narrowed}, dict(aux_params)


def convert_hybrid_block(
    block: HybridBlock,
    target_dtype: DTypeLike = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    ctx: Context | None = None,
    cast_optional_params: bool = False,
    *,
    device: Context | None = None,
) -> SymbolBlock:
    """Apply ``convert_model`` to a block that has run hybridized. The new block is by default in its contexts."""
    if not isinstance(block, HybridBlock):
        raise ArgumentTypeError(f"amp: block must be a HybridBlock, not {type(block).__name__}")
    sym, values = block.export(None)
    options = target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, excluded_sym_names
    sym, values, _ = convert_model(sym, saving.without_roles(values), {}, *options, cast_optional_params)
    captured = block._latest_graph()
    converted = SymbolBlock(sym, [symbol([entry], sym._is_numpy) for entry in captured.arguments])
    converted._out_format = trees.outline(captured.structure)
    contexts = ctx or device or next((param.list_ctx() for param in block.collect_params().values()), None)
    for name, param in converted.params.items():
        param._load_init(values[name], contexts, True, "saved")
    return converted


def convert_bucketing_module(
    bucketing_mod: BucketingModule,
    target_dtype: DTypeLike = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    cast_optional_params: bool = False,
) -> BucketingModule:
    """Return a new, unbound BucketingModule with the same parameters, which converts each bucket's symbol."""
    if not getattr(bucketing_mod, "params_initialized", False):
        raise MXValueError("amp: bucketing_mod must be a BucketingModule whose parameters are initialized")
    params = bucketing_mod.get_params()

    def convert(sym: Symbol) -> tuple[Symbol, dict[str, NDArray], dict[str, NDArray]]:
        excluded = [node.name for node in sym._graph.nodes if node.name in (excluded_sym_names or ())]
        options = target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, excluded, cast_optional_params
        return convert_model(sym, params[0], params[1], *options)

    symbols = {key: convert(module.symbol) for key, module in bucketing_mod._buckets.items()}
    _, arg_params, aux_params = symbols[bucketing_mod._default_bucket_key]
    return type(bucketing_mod).load_dict(
        {key: converted[0] for key, converted in symbols.items()},
        sym_gen=lambda key: (convert((made := bucketing_mod._sym_gen(key))[0])[0], *made[1:]),
        default_bucket_key=bucketing_mod._default_bucket_key,
        arg_params=arg_params,
        aux_params=aux_params,
        context=bucketing_mod._context,
    )


def _names(operators: Iterable[amp.AnyOperator]) -> list[str]:
    return sorted(op.name for op in operators)


def list_lp16_ops(target_dtype: DTypeLike) -> list[str]:
    """List the operators that run in ``target_dtype`` by default."""
    return _names(_policy(target_dtype).narrow)


def list_fp32_ops(target_dtype: DTypeLike) -> list[str]:
    """List the operators that run in float32 by default."""
    return _names(_policy(target_dtype).wide)


def list_widest_type_cast(target_dtype: DTypeLike) -> list[str]:
    """List the operators that run in the widest of their inputs' types."""
    return _names(_policy(target_dtype).widest)


def list_lp16_fp32_ops(target_dtype: DTypeLike) -> list[str]:
    """List the operators that take their inputs as they come."""
    return _names(set(OPERATORS.values()) - _policy(target_dtype).operators)


def list_conditional_fp32_ops(target_dtype: DTypeLike) -> list[amp.Condition]:
    """List ``(operator, attribute, values)`` for the operators that run in float32 with only some settings."""
    _policy(target_dtype)
    return amp.conditionally_wide()


def list_loss_output_functions(target_dtype: DTypeLike) -> list[str]:
    """List the output layers that make a gradient of their own, which gets the loss scale too."""
    return [op.name for op in _policy(target_dtype).losses]


def list_lp16_use_fp32_params(target_dtype: DTypeLike) -> dict[str, list[str]] | None:
    """Name the inputs that stay float32 when their operator's data does not. As in MXNet, float16 gives None."""
    statistics = ["", "gamma", "beta", "moving_mean", "moving_var"]
    return {"BatchNorm": statistics} if _policy(target_dtype).dtype is torch.bfloat16 else None
