"""A ``SymbolBlock`` as a PyTorch module, with a layer for each of its operators."""

from collections import Counter
from collections.abc import Iterable, Sequence

from torch import Tensor

from mixtape.export.pytorch import Network, live
from mixtape.export.pytorch.members import MODULE_ATTRIBUTES
from mixtape.export.pytorch.text.names import Names
from mixtape.export.pytorch.ties import TiedModule
from mixtape.graph.ir import Entry, Graph, Node, variable
from mxnet._calls import trees
from mxnet._calls.compose import symbol
from mxnet._pytorch import graphs
from mxnet._pytorch.as_module import GluonModule, Homes, has_own_call
from mxnet.gluon import Block, SymbolBlock


def _layers_in(block: SymbolBlock) -> dict[Node, list[int]]:
    """Find the calls that are layers, with the positions of their arguments. Work on weights alone is part of them."""
    of_weights, layers = set[Node](), {}
    for node in block._outputs._graph.nodes:
        positions = [at for at, entry in enumerate(node.inputs) if entry.node not in of_weights]
        if node.op is None:
            of_weights.update([] if node.name in block._input_names else [node])
        elif node.inputs and not positions and node.op.is_pure(node.attrs):
            of_weights.add(node)
        elif node.inputs:
            layers[node] = positions or [0]
    return layers


def _name_of(node: Node, weights: Iterable[str]) -> str:
    """MXNet 2.0 calls every layer ``fwd``, so those go by their weights' path, or else by their operator."""
    if node.name != "fwd" or node.op is None:
        return node.name.removesuffix("_fwd")
    return next(iter(weights), "").rpartition(".")[0] or node.op.name.lower()


class OperatorModule(GluonModule):
    """One operator of a graph."""

    _block: SymbolBlock

    def _get_name(self) -> str:
        op = self._block._outputs._entries[0].node.op
        return op.name if op else ""

    def extra_repr(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self._block._outputs._entries[0].node.attrs.items())


class SymbolModule(GluonModule, TiedModule):
    """It runs the block's graph whole, until one of its layers has a hook, a mode or a successor of its own."""

    _block: SymbolBlock

    def __init__(self, block: SymbolBlock, homes: Homes) -> None:
        earlier = set(homes)
        super().__init__(block, homes, set(), module_of)
        self._weights = {name: homes[param] for name, param in block.params.items() if param not in earlier}
        names = Names([*MODULE_ATTRIBUTES, *dir(self)])
        for node, positions in _layers_in(block).items():
            layer, roles = self._make_layer(node, positions)
            name = names.fresh(_name_of(node, roles.values()))
            self._add_tied(name, layer, roles, [name])
            self._layers[name,] = layer
        readers = Counter(name for roles in self._ties.values() for name in roles.values())
        self._shared = {name for name, count in readers.items() if count > 1}

    def _make_layer(self, node: Node, positions: Sequence[int]) -> tuple[OperatorModule, dict[str, str]]:
        """Make a node's module, and name the weight in each of its roles."""
        assert node.op is not None
        roles, names = node.op.input_names(node.attrs, len(node.inputs)), Names(self._block.params)
        inputs = [variable(names.fresh(roles[at])) if at in positions else x for at, x in enumerate(node.inputs)]
        outputs, arguments = node.with_inputs(inputs).outputs, [symbol([inputs[at]]) for at in positions]
        block = SymbolBlock(symbol(outputs), arguments, self._block.params)
        layer = OperatorModule(block, {param: self._homes[param] for param in block.params.values()}, set(), module_of)
        layer._numpy, names = self._numpy, Names([*MODULE_ATTRIBUTES, *dir(layer)])
        direct = {entry.node.name: role for entry, role in zip(inputs, roles) if entry.node.op is None}
        held = {names.fresh(direct.get(name, name), "weight"): name for name in block.params if name in self._weights}
        self._give(layer, held)
        layer._homes |= {block.params[name]: (layer, role) for role, name in held.items()}
        return layer, held

    def extra_repr(self) -> str:
        return ""

    def _has_own_weights(self) -> bool:
        return len(self._tied()) == sum(map(len, self._ties.values()))

    def _needs_source(self) -> bool:
        return not self._is_as_made()

    def _plan_of_layers(self, examples: Sequence[live.Example | None]) -> live.Plan:
        block, layers = self._block, _layers_in(self._block)
        names, variables = dict(zip(layers, self._places)), {name: variable(name) for name in block._input_names}

        def marked(node: Node, inputs: list[Entry]) -> list[Entry] | None:
            if node not in layers:
                return [variables[node.name]] if node.op is None and node.name in variables else None
            arguments, results = [inputs[at] for at in layers[node]], node.with_inputs(inputs).outputs
            given = trees.flatten(((...,) * len(arguments), {}), type(...))[1]
            call = graphs.LayerCall((names[node],), given, trees.from_outline(len(results) * (len(results) > 1)))
            return graphs.layer_call(call, arguments, results).outputs

        graph: Graph = block._outputs._graph.rewrite(marked)
        parameters = {node: block.params[node.name] for node in graph.inputs if node.name not in variables}
        weights = {node: param._arrays()[0]._tensor for node, param in parameters.items()}
        inputs = {entry.node: example for entry, example in zip(variables.values(), examples)}
        return self._written(Network(graph, inputs, weights, nest=list), parameters)

    def _run_source(self, tensors: list[Tensor], given: trees.Structure) -> object:
        if self._is_as_made() or len(tensors) != len(self._block._input_names):  # which the block then refuses
            return super()._run_source(tensors, given)
        examples, returned = self._examples(tensors, given), trees.from_outline(self._block._out_format)
        if (key := live.kinds_of(examples)) not in self._plans:
            self._plans[key] = live.apart(lambda: self._plan_of_layers(examples)), returned
        return trees.rebuild(returned, self._plans[key][0](self, tensors))


def module_of(block: Block, homes: Homes, made: set[Block]) -> GluonModule:
    """Make a block's module. ``homes`` has the parameters, and ``made`` the blocks, that other modules hold already."""
    if isinstance(block, SymbolBlock) and type(block).forward is SymbolBlock.forward and not has_own_call(block):
        return SymbolModule(block, homes)
    return GluonModule(block, homes, made, module_of)
