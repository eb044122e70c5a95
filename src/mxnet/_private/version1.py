"""Our own objects as version 1 pickled them, whose private attributes have since been renamed or added."""

from collections.abc import Callable
from typing import TypeVar

from mxnet._private.pickled import State, _restores
from mxnet.gluon import Trainer
from mxnet.gluon.contrib.estimator import CheckpointHandler
from mxnet.image import ImageIter
from mxnet.initializer import FusedRNN, Initializer, RNNFused
from mxnet.io import NDArrayIter
from mxnet.module import BucketingModule, Module
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.rnn import BucketSentenceIter

T = TypeVar("T")


def _migrate(kind: type[T], added: Callable[[State], State] = lambda state: {}, /, **renamed: str) -> None:
    """The first new name tells the versions apart, since a subclass may now use the old ones for itself."""
    old, new = next(iter(renamed.items()))

    @_restores(kind, lambda state: old in state and new not in state)
    def restore(self: T, state: State) -> None:
        vars(self).update(added(state) | {renamed.get(name, name): value for name, value in state.items()})


def _of_module(state: State) -> State:
    state["_copies"].__dict__.setdefault("unset", set())  # in place, as modules that share weights share this
    return {"_known_labels": state["_label_shapes"] or []}


def _of_trainer(state: State) -> State:
    return {"_store_is_given": False, "_summed_indices": set(), "_apart_indices": set(), "_loaded_scale": None}


_migrate(Module, _of_module, _inputs="_fed_input_names", _copies="_copies_status", _updates="_weight_updates")
_migrate(
    BucketingModule, _default="_default_bucket_module", _options="_placement_options", _monitors="_installed_monitors"
)
_migrate(Trainer, _of_trainer, _kvstore="_summing_store", _update_on_kvstore="_on_store", _stored="_stored_indices")
_migrate(NDArrayIter, _order="_row_order")
_migrate(ImageIter, _current="_current_image_name", _dtype="_dtype_of_labels", _finished="_pass_is_finished")


@_restores(DataParallelExecutorGroup, lambda state: "_scoring_orders" not in state)
def _group(self: DataParallelExecutorGroup, state: State) -> None:
    vars(self).update(state, _scoring_orders={})


@_restores(BucketSentenceIter, lambda state: "nddata" not in state and "invalid_label" in state)
def _sentences(self: BucketSentenceIter, state: State) -> None:
    vars(self).update(state)
    self._make_bucket_arrays()


def _fused_initializer(self: Initializer, state: State) -> None:
    vars(self).update(state["_kwargs"] | state)


_restores(FusedRNN, lambda state: "_kwargs" in state and "mode" not in state)(_fused_initializer)
_restores(RNNFused, lambda state: "_stack" in state and "mode" not in state)(_fused_initializer)


@_restores(CheckpointHandler, lambda state: "_sign" in state and "_reached" not in state)
def _checkpoints(self: CheckpointHandler, state: State) -> None:
    mode = "auto" if not state["save_best"] else "max" if state["_sign"] > 0 else "min"
    added = {"mode": mode, "trained_epoch": -1, "trained_batch": -1, "_reached": (0, 0), "_graph_is_saved": False}
    vars(self).update(added | state)
