"""Random numbers. They follow our seed and not a node's own, as in MXNet."""

import torch

from mixtape.ops.onnx.table import Ints, Site, imports
from mixtape.ops.onnx.values import Value, call


def _template(like: Value | None, shape: Ints, dtype: torch.dtype | None, site: Site) -> Value:
    return like.to(dtype or like.dtype) if like else site.scope.constant(torch.zeros(list(shape), dtype=dtype))


@imports("RandomNormal RandomNormalLike", random=True)
def _normal(
    like: Value | None = None,
    *,
    shape: Ints = (),
    dtype: torch.dtype | None = None,
    mean: float = 0,
    scale: float = 1,
    seed: float = 0,
    site: Site,
) -> Value:
    return call("_random_normal_like", _template(like, shape, dtype, site), loc=mean, scale=scale)


@imports("RandomUniform RandomUniformLike", random=True)
def _uniform(
    like: Value | None = None,
    *,
    shape: Ints = (),
    dtype: torch.dtype | None = None,
    low: float = 0,
    high: float = 1,
    seed: float = 0,
    site: Site,
) -> Value:
    return call("_random_uniform_like", _template(like, shape, dtype, site), low=low, high=high)


@imports("Multinomial", random=True)
def _categories(logs: Value, *, dtype: torch.dtype = torch.int32, sample_size: int = 1, seed: float = 0) -> Value:
    drawn = call("_sample_multinomial", call("softmax", logs, axis=-1), shape=(sample_size,), dtype=dtype)
    return drawn.reshape(0, sample_size)
