"""Layers with weights, activations, and output layers."""

import torch as real

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.forms.elementwise import UNARY
from mixtape.export.pytorch.helpers import helper, layers
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, F, attribute, nn, torch
from mixtape.export.pytorch.writer import Site, cast, short, translates
from mixtape.export.translation import Unsupported
from mixtape.ops.windows import CHANNELS_LAST, geometry, per_axis


def compact(sizes: Shape, default: int | None = None) -> int | Shape | None:
    """Write a setting of each axis as one number if they agree, and not at all if that is the default."""
    return tuple(sizes) if len(set(sizes)) > 1 else None if sizes[0] == default else sizes[0]


def shape_of(weight: Value) -> Shape:
    """Return a stored weight's shape, and nothing for a computed one."""
    return tuple(weight.stored.tensor.shape) if weight.stored else ()


def _switched_off(x: Value | None) -> bool | None:
    return False if x is None else None


@translates("FullyConnected")
def _fully_connected(a: Site, x: Value, weight: Value, bias: Value | None = None) -> Expr:
    rows: Expr = x
    if a.flatten and (x.known_rank != 2 or x.is_loose):
        rows = x[:, None] if x.known_rank == 1 else x.flatten(1)
    if bias is not None and bias.known_rank == 2:
        bias = a.rearranged(bias, lambda column: column[:, 0])
    layer = a.layer(nn.Linear(*shape_of(weight)[::-1], bias=_switched_off(bias)), weight=weight, bias=bias)
    return layer(rows) if layer else F.linear(rows, weight, *[bias] * (bias is not None))


@translates("Embedding", "_contrib_SparseEmbedding")
def _embedding(a: Site, x: Value, weight: Value) -> Expr:
    rows = cast(x, real.int64).clamp(0, a.input_dim - 1)
    # Dense gradients suit every optimizer, and a file's owner can ask for others.
    sparse = (a.writer.members.shared and (a.sparse_grad or "Sparse" in a.op.name)) or None
    layer = a.layer(nn.Embedding(a.input_dim, a.output_dim, sparse=sparse), weight=weight)
    return layer(rows) if layer else F.embedding(rows, weight, sparse=sparse)


