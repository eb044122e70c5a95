"""Random numbers. The runtime draws them, so they follow none of our seeds."""

import math

import torch

from mixtape.export.onnx.builder import Value, op
from mixtape.export.onnx.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.graph.ir import Entry
from mixtape.ops.numpy.random import BATCH


@translates("_random_normal", "_random_normal_like", "_random_uniform", "_random_uniform_like")
def _draw(a: Site, like: Value | None = None) -> Value:
    sizes = [op("Shape", like)] if like else a.scope.sizes_of(Entry(a.node))
    zeros = a.builder.full(sizes, 0, torch.float32)
    if "normal" in a.op.name:
        return op("RandomNormalLike", zeros, mean=float(a.loc), scale=float(a.scale))
    return op("RandomUniformLike", zeros, low=float(a.low), high=float(a.high))


@translates("_npi_normal", "_npi_uniform")
def _draw_by_parameters(a: Site, *given: Value | None) -> Value:
    inputs = [parameter for parameter in given if parameter is not None]
    is_normal, size = "normal" in a.op.name, a.size or ()
    batch, size = (size[1:], ()) if size[:1] == (BATCH,) else ((), size)
    zeros = a.builder.full(list(size), 0, torch.float32)
    for parameter in inputs:
        zeros = op("Expand", zeros, op("Shape", parameter))
    if batch:
        zeros = a.builder.full([*batch, op("Shape", zeros)], 0, torch.float32)
    noise = op("RandomNormalLike" if is_normal else "RandomUniformLike", zeros).to(a.dtype)
    arrays = (parameter.to(a.dtype) for parameter in inputs)
    first, second = (next(arrays) if x is None else x for x in ((a.loc, a.scale) if is_normal else (a.low, a.high)))
    return noise * (second if is_normal else second - first) + first


@translates("_sample_categorical", "_sample_multinomial")
def _categories(a: Site, data: Value, p: Value | None = None) -> list[Value]:
    if p is not None:
        raise Unsupported("numbers of trials")
    *batch, classes = data.sizes()
    logs = op("Log", data.to(torch.float32).reshape(-1, classes))
    drawn = a.builder.many("Multinomial", [logs], [torch.int32], sample_size=math.prod(a.shape))[0]
    results = [drawn, op("GatherElements", logs, drawn, axis=1)] if a.get_prob else [drawn]
    return [result.reshape(*([*batch, *a.shape] or [1])) for result in results]
