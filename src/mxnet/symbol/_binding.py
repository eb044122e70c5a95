"""Making a symbol's executor, over given arrays or over new ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from mixtape.core import storage
from mixtape.core.attributes import Shape
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXNetError
from mixtape.core.rules import is_known
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.graph.stypes import gradient_stypes, value_stypes
from mxnet._calls.placement import chosen_context
from mxnet.executor import Arrays, Executor, GradReq, new_zeros, requests
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol import _inference as inference


def _places(graph: Graph, ctx: Context, group2ctx: Mapping[str, Context] | None) -> dict[Node, Context]:
    """Find the contexts that groups give to nodes. One without a group follows its inputs, or else its users."""
    if not group2ctx:
        return {}
    if any(place.torch_device != ctx.torch_device for place in group2ctx.values()):
        raise NotImplementedError("group2ctx cannot spread one graph over several devices")
    places: dict[Node, Context] = {}
    for node in graph.nodes:
        inherited = next((places[source] for source, _ in node.inputs if source in places), None)
        if place := group2ctx.get(node.notes.get("__ctx_group__", ""), inherited):
            places[node] = place
    for node in reversed(graph.nodes):
        for source, _ in node.inputs if node in places else ():
            places.setdefault(source, places[node])
    return places


def _placed(executor: Executor, places: Mapping[Node, Context]) -> Executor:
    executor._output_contexts = [places.get(node, executor._ctx) for node, _ in executor._graph.outputs]
    return executor


def _declared_stype(node: Node) -> str:
    return storage.STYPES[max(int(node.notes.get("__storage_type__", 0)), 0)]


class Binding:
    """The methods of ``Symbol`` that make an executor."""

    def bind(
        self: Any,
        ctx: Context | None,
        args: Arrays,
        args_grad: Arrays | None = None,
        grad_req: GradReq = "write",
        aux_states: Arrays | None = None,
        group2ctx: Mapping[str, Context] | None = None,
        shared_exec: Executor | None = None,
        static_alloc: bool = False,
    ) -> Executor:
        """Make an executor over the given arrays, each set as a list in order or a dict by name.

        ``shared_exec`` and ``static_alloc`` are hints about scratch memory, of which an executor here keeps none.
        """
        ctx = chosen_context(ctx)
        places = _places(self._graph, ctx, group2ctx)
        return _placed(Executor(self, ctx, args, args_grad, grad_req, aux_states), places)

    def simple_bind(
        self: Any,
        ctx: Context | None,
        grad_req: GradReq = "write",
        type_dict: Mapping[str, DTypeLike] | None = None,
        stype_dict: Mapping[str, str] | None = None,
        group2ctx: Mapping[str, Context] | None = None,
        shared_arg_names: Sequence[str] | None = None,
        shared_exec: Executor | None = None,
        shared_buffer: dict[str, NDArray] | None = None,
        **kwargs: Shape,
    ) -> Executor:
        """Make an executor with new arrays of zeros, whose shapes follow from those given by name.

        It takes ``shared_arg_names`` and the auxiliary states from ``shared_exec``, and other arrays from
        ``shared_buffer`` where they fit.

        Example:
            >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4, name="fc")
            >>> executor = net.simple_bind(mx.cpu(), data=(2, 3))
            >>> executor.arg_dict["fc_weight"].shape, executor.forward()[0].shape
            ((4, 3), (2, 4))
        """
        graph, ctx = self._graph, chosen_context(ctx)
        places = _places(graph, ctx, group2ctx)
        types = infer.infer_types(graph, inference.given_types(graph, (), type_dict or {}), torch.float32)
        known = infer.infer_shapes(graph, inference.given_shapes(graph, (), kwargs), types)
        if unknown := [node.name for node in graph.inputs if not is_known(known.get(Entry(node)))]:
            raise MXNetError(f"simple_bind: the shapes of {', '.join(unknown[:10])} do not follow from {kwargs}")
        stypes = {node: (stype_dict or {}).get(node.name) or _declared_stype(node) for node in graph.inputs}
        grad_stypes = gradient_stypes(graph, value_stypes(graph, stypes, known))
        buffer = {} if shared_buffer is None else shared_buffer

        def allocate(node: Node, key: str, stype: str, shared: NDArray | None) -> NDArray:
            shape, dtype = known[Entry(node)], types[Entry(node)]
            if shared is not None:
                if shared.shape != shape:
                    raise MXNetError(
                        f"{node.name} has shape {shape}, but {shared.shape} in the executor that it shares"
                    )
                return shared
            # A first executor's weights and states are its own, and reach later ones through ``shared_exec``.
            is_own = shared_exec is None and (node in graph.aux or node.name in (shared_arg_names or ()))
            pool = {} if is_own else buffer
            old = pool.get(key)
            if old is None or (old.shape, old._tensor.dtype, old.stype) != (shape, dtype, stype):
                pool[key] = new_zeros(stype, shape, dtype, places.get(node, ctx), False)
            return pool[key]

        arguments = [node for node in graph.inputs if node not in graph.aux]
        reqs = requests(grad_req, [node.name for node in arguments])
        args: list[NDArray] = []
        grads: list[NDArray | None] = []
        for node, req in zip(arguments, reqs):
            donor = shared_exec if node.name in (shared_arg_names or ()) else None
            args.append(allocate(node, node.name, stypes[node], donor.arg_dict[node.name] if donor else None))
            stype = grad_stypes[Entry(node)]
            shared_grad = donor.grad_dict[node.name] if donor else None
            grads.append(None if req == "null" else allocate(node, f"grad of {node.name}", stype, shared_grad))
        states = shared_exec.aux_dict if shared_exec else {}
        aux = [allocate(n, n.name, stypes[n], states.get(n.name)) for n in graph.inputs if n in graph.aux]
        return _placed(Executor(self, ctx, args, grads, reqs, aux), places)

    _bind, _simple_bind = bind, simple_bind
