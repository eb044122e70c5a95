"""One executor for each context, with the batch dealt out among them."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError, MXValueError
from mixtape.core.mode import unobserved
from mxnet._calls.operators import call
from mxnet.base import _as_list
from mxnet.executor import Executor, GradReq
from mxnet.io import DataDesc
from mxnet.metric.base import EvalMetric
from mxnet.module._types import Batch, Descs, Groups, Logger, States
from mxnet.module.dealing import _load_data, _load_general, _load_label, _split_input_slice, copy_into, part_of
from mxnet.module.pairing import in_order_of_heads
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol


def as_descs(shapes: Descs | None) -> list[DataDesc]:
    """Accept (name, shape) pairs among DataDescs."""
    return [each if isinstance(each, DataDesc) else DataDesc(*each) for each in shapes or ()]


def batch_field(batch: Batch | Sequence[Batch], field: str) -> list[Any]:
    """Get a batch's ``data`` or ``label``. For a list of batches, one a device, each entry is a list of the parts."""
    if isinstance(batch, list):
        return [list(parts) for parts in zip(*[batch_field(each, field) for each in batch])]
    return list(getattr(batch, field, None) or ())


def _merge_multi_context(outputs: Sequence[Sequence[NDArray]], major_axis: Sequence[int]) -> list[NDArray]:
    with unobserved():
        return [
            call("Concat", *[part.as_in_context(parts[0].context) for part in parts], dim=axis)
            if len(parts) > 1 and axis >= 0
            else parts[0]
            for parts, axis in zip(outputs, major_axis)
        ]


def _groups_of(group2ctxs: Groups, position: int) -> Mapping[str, Context] | None:
    if not isinstance(group2ctxs, Mapping):
        return group2ctxs[position] if group2ctxs else None
    return {name: _as_list(places)[position % len(_as_list(places))] for name, places in group2ctxs.items()}


