"""Layers that add up blobs, such as the losses of several tasks, with weights."""

from __future__ import annotations

from collections.abc import Sequence
from math import log, sqrt
from typing import TYPE_CHECKING, Unpack

import numpy as np

from caffe2.python import regularizer, schema
from caffe2.python.core import BlobReference, Net
from caffe2.python.layers.layers import (
    LayerOptions,
    ModelLayer,
    Optim,
    constant,
    registered,
    require,
)

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper


def _weighted_sum(
    net: Net, blobs: Sequence[BlobReference], weights: Sequence[BlobReference], output: BlobReference, **args: object
) -> None:
    net.WeightedSum([x for pair in zip(blobs, weights, strict=True) for x in pair], output, **args)


@registered
class ConstantWeight(ModelLayer[schema.Field]):
    """Adds up a record's blobs with fixed ``weights``, by default equal ones that add up to 1."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Field,
        weights: Sequence[float] | None = None,
        name: str = "constant_weight",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        count, self.output_schema = len(input_record.field_blobs()), self._scalar(np.float32, "constant_weight")
        weights = [1 / count] * count if weights is None else weights
        self.weights = [model.add_global_constant(f"{self.name}_weight_{at}", float(x)) for at, x in enumerate(weights)]

    def add_ops(self, net: Net) -> None:
        _weighted_sum(net, self.input_record.field_blobs(), self.weights, self.output_schema())


@registered
class BlobWeightedSum(ModelLayer[schema.Field]):
    """Adds up a record's blobs with weights that it learns, from ``init_weights`` or from 1."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Field,
        init_weights: Sequence[float] | None = None,
        weight_optim: Optim = None,
        name: str = "blob_weighted_sum",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        starts = [1.0] * len(input_record.field_blobs()) if init_weights is None else init_weights
        self.weights = [self.create_param(f"w_{at}", [1], constant(x), weight_optim) for at, x in enumerate(starts)]
        self.output_schema = self._scalar(input_record.field_types()[0], "blob_weighted_sum_out")

    def add_ops(self, net: Net) -> None:
        _weighted_sum(net, self.input_record.field_blobs(), self.weights, self.output_schema(), grad_on_w=True)


@registered
class HomotopyWeight(ModelLayer[schema.Field]):
    """Moves from the first of two blobs to the second, as the first's weight falls from ``max_weight``.

    It is half way to ``min_weight`` at ``half_life`` runs, and about three quarters at ``quad_life``. ``atomic_iter``
    may count the runs.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Field,
        name: str = "homotopy_weight",
        min_weight: float = 0.0,
        max_weight: float = 1.0,
        half_life: float = 1e6,
        quad_life: float = 3e6,
        atomic_iter: BlobReference | None = None,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(0 < 2 * half_life < quad_life and min_weight <= max_weight, "quad_life must be over twice half_life")
        growth = (quad_life / half_life - 2) * (1 + sqrt(2)) / 2  # Caffe2's curve, which only nears the second point.
        self._bounds = float(min_weight), float(max_weight)
        self._policy = {"policy": "inv", "gamma": growth / half_life, "power": log(2) / log(1 + growth)}
        self._mutex = None if atomic_iter else self.create_param("mutex", None, ("CreateMutex", {}), model.NoOptim)
        self.atomic_iter = atomic_iter or self.create_param(
            "atomic_iter", [1], ("ConstantFill", {"value": 0}), model.NoOptim
        )
        self.output_schema = self._scalar(np.float32, "homotopy_weight")

    def add_ops(self, net: Net) -> None:
        if self._mutex:
            net.AtomicIter([self._mutex, self.atomic_iter], self.atomic_iter)
        low, high = self._bounds
        share = net.LearningRate(self.atomic_iter, base_lr=high - low, **self._policy)
        weights = net.Add([share, net.Const(low)]), net.Sub([net.Const(high), share])
        _weighted_sum(net, self.input_record.field_blobs(), weights, self.output_schema())


@registered
class AdaptiveWeight(ModelLayer[schema.Field]):
    """Weighs losses by their learned uncertainty, from ``weights`` on, and adds the term that keeps those above zero.

    It learns the "log_std" or the "inv_var", which "log_barrier", with ``reg_lambda``, or "pos_grad_proj" keeps
    positive. With ``enable_diagnose``, the model plots each weight.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Field,
        name: str = "adaptive_weight",
        optimizer: Optim = None,
        weights: Sequence[float] | None = None,
        enable_diagnose: bool = False,
        estimation_method: str = "log_std",
        pos_optim_method: str = "log_barrier",
        reg_lambda: float = 0.1,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        count, self._is_log = len(input_record.field_blobs()), estimation_method.lower() == "log_std"
        guards = {
            "log_barrier": regularizer.LogBarrier(reg_lambda),
            "pos_grad_proj": regularizer.BoundedGradientProjection(0, left_open=True),
        }
        require(
            estimation_method.lower() in ("log_std", "inv_var") and pos_optim_method.lower() in guards,
            "there is no such method",
        )
        doubled = 2 * np.array([1 / count] * count if weights is None else weights, np.float32)
        require(len(doubled) == count and doubled.min() > 0, "there must be a positive weight for each input")
        fill = ("GivenTensorFill", {"values": -np.log(doubled) if self._is_log else doubled})
        guard = guards[pos_optim_method.lower()]
        self._learned = self.create_param(
            "mu" if self._is_log else "k", [count], fill, optimizer, regularizer=None if self._is_log else guard
        )
        self.output_schema = self._scalar(np.float32, "adaptive_weight")
        self.weight_i = [self.get_next_blob_reference(f"adaptive_weight_{at}") for at in range(count * enable_diagnose)]
        for blob in self.weight_i:
            model.add_ad_hoc_plot_blob(blob)

    def add_ops(self, net: Net) -> None:
        losses = net.Concat([net.FlattenToVec(blob) for blob in self.input_record.field_blobs()], 2, axis=0)[0]
        doubled = net.Exp(net.Negative(self._learned)) if self._is_log else self._learned
        weights, terms = net.Scale(doubled, scale=0.5), net.Scale(net.Log(doubled), scale=-0.5)
        net.SumElements(net.Add([net.Mul([weights, losses]), terms]), self.output_schema())
        for at, blob in enumerate(self.weight_i):
            net.Slice(weights, blob, starts=[at], ends=[at + 1])
