"""``SVRGModule``: a Module whose gradients have less variance."""

import logging
from collections.abc import Mapping, Sequence
from typing import Self

from mixtape.core.context import Context
from mixtape.core.errors import MXTypeError, MXValueError
from mixtape.core.mode import unobserved
from mxnet.context import cpu
from mxnet.executor import GradReq
from mxnet.io.io import Batches
from mxnet.module import Module
from mxnet.module._types import Batch, Descs, Groups, Logger
from mxnet.module.dealing import copy_into
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol


class SVRGModule(Module):
    """Steps along ``g(batch, w) - g(batch, snapshot) + mean g(snapshot)``.

    The snapshot of the weights, and its mean gradient over all batches, are renewed every ``update_freq`` epochs.
    """

    def __init__(
        self,
        symbol: Symbol,
        data_names: Sequence[str] | None = ("data",),
        label_names: Sequence[str] | None = ("softmax_label",),
        logger: Logger = logging,
        context: Context | Sequence[Context] = cpu(),
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Sequence[str] | None = None,
        state_names: Sequence[str] | None = None,
        group2ctxs: Groups = None,
        compression_params: Mapping[str, object] | None = None,
        update_freq: int | None = None,
    ) -> None:
        if not isinstance(update_freq, int):
            raise MXTypeError(f"update_freq must be a whole number of epochs, not {update_freq!r}")
        if update_freq < 1:
            raise MXValueError(f"update_freq must be a positive number of epochs, not {update_freq!r}")
        placement = context, work_load_list, fixed_param_names, state_names, group2ctxs
        super().__init__(symbol, data_names, label_names, logger, *placement, compression_params)
        self.update_freq = update_freq
        self._snapshot = Module(symbol, data_names, label_names, logger, *placement)
        self._mean_grads: list[NDArray] | None = None

    def _bind_executors(
        self, data: Descs, labels: Descs | None, shared: Self | None, grad_req: GradReq, force: bool
    ) -> None:
        """Allocate arrays, and for training those of the snapshot too."""
        super()._bind_executors(data, labels, shared, grad_req, force)
        if self.for_training:
            self._snapshot.bind(data, labels, force_rebind=True, grad_req=self._exec_group.grad_req)
            self._mean_grads = None

    @staticmethod
    def _gradients(module: Module) -> list[NDArray]:
        return [grad for grads in module._exec_group.grad_arrays for grad in grads if grad is not None]

    def update_full_grads(self, train_data: Batches) -> None:
        """Take a snapshot of the weights, and average its gradient over an iterator's batches."""
        self._snapshot.set_params(*self.get_params())
        train_data.reset()
        totals: list[NDArray] = []
        batches = 0.0
        with unobserved():
            for batch in train_data:
                self._snapshot.forward_backward(batch)
                grads = self._gradients(self._snapshot)
                totals = [total + grad for total, grad in zip(totals, grads)] or [grad.copy() for grad in grads]
                batches += 1 - (batch.pad or 0) / self._snapshot._exec_group.batch_size
            self._mean_grads = [total / batches for total in totals]
        train_data.reset()

    def forward(self, data_batch: Batch | Sequence[Batch], is_train: bool | None = None) -> None:
        """Compute the outputs and, when training, the snapshot's too."""
        super().forward(data_batch, is_train)
        if self._mean_grads is not None and (self.for_training if is_train is None else is_train):
            self._snapshot.forward(data_batch, is_train=True)

    def backward(self, out_grads: NDArray | Sequence[NDArray] | None = None) -> None:
        """Compute the batch's gradients, at the weights and at the snapshot."""
        super().backward(out_grads)
        if self._mean_grads is not None:
            self._snapshot.backward(out_grads)

    def update(self) -> None:
        """Correct the gradients, and apply them."""
        if self._mean_grads is None:
            raise MXValueError("there is no snapshot yet; call update_full_grads first")
        with unobserved():
            for grad, old, mean in zip(self._gradients(self), self._gradients(self._snapshot), self._mean_grads):
                copy_into(grad, grad - old + mean)
        super().update()

    def _before_fit_epoch(self, epoch: int, train_data: Batches) -> None:
        if epoch % self.update_freq == 0 or self._mean_grads is None:
            self.update_full_grads(train_data)

    # MXNet's private names for the snapshot.

    @property
    def _mod_aux(self) -> Module:
        return self._snapshot

    @property
    def _param_dict(self) -> list[dict[str, NDArray]]:
        """For each context, its share of the snapshot's mean gradients, by name."""
        group, count = self._exec_group, len(self._context)
        names = [name for name, grads in zip(group.param_names, group.grad_arrays) if grads[0] is not None]
        means = self._mean_grads or [grad.zeros_like() for grad in self._gradients(self)]
        return [dict(zip(names, means[position::count])) for position in range(count)]