class DataParallelExecutorGroup:
    """``param_arrays``, ``grad_arrays`` and the like hold, for each name, a list with an array for each context."""

    def __init__(
        self,
        symbol: Symbol,
        contexts: Sequence[Context],
        workload: Sequence[float],
        data_shapes: Descs,
        label_shapes: Descs | None,
        param_names: Sequence[str],
        for_training: bool,
        inputs_need_grad: bool,
        shared_group: DataParallelExecutorGroup | None = None,
        logger: Logger = logging,
        fixed_param_names: Sequence[str] | None = None,
        grad_req: GradReq = "write",
        state_names: Sequence[str] | None = None,
        group2ctxs: Groups = None,
    ) -> None:
        self.symbol, self.contexts, self.workload, self.logger = symbol, contexts, workload, logger
        self.for_training, self.inputs_need_grad = for_training, inputs_need_grad
        self.param_names, self.state_names = list(param_names), list(state_names or ())
        self.fixed_param_names = list(fixed_param_names or ())
        self.arg_names, self.aux_names = symbol.list_arguments(), symbol.list_auxiliary_states()
        self.output_names = symbol.list_outputs()
        self.output_layouts = [DataDesc.get_batch_axis(output.attr("__layout__")) for output in symbol]
        self.group2ctxs = [_groups_of(group2ctxs, position) for position in range(len(contexts))]
        self.shared_data_arrays: list[dict[str, NDArray]]
        self.shared_data_arrays = shared_group.shared_data_arrays if shared_group else [{} for _ in contexts]
        self.execs: list[Executor] = []
        self._monitors: list[Monitor] = []
        self._scoring_orders: dict[tuple[str, ...], list[str]] = {}
        self.grad_req = self._requests(grad_req if for_training else "null", [each[0] for each in data_shapes])
        self.bind_exec(data_shapes, label_shapes, shared_group)

    def _requests(self, grad_req: GradReq, data_names: list[str]) -> dict[str, str]:
        if not isinstance(grad_req, str | Mapping):
            if len(grad_req) != len(self.arg_names):
                raise MXValueError(f"grad_req has {len(grad_req)} entries for {len(self.arg_names)} arguments")
            return dict(zip(self.arg_names, grad_req))
        usual, special = (grad_req, {}) if isinstance(grad_req, str) else ("write", grad_req)
        wanted = {*self.param_names} - {*self.fixed_param_names} | {*(data_names if self.inputs_need_grad else ())}
        return {name: special.get(name, usual if name in wanted else "null") for name in self.arg_names}

    def decide_slices(self, data_shapes: Sequence[DataDesc]) -> list[int]:
        """Set ``batch_size`` and ``slices`` by the first input that has a batch axis, and return every input's axis."""
        axes = [DataDesc.get_batch_axis(desc.layout) for desc in data_shapes]
        sizes = {desc.name: desc.shape[axis] for desc, axis in zip(data_shapes, axes) if axis >= 0}
        if len(self.contexts) > 1 and len(set(sizes.values())) != 1:
            raise MXValueError(f"to be dealt out to several contexts, the inputs need one batch size, not {sizes}")
        self.batch_size = next(iter(sizes.values()), 1)
        self.slices = _split_input_slice(self.batch_size, self.workload)
        return axes

    def bind_exec(
        self,
        data_shapes: Descs,
        label_shapes: Descs | None,
        shared_group: DataParallelExecutorGroup | None = None,
        reshape: bool = False,
    ) -> None:
        """Make the executors or, with ``reshape``, fit those that there are to other shapes."""
        data, labels = as_descs(data_shapes), as_descs(label_shapes)
        axes = self.decide_slices(data + labels)
        types = {desc.name: desc.dtype for desc in data + labels if desc.name in self.arg_names}
        execs = []
        for position, part in enumerate(self.slices):
            length = part.stop - part.start
            shapes = {
                desc.name: tuple(length if n == axis and self.slices[1:] else size for n, size in enumerate(desc.shape))
                for desc, axis in zip(data + labels, axes)
                if desc.name in types
            }
            donor = shared_group.execs[position] if shared_group else None
            execs.append(self._reshaped(position, shapes) if reshape else self._bound(position, shapes, types, donor))
        for monitor in self._monitors:
            monitor.exes = [each for each in getattr(monitor, "exes", ()) if each not in self.execs]
            for executor in execs:
                monitor.install(executor)
        self.execs, self.data_shapes, self.label_shapes = execs, data, labels or None
        self.data_names, self.label_names = [desc.name for desc in data], [desc.name for desc in labels]
        self.data_layouts, self.label_layouts = axes[: len(data)], axes[len(data) :]
        self._collect_arrays()

    def _bound(
        self, position: int, shapes: dict[str, Any], types: Mapping[str, DTypeLike], donor: Executor | None
    ) -> Executor:
        known = {**donor.arg_dict, **donor.aux_dict} if donor else None
        if known and (missing := [name for name in self.param_names + self.aux_names if name not in known]):
            raise MXValueError(f"the shared module, or default bucket, has no parameter {', '.join(missing[:10])}")
        return self.symbol.simple_bind(
            self.contexts[position],
            self.grad_req,
            types,
            group2ctx=self.group2ctxs[position],
            shared_arg_names=self.param_names,
            shared_exec=donor,
            shared_buffer=self.shared_data_arrays[position],
            **shapes,
        )

    def _reshaped(self, position: int, shapes: dict[str, Any]) -> Executor:
        old = self.execs[position]
        new = old.reshape(partial_shaping=True, allow_up_sizing=True, **shapes)
        before, after = old.arg_dict | old.aux_dict, new.arg_dict | new.aux_dict
        for name in self.param_names + self.aux_names:
            if after[name] is not before[name]:
                raise MXValueError(
                    f"inputs of {shapes} need {name} to be {after[name].shape}, not {before[name].shape}"
                )
        return new

    def _across(self, table: str, names: Sequence[str]) -> list[list[NDArray]]:
        return [[getattr(executor, table)[name] for executor in self.execs] for name in names]

    def _collect_arrays(self) -> None:
        self.data_arrays, self.label_arrays = (
            [
                [(part, e.arg_dict[name]) for part, e in zip(self.slices, self.execs) if name in e.arg_dict]
                for name in names
            ]
            for names in (self.data_names, self.label_names)
        )
        self.param_arrays = self._across("arg_dict", self.param_names)
        self.state_arrays = self._across("arg_dict", self.state_names)
        self.aux_arrays = self._across("aux_dict", self.aux_names)
        self.grad_arrays = self._across("grad_dict", self.param_names)
        self.input_grad_arrays = self._across("grad_dict", self.data_names if self.inputs_need_grad else ())

    def reshape(self, data_shapes: Descs, label_shapes: Descs | None) -> None:
        """Take inputs of other shapes, with the same parameters."""
        if (as_descs(data_shapes), as_descs(label_shapes)) != (self.data_shapes, self.label_shapes or []):
            self.bind_exec(data_shapes, label_shapes, reshape=True)

    def set_params(
        self, arg_params: Mapping[str, NDArray], aux_params: Mapping[str, NDArray] | None, allow_extra: bool = False
    ) -> None:
        """Copy values to every context."""
        for executor in self.execs:
            executor.copy_params_from(arg_params, aux_params, allow_extra)

    def get_params(self, arg_params: dict[str, NDArray], aux_params: dict[str, NDArray]) -> None:
        """Copy each parameter's mean over the contexts into the arrays of these dicts."""
        tables = (arg_params, self.param_names, self.param_arrays), (aux_params, self.aux_names, self.aux_arrays)
        with unobserved():
            for values, names, arrays in tables:
                for name, (first, *others) in zip(names, arrays):
                    # From differences, so that equal copies give exactly their value.
                    gaps = [other.as_in_context(first.context) - first for other in others]
                    copy_into(values[name], first + sum(gaps[1:], gaps[0]) / len(self.execs) if gaps else first)

    def forward(self, data_batch: Batch | Sequence[Batch], is_train: bool | None = None) -> None:
        """Deal out a batch, and run every executor."""
        _load_general(batch_field(data_batch, "data"), self.data_arrays, self.data_layouts)
        _load_general(batch_field(data_batch, "label"), self.label_arrays, self.label_layouts)
        for executor in self.execs:
            executor.forward(self.for_training if is_train is None else is_train)

    def backward(self, out_grads: NDArray | Sequence[NDArray] | None = None) -> None:
        """Run every executor backwards, on its share of the outputs' gradients."""
        if not self.for_training:
            raise ArgumentError("backward needs a module that is bound with for_training=True")
        grads = [] if out_grads is None else _as_list(out_grads)
        for executor, part, ctx in zip(self.execs, self.slices, self.contexts):
            axes = self.output_layouts if self.slices[1:] else [-1] * len(grads)
            executor.backward([part_of(grad, part, axis).as_in_context(ctx) for grad, axis in zip(grads, axes)])

    def get_output_shapes(self) -> list[tuple[str, tuple[int, ...]]]:
        """Return the name and shape of each merged output."""
        return [(name, output.shape) for name, output in zip(self.output_names, self.get_outputs())]

    def get_outputs(self, merge_multi_context: bool = True, begin: int = 0, end: int | None = None) -> list[Any]:
        """Return the outputs, joined along their batch axes or as lists by context."""
        outputs = [list(parts) for parts in zip(*[executor.outputs[begin:end] for executor in self.execs])]
        return _merge_multi_context(outputs, self.output_layouts[begin:end]) if merge_multi_context else outputs

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the data's gradients, joined or as lists by context."""
        if not self.inputs_need_grad:
            raise ArgumentError("get_input_grads needs a module that is bound with inputs_need_grad=True")
        grads = self.input_grad_arrays
        return _merge_multi_context(grads, self.data_layouts) if merge_multi_context else grads

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the states, joined along their first axis or as lists by context."""
        states = self.state_arrays
        return _merge_multi_context(states, [0] * len(states)) if merge_multi_context else states

    def set_states(self, states: States | None = None, value: float | None = None) -> None:
        """Copy in states in either form of ``get_states``, or fill them all with ``value``."""
        if (states is None) == (value is None):
            raise MXValueError("set_states takes either states or value")
        if states is not None:
            _load_general(states, [list(zip(self.slices, arrays)) for arrays in self.state_arrays])
            return
        with unobserved():
            for arrays in self.state_arrays:
                for array in arrays:
                    array[:] = value

    def update_metric(self, eval_metric: EvalMetric, labels: Any, pre_sliced: bool = False) -> None:
        """Give a metric each context's outputs, and labels in their order. ``pre_sliced`` has a list for each."""
        for position, (executor, part) in enumerate(zip(self.execs, self.slices)):
            own = (labels[position] if pre_sliced else labels) or []
            if self.slices[1:] and not pre_sliced:
                own = [part_of(label, part, axis) for label, axis in zip(own, self.label_layouts or [0] * len(own))]
            names = self.label_names or [f"label{n}" for n in range(len(own))]
            named = dict(zip(names, own))
            paired = {name: named[name] for name in self.scoring_order(list(named))}
            eval_metric.update_dict(paired, dict(zip(self.output_names, executor.outputs)))

    def scoring_order(self, labels: Sequence[str]) -> list[str]:
        """Sort the names of labels as the outputs that they belong to."""
        if (key := tuple(labels)) not in self._scoring_orders:
            self._scoring_orders[key] = in_order_of_heads(self.symbol, key)
        return self._scoring_orders[key]

    def install_monitor(self, mon: Monitor) -> None:
        """Have a monitor watch the executors, and those that replace them."""
        if mon not in self._monitors:
            self._monitors.append(mon)
            for executor in self.execs:
                mon.install(executor)


__all__ = ["DataParallelExecutorGroup", "_load_data", "_load_label"]
