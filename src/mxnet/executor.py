"""A symbol bound to arrays."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from mixtape.compile.passes.pack_int8 import INT8_LAYERS
from mixtape.compile.program import Program
from mixtape.core import dispatch, storage, tape
from mixtape.core.array import wrap
from mixtape.core.attributes import Shape
from mixtape.core.context import Context
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError, warn_of_stray, warn_once
from mixtape.core.mode import scope
from mixtape.core.rules import is_known
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.graph.monitored import GradientTaps, monitored
from mixtape.graph.stypes import value_stypes
from mixtape.graph.trace import replay
from mixtape.ops.activation import dropout, leaky_relu
from mixtape.ops.conv import convolution
from mixtape.ops.norm import batch_norm
from mixtape.ops.rnn import rnn
from mxnet._dialect import dialect
from mxnet._types import ArrayLike
from mxnet.ndarray.ndarray import NDArray

GradReq = str | Sequence[str] | Mapping[str, str]
Arrays = Sequence[NDArray | None] | Mapping[str, NDArray | None]


def _in_order(what: str, given: Arrays, names: Sequence[str], optional: bool = False) -> list[Any]:
    if isinstance(given, Mapping):
        if not optional and (missing := [name for name in names if name not in given]):
            raise ValueError(f"{what} has no array for {', '.join(missing)}")
        given = [given.get(name) for name in names]
    if len(given) != len(names):
        raise ValueError(f"{what} has {len(given)} arrays, but the graph needs {len(names)}: {', '.join(names[:30])}")
    if not all(isinstance(array, NDArray) or (optional and array is None) for array in given):
        raise TypeError(f"{what} must hold NDArrays")
    return list(given)


def requests(grad_req: GradReq | None, names: Sequence[str]) -> list[str]:
    """List what a backward pass does with each argument's gradient."""
    grad_req = "null" if grad_req is None else grad_req
    if isinstance(grad_req, Mapping):
        grad_req = [grad_req.get(name, "null") for name in names]
    reqs = [grad_req] * len(names) if isinstance(grad_req, str) else list(grad_req)
    if len(reqs) != len(names) or not set(reqs) <= set(tape.GRAD_REQS):
        raise MXValueError(f"grad_req must be one of {tape.GRAD_REQS}, or a list or dict of them for the arguments")
    return reqs


def _weights(graph: Graph) -> set[Node]:
    """Guess the inputs that seldom change. A wrong guess costs time, never correctness."""
    layers = [node for node in graph.nodes if node.kind in (convolution, batch_norm, *INT8_LAYERS)]
    return {source for node in layers for source, _ in node.inputs[1:] if source.op is None}


def _draws_in_predict_mode(graph: Graph) -> bool:
    def draws(node: Node) -> bool:
        only_in_training = node.op in (leaky_relu, rnn) or (node.op is dropout and node.settings.mode == "training")
        return (node.has("random") and not only_in_training) or any(map(_draws_in_predict_mode, node.subgraphs))

    return any(map(draws, graph.nodes))


