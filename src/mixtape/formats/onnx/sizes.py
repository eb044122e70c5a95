"""Following a value's sizes through the steps that rearrange them, so that ``x.view(x.size(0), -1)`` is one Reshape."""

from collections import ChainMap
from collections.abc import Sequence
from contextlib import suppress

import torch
from torch import Tensor

from mixtape.ops.onnx.table import Scope, Site
from mixtape.ops.onnx.values import Deferred, Value

_MOVERS = "Gather", "Slice", "Squeeze", "Unsqueeze", "Reshape", "Concat"
_FIRST_CODE = -(2**40)


class Sizes:
    """Stands a code in for each size that a ``Shape`` gives, and runs those steps on the codes."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._runner = scope, Scope(scope.opset, scope.device)
        self._codes: dict[Value, Tensor] = {}
        self._meanings: list[tuple[Value, int]] = []

    def follow(self, site: Site, results: Sequence[Value]) -> None:
        """Note the codes in a call's result, if it is made of sizes and constants."""
        call = site.call
        inputs = {name: site.values[name] for name in call.inputs if name}
        if call.kind == "Shape" and not results[0].is_fixed:
            with suppress(Deferred):
                (x,) = inputs.values()
                axes = range(x.ndim)[call.attrs.get("start") : call.attrs.get("end")]
                self._codes[results[0]] = _FIRST_CODE - len(self._meanings) - torch.arange(len(axes))
                self._meanings += [(x, axis) for axis in axes]
        elif call.kind in _MOVERS and not self._codes.keys().isdisjoint(inputs.values()):
            moved = call.inputs if call.kind == "Concat" else call.inputs[:1]
            settings = [inputs[name] for name in call.inputs[len(moved) :] if name]
            if all(x.is_fixed for x in settings) and all(x.is_fixed or x in self._codes for x in inputs.values()):
                coded = {name: self._runner.constant(self._codes.get(x, x.tensor)) for name, x in inputs.items()}
                self._codes[results[0]] = self._runner.apply(Site(self._runner, call, coded), {})[0].data

    def resolved(self, site: Site) -> Site:
        """Give a Reshape a constant shape, if each size in it is its input's own, but for one that is what is left."""
        call = site.call
        if call.kind != "Reshape" or len(call.inputs) < 2 or site.values[call.inputs[1]] not in self._codes:
            return site
        x, codes = site.values[call.inputs[0]], self._codes[site.values[call.inputs[1]]].tolist()
        shape = [
            code if code > _FIRST_CODE else 0 if self._meanings[_FIRST_CODE - code] == (x, axis) else -1
            for axis, code in enumerate(codes)
        ]
        if shape.count(-1) > 1 or 0 in codes or call.inputs[0] == call.inputs[1]:
            return site
        values = ChainMap({call.inputs[1]: self._scope.constant(shape, torch.int64)}, site.values)  # type: ignore[arg-type]
        return site._replace(call=call._replace(attrs={}), values=values)
