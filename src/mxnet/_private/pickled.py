"""Objects that MXNet itself pickled. A pickle holds an object's private attributes, which here become our own."""

import inspect
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar

from mxnet import initializer
from mxnet.context import Context
from mxnet.gluon import Block, Constant, HybridBlock, Parameter, SymbolBlock, nn
from mxnet.gluon.block.naming import Names
from mxnet.gluon.data.vision.transforms import image
from mxnet.gluon.data.vocabulary import Vocabulary
from mxnet.gluon.model_zoo.vision import resnet
from mxnet.gluon.nn import _containers, _normalization, basic_layers
from mxnet.gluon.rnn import composite, conv_rnn_cell, dense_cells, modifiers, rnn_layer

State = dict[str, Any]
T = TypeVar("T")
# What MXNet's blocks keep about their scopes and graphs.
_BOOKKEEPING = (
    "_scope", "_empty_prefix", "_cached_graph", "_cached_op", "_cached_op_args", "_in_format", "_out_format", "_flags",
    "_callback", "_monitor_all", "_backend", "_backend_opts", "_called_infer_shape_already", "_partition_if_dynamic",
    "_first_forward",
)  # fmt: skip


def _set_attributes(self: object, state: State) -> None:
    vars(self).update(state)


def _restores(kind: type[T], is_theirs: Callable[[State], bool]) -> Callable[[Callable[[T, State], None]], None]:
    """Have a function take in the states of a class that are MXNet's."""
    own = vars(kind).get("__setstate__", _set_attributes)

    def install(restore: Callable[[T, State], None]) -> None:
        def __setstate__(self: T, state: State | tuple[State, State]) -> None:
            if isinstance(state, tuple):  # of a subclass with slots
                state, slots = state
                for name, value in slots.items():
                    object.__setattr__(self, name, value)
            (restore if is_theirs(state) else own)(self, state)

        kind.__setstate__ = __setstate__  # type: ignore[attr-defined]

    return install


@_restores(Context, lambda state: True)  # ours are pickled as calls
def _context(self: Context, state: State) -> None:
    Context.__init__(self, Context.devtype2str[state["device_typeid"]], state["device_id"])


@_restores(Vocabulary, lambda state: "_idx_to_token" in state and "idx_to_token" not in state)
def _vocabulary(self: Vocabulary, state: State) -> None:
    public = "_unknown_token", "_reserved_tokens", "_idx_to_token", "_token_to_idx", "_idx_to_vec"
    vars(self).update({name[1:] if name in public else name: value for name, value in state.items()})


@_restores(initializer.RNNFused, lambda state: "num_hidden" in state)
def _fused_initializer(self: initializer.RNNFused, state: State) -> None:
    type(self).__init__(self, **state["_kwargs"])


@_restores(Parameter, lambda state: "_in_dict" not in state)
def _parameter(self: Parameter, state: State) -> None:
    Parameter.__init__(self, state.get("name") or state["_name"])
    kept = {name: value for name, value in state.items() if name not in ("_var", "_trainer", "_ctx_map", "_device_map")}
    kept["_ctx_list"] = state.get("_ctx_list") or state.get("_device_list") or []
    kept |= {"_grad_req": state["_grad_req"] or "null", "_in_dict": True}
    self.__setstate__(vars(self) | kept | ({"init": None} if isinstance(self, Constant) else {}))


def _recurrent_layer(state: State) -> State:
    clipping = tuple(state.get(f"_lstm_state_clip_{end}") for end in ("min", "max"))
    newer = {"_projection_size": None, "_use_sequence_length": False, "_dtype": "float32"}
    own = {"_clipping": (*clipping, bool(state.get("_lstm_state_clip_nan"))), "_fused": "rnn_param" in state}
    return {name: state.get(name, default) for name, default in newer.items()} | own


def _convolutional_cell(state: State) -> State:
    parts, space = ("kernel", "pad", "dilate"), list(state["_state_shape"])
    del space[state["_channel_axis"] - 1]
    geometry = {side: {part: state[f"_{side}_{part}"] for part in parts} for side in ("i2h", "h2h")}
    return {"_geometry": geometry, "_state_space": tuple(space)}


