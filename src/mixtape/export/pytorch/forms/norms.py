"""Normalization."""

from collections.abc import Sequence

import torch as real

from mixtape.export.pytorch.forms.layers import shape_of
from mixtape.export.pytorch.helpers import helper, layers
from mixtape.export.pytorch.members import Stored, Value
from mixtape.export.pytorch.text.expressions import Expr, F, attribute, nn, torch
from mixtape.export.pytorch.writer import Site, short, translates


def _unless(value: float, default: float) -> float | None:
    return None if short(value) == default else short(value)


def _batch_norm_class(a: Site, x: Value) -> Expr:
    if a.use_global_stats:
        return helper(layers.FrozenBatchNorm)
    if x.known_rank not in (2, 3, 4, 5) or (x.is_loose and a.writer.members.shared):
        return helper(layers.BatchNorm)
    return attribute(nn, f"BatchNorm{max(x.rank - 2, 1)}d")


@translates("BatchNorm", "BatchNorm_v1", "_contrib_BatchNormWithReLU", "_contrib_SyncBatchNorm")
def _batch_norm(a: Site, x: Value, gamma: Value, beta: Value, mean: Value, var: Value) -> Sequence[Expr]:
    if any(a.scope.graph.uses[entry] for entry in a.node.outputs[1:]):
        a.only(output_mean_var=False)
    axis, momentum, layer = a.attrs.get("axis", 1), round(1 - short(a.momentum), 7), None
    is_moved = axis != 1 and (x.known_rank is None or axis % x.known_rank != 1)
    data = x[None] if x.known_rank == 1 else x.movedim(axis, 1) if is_moved else x
    if beta.stored:
        made = _batch_norm_class(a, x)(*shape_of(beta), eps=_unless(a.eps, 1e-5), momentum=_unless(momentum, 0.1))
        scale = Stored(real.ones_like(beta.stored.tensor)) if a.fix_gamma else gamma
        layer = a.layer(made, weight=scale, bias=beta, running_mean=mean, running_var=var)
    if layer:
        result = layer(data)
    else:
        settings = not a.use_global_stats and a.training, momentum, short(a.eps)
        result = helper(layers.batch_norm)(data, mean, var, None if a.fix_gamma else gamma, beta, *settings)
    result = result[0] if x.known_rank == 1 else result.movedim(1, axis) if is_moved else result
    return F.relu(result) if "ReLU" in a.op.name else result, mean, var


def _with_moments(a: Site, result: Expr, values: Expr, axis: int, keep: bool | None) -> Sequence[Expr]:
    if not a.output_mean_var:
        return [result]
    values = a.let(values.detach())
    return result, values.mean(axis, keepdim=keep), (values.var(axis, correction=0, keepdim=keep) + a.eps).sqrt()


@translates("LayerNorm")
def _layer_norm(a: Site, x: Value, gamma: Value, beta: Value) -> Sequence[Expr]:
    is_moved = a.axis != -1 and a.axis + 1 != x.known_rank
    data, eps = x.movedim(a.axis, -1) if is_moved else x, _unless(a.eps, 1e-5)
    layer = a.layer(nn.LayerNorm(*shape_of(gamma), eps=eps), weight=gamma, bias=beta)
    result = layer(data) if layer else F.layer_norm(data, gamma.shape, gamma, beta, eps=eps)
    return _with_moments(a, result.movedim(-1, a.axis) if is_moved else result, x, a.axis, True)


@translates("InstanceNorm")
def _instance_norm(a: Site, x: Value, gamma: Value, beta: Value) -> Expr:
    sizes, eps = shape_of(gamma), _unless(a.eps, 1e-5)
    made = nn.GroupNorm(*sizes, *sizes, eps=eps)
    if x.known_rank in (3, 4, 5) and not (x.is_loose and a.writer.members.shared):
        made = attribute(nn, f"InstanceNorm{x.rank - 2}d")(*sizes, eps=eps, affine=True)
    layer = a.layer(made, weight=gamma, bias=beta)
    return layer(x) if layer else F.instance_norm(x, weight=gamma, bias=beta, eps=eps)


@translates("GroupNorm")
def _group_norm(a: Site, x: Value, gamma: Value, beta: Value) -> Sequence[Expr]:
    sizes, eps, layer = a.scope.shapes.get(a.node.inputs[1]), _unless(a.eps, 1e-5), None
    vectors: list[Expr] = [gamma, beta]
    if sizes in (None, (a.num_groups,)):  # there may be one of each for a whole group
        vectors = [a.let(vector.repeat_interleave(x.shape[1] // vector.shape[0])) for vector in vectors]
    else:
        layer = a.layer(nn.GroupNorm(a.num_groups, *shape_of(gamma), eps=eps), weight=gamma, bias=beta)
    result = layer(x) if layer else F.group_norm(x, a.num_groups, *vectors, eps=eps)
    return _with_moments(a, result, x.reshape(x.shape[0], a.num_groups, -1), 2, None)


@translates("L2Normalization")
def _l2_normalization(a: Site, x: Value) -> Expr:
    axes = (1,) if a.mode == "channel" else tuple(range(1 if a.mode == "instance" else 2, x.rank))
    if not axes:
        return x * torch.rsqrt(x.square() + short(a.eps))
    return helper(layers.l2_normalize)(x, axes if len(axes) > 1 else axes[0], eps=short(a.eps))


@translates("LRN")
def _local_response_norm(a: Site, x: Value) -> Expr:
    settings = a.nsize, short(a.alpha), short(a.beta), short(a.knorm)
    if x.known_rank == 2:
        return F.local_response_norm(x[..., None], *settings)[..., 0]
    layer = a.layer(nn.LocalResponseNorm(*settings))
    return layer(x) if layer else F.local_response_norm(x, *settings)