@translates("Convolution", "Deconvolution")
def _convolution(a: Site, x: Value, weight: Value, bias: Value | None = None) -> Expr:
    dims, is_last, transposed = len(a.kernel), a.layout in CHANNELS_LAST, a.op.name == "Deconvolution"
    stride, pad, dilate = geometry(a.kernel, a.stride, a.pad, a.dilate)
    adj, target = per_axis("adj", a.attrs.get("adj", ()), 0, dims), a.attrs.get("target_shape", ())
    if any(target):
        pad = adj = (0,) * dims
    data = x.movedim(-1, 1) if is_last else x
    weight = a.rearranged(weight, lambda w: w.movedim(-1, 1)) if is_last else weight
    settings = {"stride": compact(stride, 1), "padding": compact(pad, 0), "output_padding": compact(adj, 0)}
    settings |= {"dilation": compact(dilate, 1), "groups": compact((a.num_group,), 1)}
    layer = None
    if shape := shape_of(weight):
        kind = attribute(nn, f"Conv{'Transpose' * transposed}{dims}d")
        sizes = shape[0] if transposed else shape[1] * a.num_group, a.num_filter, compact(a.kernel)
        layer = a.layer(kind(*sizes, **settings, bias=_switched_off(bias)), weight=weight, bias=bias)
    function = attribute(F, f"conv{'_transpose' * transposed}{dims}d")
    result = layer(data) if layer else function(data, weight, *[bias] * (bias is not None), **settings)
    for axis, size in enumerate(target if any(target) else (), 2):
        whole = a.let(result)
        result = whole.narrow(axis, (whole.shape[axis] - size + 1) // 2, size)
    return result.movedim(1, -1) if is_last else result


def _stateless(a: Site, module: Expr, function: Expr, x: Value) -> Expr:
    """A module that runs here has a layer even for an activation, so that hooks can reach it."""
    layer = a.layer(module) if a.writer.members.shared else None
    return layer(x) if layer else function


_MODULES = {"relu": "ReLU", "sigmoid": "Sigmoid", "tanh": "Tanh", "softrelu": "Softplus", "softsign": "Softsign"}
_MODULES |= {"log_sigmoid": "LogSigmoid", "mish": "Mish"}


@translates("Activation")
def _activation(a: Site, x: Value) -> Expr:
    return _stateless(a, attribute(nn, _MODULES[a.act_type])(), UNARY[a.act_type](x), x)


@translates("LeakyReLU")
def _leaky_relu(a: Site, x: Value, gamma: Value | None = None) -> Expr:
    if gamma is not None:
        if gamma.rank != 1 or x.known_rank == 1:
            lacking = x.rank - gamma.rank if gamma.rank > 1 else 0
            return torch.where(x > 0, x, x * (gamma[(..., *[None] * lacking)] if lacking else gamma))
        layer = a.layer(nn.PReLU(*shape_of(gamma)), weight=gamma)
        return layer(x) if layer else F.prelu(x, gamma)
    if a.act_type == "rrelu":
        bounds = short(a.lower_bound), short(a.upper_bound)
        return _stateless(a, nn.RReLU(*bounds), F.rrelu(x, *bounds, a.training), x)
    if a.act_type in ("leaky", "elu"):
        module, function = (nn.ELU, F.elu) if a.act_type == "elu" else (nn.LeakyReLU, F.leaky_relu)
        return _stateless(a, module(short(a.slope)), function(x, short(a.slope)), x)
    if a.act_type == "selu":
        return _stateless(a, nn.SELU(), F.selu(x), x)
    how = "tanh" if a.act_type == "gelu_tanh" else None
    return _stateless(a, nn.GELU(approximate=how), F.gelu(x, approximate=how), x)


@translates("Dropout")
def _dropout(a: Site, x: Value) -> Expr:
    if not a.p:
        return x
    if a.p < 1 and (a.axes or a.mode == "always"):
        return helper(layers.dropout)(x, short(a.p), a.mode == "always" or a.training, shared=tuple(a.axes))
    layer = a.layer(nn.Dropout(short(a.p))) if a.mode != "always" else None
    return layer(x) if layer else F.dropout(x, short(a.p), a.mode == "always" or a.training)


def _tempered(a: Site, x: Value) -> Expr:
    dtype = a.attrs.get("dtype")
    data = cast(x, real.promote_types(x.kind or dtype, dtype)) if dtype else x
    data = -data if a.op.name == "softmin" else data
    return data if a.temperature in (None, 1) else data / short(a.temperature)


@translates("softmax", "softmin", "log_softmax")
def _softmax(a: Site, x: Value, length: Value | None = None) -> Expr:
    data = _tempered(a, x)
    if length is None:
        result = data.log_softmax(a.axis) if a.op.name == "log_softmax" else data.softmax(a.axis)
    else:
        mask = torch.arange(x.shape[a.axis], device=x.device) < cast(length, real.int64)[..., None]
        mask = mask[0] if x.known_rank == 1 == length.known_rank else mask
        mask = mask if a.axis == -1 or a.axis + 1 == x.known_rank else mask.movedim(-1, a.axis)
        result = helper(layers.masked_softmax)(data, a.let(mask), a.axis)
    return cast(result, a.dtype) if a.dtype and a.dtype is not x.kind else result


@translates("masked_softmax", "masked_log_softmax")
def _masked_softmax(a: Site, x: Value, mask: Value) -> Expr:
    return helper(layers.masked_softmax)(_tempered(a, x), cast(mask, real.bool), a.axis, log="log" in a.op.name or None)


@translates("SoftmaxOutput")
def _softmax_output(a: Site, x: Value) -> Expr:
    if a.multi_output or a.preserve_shape or x.known_rank == 2:
        return x.softmax(-1 if a.preserve_shape and not a.multi_output else 1)
    return torch.ones_like(x) if x.known_rank == 1 else x.flatten(1).softmax(1).reshape(x.shape)


@translates("softmax_cross_entropy")
def _cross_entropy(a: Site, x: Value, label: Value) -> Expr:
    return F.cross_entropy(x, cast(label, real.int64), reduction="sum").reshape(1)


translates("SoftmaxActivation")(lambda a, x: x.softmax(1 if a.mode == "channel" else -1))
translates("WarpCTC")(lambda a, x: x.softmax(1))
translates("LogisticRegressionOutput")(lambda a, x: torch.sigmoid(x))
translates("LinearRegressionOutput", "MAERegressionOutput", "SVMOutput", "MakeLoss", "make_loss")(lambda a, x: x)


@translates("IdentityAttachKLSparseReg")
def _sparseness_penalty(a: Site, x: Value, average: Value) -> Expr:
    if a.writer.members.foreign:
        raise Unsupported  # its own kernel keeps the penalty
    return x


def _heads(a: Site, x: Value, parts: int) -> Expr:
    return helper(layers.split_heads)(x, a.heads, parts)


@translates("_contrib_interleaved_matmul_selfatt_qk")
def _self_attention_scores(a: Site, x: Value) -> Expr:
    parts = a.let(_heads(a, x, 3))
    return helper(layers.attention_scores)(parts[0], parts[1])


@translates("_contrib_interleaved_matmul_encdec_qk")
def _cross_attention_scores(a: Site, queries: Value, others: Value) -> Expr:
    return helper(layers.attention_scores)(_heads(a, queries, 1)[0], _heads(a, others, 2)[0])


@translates("_contrib_interleaved_matmul_selfatt_valatt", "_contrib_interleaved_matmul_encdec_valatt")
def _attended(a: Site, x: Value, weights: Value) -> Expr:
    return helper(layers.attend)(weights, _heads(a, x, 3 if "self" in a.op.name else 2)[-1], a.heads)
