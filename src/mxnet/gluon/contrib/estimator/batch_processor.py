"""What an ``Estimator`` does with one batch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mixtape.core.array import Array
from mixtape.core.context import Context
from mxnet import autograd
from mxnet.gluon.utils import split_and_load
from mxnet.ndarray.ndarray import NDArray

if TYPE_CHECKING:
    from mxnet.gluon.contrib.estimator.estimator import Estimator

Results = tuple[Sequence[NDArray], Sequence[NDArray], Sequence[NDArray], Sequence[NDArray]]


class BatchProcessor:
    """Runs batches of (data, label). Subclass it for others; both methods return (data, label, pred, loss).

    Each of those is a list, with an entry for each context.
    """

    def _get_data_and_label(self, batch: Any, ctx: Sequence[Context], batch_axis: int = 0) -> tuple[list[NDArray], ...]:
        if isinstance(batch, Array) or not hasattr(batch, "__getitem__"):
            raise ValueError(
                f"a batch must hold data and label, as a DataLoader's does, and not be a {type(batch).__name__}; "
                "for others, give the Estimator a batch_processor"
            )
        return split_and_load(batch[0], ctx, batch_axis), split_and_load(batch[1], ctx, batch_axis)

    def evaluate_batch(self, estimator: Estimator, val_batch: Any, batch_axis: int = 0) -> Results:
        """Run the estimator's ``val_net`` and ``val_loss``."""
        data, label = self._get_data_and_label(val_batch, estimator.context, batch_axis)
        pred = list(map(estimator.val_net, data))
        return data, label, pred, list(map(estimator.val_loss, pred, label))

    def fit_batch(self, estimator: Estimator, train_batch: Any, batch_axis: int = 0) -> Results:
        """Run the estimator's ``net`` and ``loss``, and compute the gradients. A handler takes the step."""
        data, label = self._get_data_and_label(train_batch, estimator.context, batch_axis)
        with autograd.record():
            pred = list(map(estimator.net, data))
            loss = list(map(estimator.loss, pred, label))
        autograd.backward(loss)
        return data, label, pred, loss
