"""The operators that MXNet's oneDNN passes put in a graph: a layer with what follows it, and attention's products.

A fused layer holds its float operators as a subgraph. Only quantized ones stay nodes: a file's float ones are put back
in line as it is read (``formats/fused.py``), and the passes then fuse them in their own way.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.errors import MXValueError
from mixtape.core.mode import scope
from mixtape.core.registry import NO_VALUES, AnyKernel, AnyOperator, Operator, Options, Values, register
from mixtape.core.rules import Shapes, Types
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels import int8
from mixtape.kernels.int8 import Quantized, over_own_range, real
from mixtape.ops.attention import self_attention_scores, self_attention_values
from mixtape.ops.control import Subgraphs
from mixtape.ops.conv import convolution
from mixtape.ops.dense import fully_connected
from mixtape.ops.dot import batch_dot
from mixtape.ops.norm import batch_norm
from mixtape.ops.operands import widened
from mixtape.ops.quantized import OUTPUTS, as_filters, check_weights, quantize_v2
from mixtape.ops.windows import CHANNELS_LAST

ADDITIONS = "elemwise_add", "broadcast_add", "_npi_add"
_STATISTICS = "gamma", "beta", "moving_mean", "moving_var"
_NEVER_NEGATIVE = "sigmoid", "softrelu", "square", "sqrt", "exp", "abs"
_UNLIMITED = -math.inf, math.inf


def function_of(node: Node) -> str:
    """Name what an operator computes, whichever way it is spelled: ``relu`` for an ``Activation`` of that type."""
    name = vars(node.settings).get("act_type") or (node.op.name if node.op else "")
    return name.removeprefix("_npi_").removeprefix("_npx_").replace("absolute", "abs")


def limits_of(node: Node) -> tuple[float, float] | None:
    """Return the range that an operator clips to, if that is all that it does."""
    if function_of(node) == "clip" and node.settings.a_min <= node.settings.a_max:
        return node.settings.a_min, node.settings.a_max
    return (0.0, math.inf) if function_of(node) == "relu" else None


class Chain(NamedTuple):
    """A fused layer's subgraph: the layer, any BatchNorm, and further steps, of which one may add another value."""

    layer: Node
    norm: Node | None
    steps: list[Node]
    variables: dict[str, Node]  # by their roles, in the order of the fused node's inputs

    @classmethod
    def of(cls, graph: Graph) -> "Chain":
        """Read a subgraph, or raise ValueError."""
        layer, *steps = [node for node in graph.nodes if node.op] or graph.nodes
        if layer.op not in (convolution, fully_connected) or len(graph.outputs) != 1:
            raise ValueError("its subgraph must start with a Convolution or a FullyConnected, and have one output")
        if vars(layer.settings).get("layout") in CHANNELS_LAST:
            raise ValueError("its convolution must have the channels first")
        variables = {role: entry.node for role, entry in zip(("data", "weight", "bias"), layer.inputs)}
        norm = steps[0] if steps and steps[0].op is batch_norm and steps[0].settings.axis == 1 else None
        for before, node in zip([layer, *steps], steps):
            assert node.op is not None
            others = [entry.node for entry in node.inputs if entry != Entry(before)]
            roles = _STATISTICS if node is norm else ("sum",) * (node.op.name in ADDITIONS)
            is_step = len(others) == len(roles) == len(node.inputs) - 1 and len(node.outputs) == 1
            if not is_step or any(other.op for other in others) or variables.keys() & set(roles):
                raise ValueError(f"{node.op.name} cannot be a step of its subgraph")
            variables |= zip(roles, others)
        return cls(layer, norm, steps[norm is not None :], variables)

    @property
    def own_inputs(self) -> list[str]:
        """The roles that have an input. A sum with the data itself may have none."""
        return [role for role, node in self.variables.items() if role != "sum" or node is not self.variables["data"]]

    @property
    def is_never_negative(self) -> bool:
        """Whether its result needs no sign."""
        return any(function_of(x) in _NEVER_NEGATIVE or (limits_of(x) or _UNLIMITED)[0] >= 0 for x in self.steps[-1:])

    def finish(self, values: Tensor, addend: Tensor | None) -> Tensor:
        """Run the steps on floats."""
        with scope(training=False):
            for node in self.steps:
                values = call_node(node, [values if addend is None or x.node.op else addend for x in node.inputs])[0]
        return values