# By the class of a layer, the attributes that it has here and not in MXNet.
_DERIVED: dict[type, Callable[[State], State]] = {
    basic_layers._Table: lambda state: {f"_{name}": state["_kwargs"][name] for name in ("input_dim", "output_dim")},
    _normalization._BatchNorm: lambda state: {"_axis": state["_kwargs"].get("axis", 1)},
    nn.SyncBatchNorm: lambda state: {"_kwargs": state["_kwargs"] | {"key": str(state["_kwargs"]["key"])}},
    nn.InstanceNorm: lambda state: {f"_{name}": state["_kwargs"][name] for name in ("center", "scale")},
    nn.PixelShuffle1D: lambda state: {"_factors": (state["_factor"],)},
    _containers.Lambda: lambda state: {"_func": state["_func_impl"], "_func_name": state.get("_func_name", "")},
    rnn_layer._RNNLayer: _recurrent_layer,
    dense_cells._DenseCell: lambda state: {
        name: state.get(name, usual) for name, usual in (("_activation", "tanh"), ("_recurrent_activation", "sigmoid"))
    },
    conv_rnn_cell._ConvCell: _convolutional_cell,
    modifiers._RememberingCell: lambda state: {"_kept": {}},
    composite.BidirectionalCell: lambda state: dict(zip(("l_cell", "r_cell"), state["_children"].values())),
    resnet._ResidualV2: lambda state: {"_steps": [(f"bn{n}", f"conv{n}") for n in "123" if f"conv{n}" in state]},
    SymbolBlock: lambda state: {
        "_input_names": [variable.name for variable in state["_cached_graph"][0]],
        "_outputs": state["_cached_graph"][1],
        **{name: state[name] for name in ("_in_format", "_out_format")},
    },
}


def _transform_arguments(kind: type, state: State) -> list[Any]:
    """Work out what an image transform was made with."""
    given = list(state.get("_args", ()))
    if kind in (image.RandomBrightness, image.RandomContrast, image.RandomSaturation, image.RandomHue):
        return [given[1] - 1]
    if kind is image.CenterCrop and len(given) == 3:
        return [given[:2], given[2]]
    if kind is image.RandomCrop:
        return [given[2:4], state["np_pad"], state["_pad_value"], given[4]]
    if options := state.get("_kwargs"):
        return [(options["width"], options["height"]), options["area"], options["ratio"], options["interp"]]
    names = [{"keep_ratio": "keep"}.get(name, name) for name in inspect.signature(kind).parameters]
    return given or [state[key] for name in names for key in (name, f"_{name}") if key in state]


@_restores(Block, lambda state: "_children" in state and "_naming" not in state)
def _block(self: Block, state: State) -> None:
    if isinstance(state.get("_names"), Names):  # version 1 of our own
        moved = {"_names": "_naming"} | ({"_cache": "_graph_cache"} if isinstance(self, HybridBlock) else {})
        vars(self).update({moved.get(name, name): value for name, value in state.items()})
        if type(state["_children"]) is dict:
            vars(self)["_children"] = OrderedDict(state["_children"])
        return
    kept = {name: value for name, value in state.items() if name not in _BOOKKEEPING}
    vars(self).update(kept)  # which a layer's name may depend on
    if isinstance(self, image._Operators):
        kind: type[Block] = next(base for base in type(self).__mro__ if base.__module__ == image.__name__)
        kind.__init__(self, *_transform_arguments(kind, state))
    else:
        (HybridBlock if isinstance(self, HybridBlock) else Block).__init__(self, "" if "_prefix" in state else None)
    vars(self).update(kept)
    for base in reversed(type(self).__mro__):
        vars(self).update(_DERIVED[base](state) if base in _DERIVED else {})
    if "_scope" in state:
        names = self._naming
        names.prefix, names.params, names._transparent = self._prefix, self._params, state["_empty_prefix"]
        names._counts.update(state["_scope"]._counter)
    else:
        self._params._params.update(self._reg_params)
