"""``SymbolBlock``: a graph as a block."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import torch

from mixtape.core import dtypes
from mixtape.core.array import wrap
from mixtape.core.context import CPU
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError, MXNetError
from mixtape.core.mode import mode
from mixtape.core.rules import is_known
from mixtape.formats.files import PathLike
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node
from mxnet._calls import trees
from mxnet._calls.compose import single_entry, symbol
from mxnet._dialect import dialect
from mxnet._types import Operand
from mxnet.base import _as_list
from mxnet.gluon.block import capture
from mxnet.gluon.block.hybrid import HybridBlock
from mxnet.gluon.parameter import Parameter, ParameterDict, Shared, saving
from mxnet.gluon.parameter.single import Contexts, ParameterError
from mxnet.symbol.symbol import load, var


def _flatten(args: object, inout_str: str = "input") -> tuple[list[Any], Any]:
    """List nested arrays or symbols, None included, with MXNet's description of their nesting."""
    leaves, structure = trees.flatten(args)
    if any(value is not None for value in trees.constants(structure)):
        raise ValueError(f"the {inout_str} of a hybridized block must be nested lists of arrays, symbols or None")
    return trees.filled(structure, leaves), trees.outline(structure)


def _regroup(args: Sequence[object], fmt: Any) -> Any:
    """Undo ``_flatten``."""
    structure = trees.from_outline(fmt)
    return trees.rebuild(structure, [value for value, slot in zip(args, structure.slots) if slot is None])