class Executor:
    """Runs a graph forwards and backwards on its ``arg_arrays``, ``grad_arrays`` and ``aux_arrays``.

    The constructor takes the symbol, and then what ``Symbol.bind`` takes.
    """

    def __init__(
        self,
        sym: Any,
        device: Context,
        args: Arrays,
        args_grad: Arrays | None,
        grad_req: GradReq | None,
        aux_states: Arrays | None,
        static_alloc: bool = False,
    ) -> None:
        names = sym.list_arguments()
        self._symbol, self._ctx, self._reqs = sym, device, requests(grad_req, names)
        self.arg_arrays = _in_order("args", args, names)
        self.grad_arrays = _in_order("args_grad", {} if args_grad is None else args_grad, names, optional=True)
        self.aux_arrays = _in_order("aux_states", aux_states or [], sym.list_auxiliary_states())
        self.arg_dict, self.grad_dict = dict(zip(names, self.arg_arrays)), dict(zip(names, self.grad_arrays))
        self.aux_dict = dict(zip(sym.list_auxiliary_states(), self.aux_arrays))
        self._wants_gradients = any(x is not None and req != "null" for x, req in zip(self.grad_arrays, self._reqs))
        for name, array, grad in zip(names, self.arg_arrays, self.grad_arrays):
            if grad is not None and grad.shape != array.shape:
                raise MXNetError(f"{name} has shape {array.shape}, but the array for its gradient has {grad.shape}")
        self._graph: Graph = sym._graph
        self._program = Program(self._graph, _weights(self._graph))
        self._monitored: list[tuple[str, str, Entry]] = []
        self._callback: Callable[[bytes, NDArray], None] | None = None
        self._taps: GradientTaps | None = None
        self._outputs: list[NDArray] | None = None
        self._output_contexts = [device] * len(self._graph.outputs)
        self._heads: list[NDArray] | None = None
        self._was_training = False
        # After a pass in predict mode, ``backward`` repeats it to record it, unless it might not do the same again.
        self._always_records = self._graph.calls_python or _draws_in_predict_mode(self._graph)
        self._instances: dict[Hashable, object] = {}

        inputs = {Entry(node): x._tensor for node, x in zip(self._graph.inputs, self._inputs(self.arg_arrays))}
        self._types = {entry: tensor.dtype for entry, tensor in inputs.items()}
        self._shapes = infer.infer_shapes(self._graph, {e: tuple(x.shape) for e, x in inputs.items()}, self._types)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("_program", "_taps", "_instances")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Bind anew, as only the symbol's form of the graph holds from one release to the next."""
        bound = "_symbol", "_ctx", "arg_arrays", "grad_arrays", "_reqs", "aux_arrays"
        Executor.__init__(self, *[state[name] for name in bound])
        self._outputs, self._output_contexts = state["_outputs"], state.get("_output_contexts", self._output_contexts)
        if state["_callback"]:
            self.set_monitor_callback(state["_callback"], state.get("_monitors_all", False))

    def _inputs(self, args: Sequence[NDArray]) -> list[NDArray]:
        arguments, states = iter(args), iter(self.aux_arrays)
        return [next(states if node in self._graph.aux else arguments) for node in self._graph.inputs]

    def _stypes(self) -> dict[Entry, str]:
        given = {node: array.stype for node, array in zip(self._graph.inputs, self._inputs(self.arg_arrays))}
        return value_stypes(self._graph, given, self._shapes)

    def _gradient_buffers(self) -> dict[Entry, NDArray]:
        arguments = [Entry(node) for node in self._graph.inputs if node not in self._graph.aux]
        return {
            x: grad
            for x, grad, req in zip(arguments, self.grad_arrays, self._reqs)
            if grad is not None and req != "null"
        }

    @property
    def _gives_numpy(self) -> bool:
        return self._symbol._is_numpy and dialect.revised_executor

    @property
    def outputs(self) -> list[NDArray]:
        """The results of the last forward pass, in arrays that every pass updates; in the 2.0 dialect, in new ones."""
        if self._outputs is None:
            types = infer.infer_types(self._graph, self._types, torch.float32)
            shapes = [self._shapes.get(entry) for entry in self._graph.outputs]
            stypes, numpy = self._stypes(), self._gives_numpy
            self._outputs = [
                new_zeros(stypes[entry], shape, types[entry], ctx, numpy)
                if is_known(shape)
                else new_zeros("default", (0,), types[entry], ctx, numpy)
                for entry, shape, ctx in zip(self._graph.outputs, shapes, self._output_contexts)
            ]
        return self._outputs

    @property
    def output_dict(self) -> dict[str, NDArray]:
        """The outputs by name."""
        return dict(zip(self._symbol.list_outputs(), self.outputs))

    def _run(self, training: bool, recording: bool) -> list[NDArray]:
        args = self.arg_arrays
        if recording:
            # Variables of our own, since the user's arrays may be another tape's.
            # Arguments that are bound to the same arrays are one variable, whose gradient is their sum.
            keys = [(id(array), id(grad), req) for array, grad, req in zip(args, self.grad_arrays, self._reqs)]
            own = {key: wrap(array._tensor, array._ctx, False) for key, array in zip(keys, args)}
            args = [own[key] for key in keys]
            for array, grad, req in zip(args, self.grad_arrays, self._reqs):
                if grad is not None and req != "null":
                    tape.mark_variable(array, grad, req, dialect.attach_grad_cuts_graph)
        kinds = [self._gives_numpy] * len(self._program.graph.outputs)
        run = partial(replay, self._taps.graph) if recording and self._taps else self._program
        with scope(recording=recording, training=training, instances=self._instances):
            results: list[Any] = run(self._inputs(args), self._ctx, kinds)
        self._heads = results[: len(self._graph.outputs)] if recording else None
        return results

    def forward(self, is_train: bool = False, **kwargs: ArrayLike) -> list[NDArray]:
        """Copy any arguments given by name into place, run the graph, and return ``outputs``."""
        for name, value in kwargs.items():
            if name not in self.arg_dict and dialect.revised_executor:
                warn_of_stray("the executor", name, self.arg_dict)
                continue
            if name not in self.arg_dict:
                raise TypeError(f"the executor has no argument {name!r}")
            if not isinstance(value, NDArray | np.ndarray):
                raise ValueError(f"{name} must be an NDArray or a NumPy array, not {type(value).__name__}")
            if value.shape != self.arg_dict[name].shape:
                raise ValueError(f"{name} is bound with shape {self.arg_dict[name].shape}, not {value.shape}")
            with scope(recording=False):
                self.arg_dict[name][:] = value
        self._heads, self._was_training = None, bool(is_train)
        results = self._run(bool(is_train), self._wants_gradients and bool(is_train or self._always_records))
        count = len(self._graph.outputs)
        # Copies if backward still needs them, as users write to outputs.
        values = [x._tensor.clone() if self._heads else x._tensor for x in results[:count]]
        outputs = [] if dialect.revised_executor else self._outputs or []
        for position, (result, value) in enumerate(zip(results, values)):
            if position < len(outputs) and type(outputs[position]) is type(result):
                tape.rebind(outputs[position], value)
            else:
                outputs[position : position + 1] = [result._wrap(value, self._output_contexts[position])]
        self._outputs = outputs
        if self._callback is not None:
            for (name, _, _), value in zip(self._monitored, results[count:]):
                self._callback(name.encode(), value.detach())
        return outputs

    def backward(
        self, out_grads: NDArray | Iterable[NDArray] | Mapping[str, NDArray] | None = None, is_train: bool = True
    ) -> None:
        """Deliver the gradients to ``grad_arrays``. Without ``out_grads``, each output's gradient is ones."""
        if isinstance(out_grads, Mapping):
            out_grads = [out_grads[name] for name in self._symbol.list_outputs()]
        given = [out_grads] if isinstance(out_grads, NDArray) else list(out_grads or ())
        if not all(isinstance(grad, NDArray) for grad in given):
            raise MXTypeError("backward takes NDArrays, one for each output")
        if len(given) > (count := len(self._graph.outputs)):
            warn_once(f"backward got {len(given)} gradients for {count} outputs, and ignores the rest")
            del given[count:]
        if not self._wants_gradients:
            return
        if self._heads is None:
            self._run(self._was_training, True)
        heads = self._heads or []
        with scope(recording=False, training=bool(is_train)):
            tape.backward(heads, given + [None] * (len(heads) - len(given)), retain_graph=True)
        if self._callback is not None and self._taps is not None:
            buffers, uses = self._gradient_buffers(), self._graph.uses
            delivered = {entry: grad._tensor for entry, grad in buffers.items() if uses[entry] == 1}
            for name, gradient in self._taps.take(self._monitors_all, delivered):
                self._callback(name.encode(), wrap(gradient, self._ctx, self._gives_numpy))

    def set_monitor_callback(self, callback: Callable[[bytes, NDArray], None], monitor_all: bool = False) -> None:
        """Have ``callback(name, array)`` see each operator's outputs, and with ``monitor_all`` its inputs too.

        In ``backward`` it sees the gradient for each input of an operator, as ``NAME_backward_output``, which is
        numbered if there are several inputs.
        """
        self._callback, self._monitors_all = callback, monitor_all
        self._monitored = list(monitored(self._graph, monitor_all, variables=True))
        self._program = Program(Graph([*self._graph.outputs, *[entry for _, _, entry in self._monitored]]))
        types, buffers = infer.infer_types(self._graph, self._types, torch.float32), self._gradient_buffers()
        shared = {entry for entry, grad in buffers.items() if self._graph.uses[entry] > 1 and grad.stype == "default"}
        tapped = {
            entry
            for entry, stype in self._stypes().items()
            if stype == "default" and types[entry].is_floating_point and (entry.node.op or entry in shared)
        }
        self._taps = GradientTaps(self._program.graph, len(self._graph.outputs), tapped)

    def copy_params_from(
        self,
        arg_params: Mapping[str, NDArray],
        aux_params: Mapping[str, NDArray] | None = None,
        allow_extra_params: bool = False,
    ) -> None:
        """Copy values, by name, into the arguments and auxiliary states."""
        pairs = (arg_params, self.arg_dict), (aux_params or {}, self.aux_dict)
        extra = [name for values, arrays in pairs for name in values if name not in arrays]
        if extra and not allow_extra_params:
            raise ValueError(f"the executor has no argument or auxiliary state named {', '.join(extra)}")
        with scope(recording=False):
            for values, arrays in pairs:
                for name in values.keys() & arrays.keys():
                    try:
                        dispatch.overwrite(arrays[name], values[name])
                    except ValueError as error:
                        raise type(error)(f"{name}: {error}") from None

    def reshape(self, partial_shaping: bool = False, allow_up_sizing: bool = False, **kwargs: Shape) -> Executor:
        """Return an executor for other input shapes, which shares this one's memory wherever that is large enough."""
        kwargs = {name: kwargs[name] for name in self._symbol.list_inputs() if name in kwargs}
        arg_shapes, _, aux_shapes = self._symbol.infer_shape(**kwargs)
        if arg_shapes is None:
            raise ValueError("the given shapes do not settle all the others")

        def resized(name: str, array: NDArray | None, shape: Shape) -> NDArray | None:
            if array is None or array.shape == shape:
                return array
            if not partial_shaping and name not in kwargs:
                raise MXNetError(f"the shape of {name} would change too; allow that with partial_shaping=True")
            if math.prod(shape) <= array.size and array.stype == "default":
                return array._wrap(array._tensor.reshape(-1)[: math.prod(shape)].view(shape), array._ctx)
            if not allow_up_sizing:
                raise MXNetError(f"{name} would need more memory; allow that with allow_up_sizing=True")
            return new_zeros(array.stype, shape, array._tensor.dtype, array._ctx, array._is_numpy)

        names = self._symbol.list_arguments()
        args, grads = (list(map(resized, names, arrays, arg_shapes)) for arrays in (self.arg_arrays, self.grad_arrays))
        aux = list(map(resized, self._symbol.list_auxiliary_states(), self.aux_arrays, aux_shapes))
        executor = Executor(self._symbol, self._ctx, args, grads, self._reqs, aux)
        executor._output_contexts = self._output_contexts
        if self._callback is None:
            executor._program = self._program
        return executor

    def get_optimized_symbol(self) -> Any:
        """Return the bound symbol. The tuned form of a graph has no symbol; ``debug_str`` shows it."""
        return self._symbol

    def debug_str(self) -> str:
        """Return the generated source that a forward pass in predict mode runs, and MXNet's two lines on memory.

        The megabytes are those of all operators' results together, which is the most that a forward pass holds.
        """
        tensors = [array._tensor for array in self._inputs(self.arg_arrays)]
        with scope(recording=False, training=False):
            source = self._program.source(tensors, self._ctx.torch_device)
        return f"{source}Total {self._result_bytes() >> 20} MB allocated\nTotal 0 TempSpace resource requested\n"

    def _result_bytes(self) -> int:
        types = infer.infer_types(self._graph, self._types, torch.float32)
        computed = [node for node in self._graph.nodes if node.op and not node.op.has("view", node.attrs)]
        shapes = {entry: self._shapes.get(entry) for node in computed for entry in node.outputs}
        return sum(math.prod(shape) * types[entry].itemsize for entry, shape in shapes.items() if is_known(shape))


def new_zeros(stype: str, shape: Shape, dtype: torch.dtype, ctx: Context, numpy: bool) -> NDArray:
    """Make one of an executor's buffers."""
    return wrap(storage.zeros(stype, shape, dtype, ctx.torch_device), ctx, numpy)