def _stores_integers(attrs: Attrs) -> bool:
    return not vars(attrs).get("channel_wise_quantize", True)


def input_roles(attrs: Attrs) -> list[str]:
    """Name a fused layer's inputs: its subgraph's, and then the ranges of those that come as integers."""
    roles = Chain.of(attrs.subgraphs[0]).own_inputs
    integers = ("data", "weight", "bias", "sum") if _stores_integers(attrs) else ("data", "sum")
    return [*roles, *[f"{role}_{end}" for role in roles if role in integers for end in ("min", "max")]]


def result_type(attrs: Attrs, is_never_negative: bool = False) -> torch.dtype:
    """Floats if they are asked for, 8 bits over a calibrated range, and otherwise ``int32``."""
    if attrs.enable_float_output or not attrs.quantized:
        return torch.float32
    if attrs.min_calib_range is None or attrs.max_calib_range is None:
        return torch.int32
    return torch.uint8 if is_never_negative else torch.int8


def is_weight(role: str) -> bool:
    """Tell whether a quantized layer's input belongs to its weights."""
    return "data" not in role and "sum" not in role


def fused_layer(attrs: Attrs, given: Mapping[str, Tensor], stride: Shape | None = None) -> int8.Layer:
    """Fold and round the weights, given by their roles. ``stride`` takes the place of the convolution's own."""
    chain, given = Chain.of(attrs.subgraphs[0]), {role: x.detach() for role, x in given.items()}
    kind, settings = chain.layer.op, chain.layer.settings
    assert kind is not None

    def floats(role: str) -> Tensor:
        if given[role].is_floating_point() or f"{role}_min" not in given:
            return given[role].float()
        return real(given[role], given[f"{role}_min"], given[f"{role}_max"])

    weight, bias = floats("weight"), floats("bias") if "bias" in given else None
    for vector in (bias, *[given.get(role) for role in _STATISTICS]):
        check_weights(kind, settings, weight, vector)
    if chain.norm is not None:
        gamma, beta, mean, var = map(floats, _STATISTICS)
        scale = (var + chain.norm.settings.eps).rsqrt() * (1 if chain.norm.settings.fix_gamma else gamma)
        weight = weight * scale.view(-1, *[1] * (weight.ndim - 1))
        bias = beta + (-mean if bias is None else bias - mean) * scale
    weight, window = as_filters(kind, settings, weight)
    window = window._replace(stride=stride or window.stride)
    filters = None
    if given["weight"].dtype is torch.int8 and "weight_min" in given and chain.norm is None:
        step = int8.step_of(torch.int8, given["weight_min"], given["weight_max"]).float()
        filters = int8.Filters(given["weight"].view(weight.shape), step.repeat(len(weight)), window)
    if filters is None or not filters.suit_kernels:
        filters = int8.rounded_filters(weight, window)

    layer = int8.Layer(filters, None if bias is None else bias.contiguous(), vars(settings).get("flatten"))
    if (dtype := result_type(attrs, chain.is_never_negative)) in int8.NARROW:
        layer = replace(layer, dtype=dtype, high=max(abs(attrs.min_calib_range), abs(attrs.max_calib_range)))
    rest = chain.steps[1:] if chain.steps and len(chain.steps[0].inputs) == 2 else chain.steps
    limits = _UNLIMITED if not rest else limits_of(rest[0]) if len(rest) == 1 else None
    return replace(layer, limits=limits) if limits else replace(layer, epilogue=chain.finish)


def operand_roles(attrs: Attrs) -> list[str]:
    """Name the inputs that make up the data and any addend, three for each."""
    chain = Chain.of(attrs.subgraphs[0])
    addend = ["sum" if "sum" in chain.own_inputs else "data"] if "sum" in chain.variables else []
    return [role + end for role in ("data", *addend) for end in ("", "_min", "_max")]


def _run_layer(op: AnyOperator, inputs: Sequence[Tensor], given: Values) -> Tensor | Quantized:
    attrs = op.view(given)
    by_role = dict(zip(input_roles(attrs), inputs, strict=True))
    values = [by_role[role] for role in operand_roles(attrs)]
    result = fused_layer(attrs, by_role)(values[:3], values[3:])
    return over_own_range(result, torch.int32) if isinstance(result, Tensor) and _gives_range(attrs) else result


def _gives_range(attrs: Attrs) -> bool:
    return result_type(attrs) is not torch.float32