class SymbolBlock(HybridBlock):
    """Runs the graph from ``inputs`` to ``outputs``. Its other variables are parameters, from ``params`` if there.

    A new parameter takes its variable's ``lr_mult``, ``wd_mult`` and ``init``.

    Args:
        outputs, inputs: A symbol, or a list of them. The inputs are variables.

    Example:
        >>> data = mx.sym.var("data")
        >>> net = mx.gluon.SymbolBlock(mx.sym.FullyConnected(data, num_hidden=2, name="fc"), data)
        >>> net.initialize()
        >>> net(mx.nd.ones((5, 3))).shape, sorted(net.collect_params())
        ((5, 2), ['fc_bias', 'fc_weight'])
    """

    _runs_eagerly = False
    # Plain attributes here, which callers may set to have other nestings than a file can hold.
    _in_format: Any = None
    _out_format: Any = None

    def __init__(
        self, outputs: Operand | Sequence[object], inputs: Operand | Sequence[object], params: Shared = None
    ) -> None:
        super().__init__(prefix="")
        self._prefix, self._params = "", ParameterDict("", params)
        variables, self._in_format = _flatten(list(_as_list(inputs)))
        single = isinstance(outputs, list | tuple) and len(outputs) == 1
        heads, self._out_format = _flatten(outputs[0] if single else outputs, "output")
        if any(single_entry(variable, "SymbolBlock").node.op for variable in variables):
            raise ArgumentError("the inputs of a SymbolBlock must be variables, not the outputs of operators")
        self._input_names = [variable.name for variable in variables]
        self._outputs = symbol([single_entry(head, "SymbolBlock") for head in heads])
        graph: Graph = self._outputs._graph
        types = _parameter_types(graph, {v.name: infer.declared_type(v._entries[0].node) for v in variables})
        for node in sorted(graph.inputs, key=graph.aux.__contains__):
            if node.name in self._input_names or self._params._existing(node.name):
                continue
            if node.notes.get("__storage_type__", "0") not in ("0", "-1"):
                raise ParameterError(f"a SymbolBlock cannot hold the sparse parameter {node.name!r}")
            grad_req = "null" if node in graph.aux else "write"
            dtype = dtypes.scalar_type(types.get(Entry(node), torch.float32))
            options = {"dtype": dtype, "allow_deferred_init": True, **_training_options(node)}
            parameter = self._params._add(Parameter(node.name, grad_req, **options))
            parameter._name_is_unique = True
        # MXNet 1.9 drops the letters that all the names start with, and its files have them so.
        common = "" if dialect.structural_names else os.path.commonprefix(list(self._params))  # noqa: RUF071
        self._reg_params = {name.removeprefix(common): parameter for name, parameter in self._params.items()}

    @staticmethod
    def imports(
        symbol_file: PathLike,
        input_names: str | Sequence[str],
        param_file: PathLike | None = None,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        *,
        device: Contexts = None,
    ) -> SymbolBlock:
        """Load what ``export`` or a checkpoint saved. The parameters take the types that they were saved with.

        Example:
            >>> net = mx.gluon.nn.Dense(2)
            >>> net.initialize()
            >>> net.optimize_for(mx.nd.ones((1, 3)))
            >>> symbol_file, param_file = net.export("net")
            >>> mx.gluon.SymbolBlock.imports(symbol_file, "data", param_file)(mx.nd.ones((5, 3))).shape
            (5, 2)
        """
        block = SymbolBlock(load(symbol_file), [var(name) for name in _as_list(input_names)])
        if param_file is not None:
            options = ctx or device, allow_missing, ignore_extra, True, "saved"
            saving.assign(block.params._params, saving.without_roles(saving.load(param_file)), param_file, *options)
        return block

    def __repr__(self) -> str:
        return f"{type(self).__name__}(\n  {self._outputs!r} : {len(self._input_names)} -> {len(self._outputs)}\n)"

    def _adopt_declared_shapes(self) -> None:
        """Give a parameter that still has no shape the one that its variable declares, which no operator may imply."""
        for node in self._outputs._graph.inputs:
            waits = node.name in self._params and self._params[node.name].shape is None
            if waits and is_known(shape := infer.declared_shape(node)):
                self._params[node.name].shape = shape

    def _hybrid_body(self, *args: object, **kwargs: object) -> object:
        given = trees.flatten(args)[0]
        if kwargs or len(given) != len(self._input_names):
            raise ValueError(f"the SymbolBlock takes {len(self._input_names)} inputs by position: {self._input_names}")
        self._adopt_declared_shapes()
        entries = {name: parameter.var()._entries[0] for name, parameter in self._params.items()}
        entries |= {name: single_entry(value, "SymbolBlock") for name, value in zip(self._input_names, given)}
        # Fresh nodes, so that a loop body that calls this block sees them as its own.
        graph = self._outputs._graph.rewrite(
            lambda node, inputs: node.with_inputs(inputs).outputs if node.op else [entries[node.name]]
        )
        outputs = [symbol([entry], given[0]._is_numpy) for entry in graph.outputs]
        return trees.rebuild(trees.from_outline(self._out_format), outputs)

    def _latest_graph(self) -> capture.Captured:
        if self._graph_cache.latest is not None:
            return self._graph_cache.latest
        # The graph is there before any call, and symbols need no values.
        stand_ins = tuple(wrap(torch.empty(0), CPU, mode.np_array) for _ in self._input_names)
        call = capture.Call(*trees.flatten_call(stand_ins, {}), CPU)
        return capture.from_symbols(self._hybrid_body, call, self.collect_params)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert every parameter to another element type, except those that a float16 graph keeps in float32."""
        self._clear_cached_op()
        graph = self._outputs._graph
        statistics = {
            source.name
            for node in graph.nodes
            if node.op and node.op.name.endswith("BatchNorm") and dtypes.to_torch(dtype) is torch.float16
            for source, _ in node.inputs[1:]
        }
        for name, parameter in self._params.items():
            parameter.cast("float32" if name in statistics else dtype)


def _training_options(node: Node) -> dict[str, Any]:
    init = node.notes.get("__init__", "")
    # GluonCV notes an initializer's repr, and a Constant a name of its own, which MXNet's SymbolBlock never reads.
    options: dict[str, Any] = {"init": init if init and not init.startswith(("<", "Constant_")) else None}
    for name in ("lr_mult", "wd_mult"):
        text = node.notes.get(f"__{name}__", node.notes.get(name, "1"))
        try:
            options[name] = float(text)
        except ValueError:
            raise ParameterError(f"variable {node.name}: cannot read {name} = {text!r:.200}") from None
    return options


def _parameter_types(graph: Graph, inputs: dict[str, torch.dtype | None]) -> dict[Entry, torch.dtype]:
    given = {Entry(node): dtype for node in graph.inputs if (dtype := inputs.get(node.name))}
    with suppress(MXNetError):
        return infer.infer_types(graph, given)
    return {}
