"""Normalizations to be chosen by a setting. Calling one with a LayerModelHelper and a record adds its layer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caffe2.python.schema import Scalar

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper


class Normalizer:
    """A subclass defines ``_run``."""

    def __call__(self, net: LayerModelHelper, param: Scalar) -> Scalar:
        return self._run(net, param)

    def _run(self, net: LayerModelHelper, param: Scalar) -> Scalar:
        raise NotImplementedError(f"{type(self).__name__} must define _run")


class BatchNormalizer(Normalizer):
    """Adds BatchNormalization."""

    def __init__(self, momentum: float, scale_init_value: float = 1.0) -> None:
        self._settings = {"momentum": momentum, "scale_init_value": scale_init_value}

    def _run(self, net: LayerModelHelper, param: Scalar) -> Scalar:
        return net.BatchNormalization(param, **self._settings)


class LayerNormalizer(Normalizer):
    """Adds LayerNormalization."""

    def __init__(self, epsilon: float, use_layer_norm_op: bool = True, scale_init_value: float = 1.0) -> None:
        self._settings = {
            "epsilon": epsilon,
            "use_layer_norm_op": use_layer_norm_op,
            "scale_init_value": scale_init_value,
        }

    def _run(self, net: LayerModelHelper, param: Scalar) -> Scalar:
        return net.LayerNormalization(param, **self._settings)