def _layer_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    (graph,), chain = attrs.subgraphs, Chain.of(attrs.subgraphs[0])
    variables = [chain.variables[role] for role in chain.own_inputs]
    known = dict(zip(variables, inputs))
    found, results = graph.shapes([known.get(node) for node in graph.inputs], outputs[:1])
    shapes = [*map(dict(zip(graph.inputs, found)).get, variables), *[(1,)] * (len(inputs) - len(variables))]
    return shapes, [*results, (1,), (1,)][: len(outputs)]


def _layer_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    roles = input_roles(attrs)
    usual = [torch.int8 if is_weight(role) else None for role in roles]
    usual = [dtype if f"{role}_min" in roles else torch.float32 for role, dtype in zip(roles, usual)]
    result = result_type(attrs, Chain.of(attrs.subgraphs[0]).is_never_negative)
    return [given or dtype for given, dtype in zip(inputs, usual)], [result, *[torch.float32] * (len(outputs) - 1)]


def _product_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    operands = len(inputs) // 3 if attrs.quantized else 0
    usual = [*[None] * operands, *[torch.float32] * (len(inputs) - operands)]
    result = result_type(attrs) if attrs.quantized else inputs[0]
    return [given or dtype for given, dtype in zip(inputs, usual)], [result, *[torch.float32] * (len(outputs) - 1)]


def _shared(
    data: Tensor,
    *,
    quantized: bool = False,
    enable_float_output: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    subgraphs: Subgraphs = (),
) -> None:
    """The attributes that all fused operators have."""


_SHARED = Operator(_shared, ["fused"])


class _FusedOperator(Operator[..., Any]):
    def __init__(self, kernel: AnyKernel, names: Sequence[str], **options: Unpack[Options]) -> None:
        options["outputs"] = lambda attrs: OUTPUTS if _gives_range(attrs) else OUTPUTS[:1]
        options["extends"], options["count"], options["library"] = _SHARED, None, True
        super().__init__(kernel, names, **options)
        register(self)

    def parse(self, given: Values, choices: Values = NO_VALUES) -> dict[str, Any]:
        attrs = super().parse(given)
        try:
            if self.variadic and not (attrs.get("quantized") and len(attrs.get("subgraphs", ())) == 1):
                raise ValueError("it must be quantized, and have one subgraph")
            self.input_names(attrs, 0)
        except ValueError as error:
            raise MXValueError(f"{self.name}: {error}") from None
        return attrs

    def unparse(self, attrs: Values, input_count: int) -> dict[str, str]:
        return super().unparse({name: value for name, value in attrs.items() if name != "subgraphs"}, input_count)


def _layer(name: str) -> Callable[[AnyKernel], AnyOperator]:
    return lambda kernel: _FusedOperator(
        kernel,
        [f"_sg_mkldnn_{name}", f"_sg_onednn_{name}"],
        variadic_names=lambda attrs: input_roles(attrs)[1:],
        shapes=_layer_shapes,
        types=_layer_types,
        aux=_STATISTICS[2:],
        reads_values=True,
    )


@_layer("conv")
def fused_convolution(
    data: Tensor,
    *inputs: Tensor,
    with_bn: bool = False,
    with_act: bool = False,
    with_relu: bool = False,
    with_sum: bool = False,
    with_postsum_act: bool = False,
    with_postsum_relu: bool = False,
    dedup_sum: bool = False,
    **attrs: object,
) -> Tensor | Quantized:
    """The convolution in its subgraph with all that follows there, on 8-bit data. The flags repeat the subgraph.

    Its weights are floats, which it rounds filter by filter once any BatchNorm is folded in.
    """
    return _run_layer(fused_convolution, (data, *inputs), attrs)


@_layer("fully_connected")
def fused_fully_connected(
    data: Tensor,
    *inputs: Tensor,
    with_eltwise: bool = False,
    channel_wise_quantize: bool | None = None,
    **attrs: object,
) -> Tensor | Quantized:
    """The dense layer in its subgraph with all that follows there, on 8-bit data.

    Its weights are ``int8`` with a range or, with ``channel_wise_quantize``, floats that it rounds row by row.
    """
    return _run_layer(fused_fully_connected, (data, *inputs), {**attrs, "channel_wise_quantize": channel_wise_quantize})


def _product(name: str, *operands: str) -> Callable[[AnyKernel], AnyOperator]:
    ranges = dict.fromkeys([f"{end}_{x}" for x in operands for end in ("min", "max")], lambda attrs: attrs.quantized)
    return partial(_FusedOperator, names=[f"_sg_{name}"], uses=ranges, types=_product_types)


