"""The operator that holds an ONNX node which cannot be translated before the model runs."""

from functools import lru_cache
from typing import Annotated

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types
from mixtape.ops.onnx import calls
from mixtape.ops.onnx.table import TRANSLATIONS, Scope

_parsed = lru_cache(maxsize=4096)(calls.loads)


def _checked(text: str) -> str:
    _parsed(text)
    return text


def _results(attrs: Attrs) -> list[calls.Described]:
    body = _parsed(attrs.body)
    return [body.described[name] for name in body.outputs]


def _shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    """A result of unknown rank passes for a vector. Only other nodes of this operator read it."""
    return [], [(-1,) * (1 if x.shape is None else len(x.shape)) for x in _results(attrs) if attrs.sized_by_values]


def _types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    """A result with no type of its own has the first input's."""
    return [], [x.dtype or next(iter(inputs), None) for x in _results(attrs)]


def _draws(attrs: Attrs) -> bool:
    return any(each.random for call in _parsed(attrs.body).all_calls for each in TRANSLATIONS.get(call.kind, ()))


@operator(
    "_onnx",
    shapes=_shapes,
    types=_types,
    outputs=lambda attrs: len(_results(attrs)),
    random=_draws,
    reads_values=True,
    sized_by_values=True,
    mixes_types=True,
)
def onnx_node(
    *inputs: Tensor, body: Annotated[str, _checked], opset: int, sized_by_values: bool = False, device: torch.device
) -> list[Tensor]:
    """Run ``body``, a small ONNX graph of ``opset`` as JSON. Importing an ONNX model makes such nodes.

    ``sized_by_values`` says that the results' shapes do not follow from those of the inputs.
    """
    scope = Scope(opset, device)
    return [result.data for result in scope.run(_parsed(body), [scope.constant(x) for x in inputs])]