def _multiply(product: Callable[..., Tensor], attrs: Values, *operands: Sequence[Any]) -> Tensor | Quantized:
    """Take a product of arrays, each with its range. Both vary, so there is nothing to pack, and floats are as fast."""
    settings = _SHARED.view(attrs)
    result = product(*[real(*operand) if settings.quantized else operand[0] for operand in operands])
    if (dtype := result_type(settings)) is not torch.int8:
        return over_own_range(result, dtype) if dtype is torch.int32 else result
    return quantize_v2(result, min_calib_range=settings.min_calib_range, max_calib_range=settings.max_calib_range)


@_product("mkldnn_selfatt_qk", "qkv")
def fused_interleaved_scores(
    queries_keys_values: Tensor,
    min_qkv: Tensor | None = None,
    max_qkv: Tensor | None = None,
    *,
    heads: int,
    **attrs: object,
) -> Tensor | Quantized:
    """``interleaved_matmul_selfatt_qk``, on integers with their range if ``quantized``."""
    return _multiply(partial(self_attention_scores, heads=heads), attrs, (queries_keys_values, min_qkv, max_qkv))


@_product("mkldnn_selfatt_valatt", "qkv", "attention")
def fused_interleaved_values(
    queries_keys_values: Tensor,
    attention: Tensor,
    min_qkv: Tensor | None = None,
    max_qkv: Tensor | None = None,
    min_attention: Tensor | None = None,
    max_attention: Tensor | None = None,
    *,
    heads: int,
    **attrs: object,
) -> Tensor | Quantized:
    """``interleaved_matmul_selfatt_valatt``, on integers with their ranges if ``quantized``."""
    operands = (queries_keys_values, min_qkv, max_qkv), (attention, min_attention, max_attention)
    return _multiply(partial(self_attention_values, heads=heads), attrs, *operands)


def _by_head(projections: Tensor, heads: int) -> Tensor:
    """Turn (batch, length, 3 * heads * width) into (3, batch, heads, length, width)."""
    if projections.ndim != 3 or heads < 1 or projections.shape[2] % (3 * heads):
        raise ValueError(f"queries_keys_values must have shape (batch, length, a multiple of {3 * heads})")
    return projections.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)


@_product("onednn_selfatt_qk", "qkv")
def fused_scores(
    queries_keys_values: Tensor,
    min_qkv: Tensor | None = None,
    max_qkv: Tensor | None = None,
    *,
    heads: int,
    **attrs: object,
) -> Tensor | Quantized:
    """The products of queries and keys, the first two thirds of the last axis, as (batch, heads, length, length)."""

    def scores(projections: Tensor) -> Tensor:
        queries, keys, _ = _by_head(projections, heads)
        return widened(torch.matmul, queries, keys.mT)

    return _multiply(scores, attrs, (queries_keys_values, min_qkv, max_qkv))


@_product("onednn_selfatt_valatt", "attention", "qkv")
def fused_values(
    attention: Tensor,
    queries_keys_values: Tensor,
    min_attention: Tensor | None = None,
    max_attention: Tensor | None = None,
    min_qkv: Tensor | None = None,
    max_qkv: Tensor | None = None,
    *,
    heads: int,
    **attrs: object,
) -> Tensor | Quantized:
    """The values, the last third of the last axis, weighted by ``attention``, as (batch, length, heads * width)."""

    def attended(weights: Tensor, projections: Tensor) -> Tensor:
        return widened(torch.matmul, weights, _by_head(projections, heads)[2]).transpose(1, 2).flatten(2)

    operands = (attention, min_attention, max_attention), (queries_keys_values, min_qkv, max_qkv)
    return _multiply(attended, attrs, *operands)


@_product("onednn_batch_dot", "lhs", "rhs")
def fused_batch_dot(
    lhs: Tensor,
    rhs: Tensor,
    min_lhs: Tensor | None = None,
    max_lhs: Tensor | None = None,
    min_rhs: Tensor | None = None,
    max_rhs: Tensor | None = None,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    **attrs: object,
) -> Tensor | Quantized:
    """``batch_dot``, on integers with their ranges if ``quantized``."""
    product = partial(batch_dot.dense, transpose_a=transpose_a, transpose_b=transpose_b)
    return _multiply(product, attrs, (lhs, min_lhs, max_lhs), (rhs, min_rhs, max_rhs))
