"""A checkpoint or a net as a PyTorch module, which runs the source that the command would write."""

from collections.abc import Collection, Mapping, Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.fx.proxy import TraceError

from mixtape.core.errors import MXNetError
from mixtape.export.onnx import Input
from mixtape.export.pytorch import Network, live
from mixtape.export.pytorch.members import Layer
from mixtape.export.pytorch.ties import TiedModule
from mixtape.graph.ir import Node
from mixtape_cli import locate
from mixtape_cli.model import Model


class CheckpointModule(TiedModule):
    """A module of PyTorch's own layers. Their weights are also its own, under the names that the checkpoint gave."""

    def __init__(self, model: Model, names: Sequence[str], examples: Sequence[live.Example | None]) -> None:
        super().__init__()
        self._model, self._names, self._examples = model, list(names), list(examples)
        self._shared = model.shared_weights()
        self._plans: dict[object, live.Plan] = {}
        network = self._network(examples)
        for node, tensor in network.weights.items():
            if node.name in model.weights and node.name not in self._weights:
                trains = tensor.is_floating_point() and node not in network.graph.aux
                self._weights[node.name] = self._register(node.name, tensor, trains)
        self._taken = [*self._parameters, *self._buffers, *self._modules]
        self._take_signature("Model", names)
        self._plan(examples, network)
        self.eval()

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_plans": {}, "_model": (self._model.framework, self._model.prediction_text())}

    def __setstate__(self, state: dict[str, object]) -> None:
        super().__setstate__(state)
        weights = {name: getattr(*home).detach() for name, home in self._weights.items()}
        framework, text = cast(tuple[str, str], state["_model"])
        self._model = locate.model_from_text(framework, text, weights, self._names)

    def _network(self, examples: Sequence[live.Example | None]) -> Network:
        network = self._model.network(
            {name: x and Input(*x, range(len(x[0]))) for name, x in zip(self._names, examples)}
        )
        weights = dict(network.weights)
        for node, tensor in network.weights.items():
            own = live.held(*self._weights[node.name]) if node.name in self._weights else None
            if own is not None and own.dtype is not tensor.dtype:  # the module's may have another type by now
                weights[node] = torch.zeros((), dtype=own.dtype).expand(tensor.shape)
        return network._replace(
            weights=weights, nest=lambda results: results[0] if len(results) == 1 else list(results)
        )

    def _plan(self, examples: Sequence[live.Example | None], network: Network) -> None:
        """Write the source for inputs of some types and numbers of dimensions."""

        def reader(node: Node) -> live.Reader:
            name, constant = node.name, network.weights[node]
            if name in self._weights:
                return lambda module, like: getattr(*module._weights[name])
            return lambda module, like: live.opaque(live.placed)(constant, like)

        plan = self._plans[live.kinds_of(examples)] = live.plan(network, reader, taken=self._taken)
        for layer in (layer for layer in plan.layers if layer.name not in self._ties):
            self._add_layer(layer, plan.make(layer))

    def _add_layer(self, layer: Layer, module: nn.Module) -> None:
        roles = {role: stored.sources[0].name for role, stored in layer.held.items() if stored.sources}
        for role in {*module._parameters, *module._buffers} - roles.keys():
            setattr(module, role, None)  # such as a scale that is fixed at 1
        for role, stored in layer.held.items():
            if role in roles and roles[role] not in self._weights:  # a constant of the net's own
                self._weights[roles[role]] = self._register(f"{layer.name}_{role}", stored.tensor, False)
        self._give(module, roles)
        self._add_tied(layer.name, module, roles, self._take_place(module, roles.values()) or [layer.name])

    def _take_place(self, layer: nn.Module, weights: Collection[str]) -> list[str] | None:
        """Where the weights' names are paths, as in MXNet 2.0, have the layer hold them, and return its own path."""
        owner = next((self._weights[name][0] for name in weights), self)
        held = {name: attribute for name, (home, attribute) in self._weights.items() if home is owner}
        others = {attribute for name, attribute in held.items() if name not in weights}
        if type(owner) is not nn.Module or owner._modules or others - {"gamma"} or not held.keys() >= set(weights):
            return None
        layer._parameters, layer._buffers = owner._parameters | layer._parameters, owner._buffers | layer._buffers
        self._weights |= {name: (layer, attribute) for name, attribute in held.items()}
        return next(path for path, module in self.named_modules() if module is owner).split(".")

    def _forward(self, inputs: tuple[Tensor, ...], *_: object) -> object:
        is_followed = live.is_followed(inputs)
        key = live.kinds_of(self._examples) if is_followed else tuple((x.ndim, x.dtype) for x in inputs)
        if key not in self._plans:
            hidden = torch.compiler.disable(_add_plan) if torch.compiler.is_dynamo_compiling() else _add_plan
            hidden(self, () if is_followed else inputs)
        if not is_followed:
            return self._plans[key](self, inputs)
        try:
            return self._plans[key](self, inputs)
        except TraceError:  # at a loop or a branch
            return live.opaque(live.unfollowed(self))(*inputs)


def _add_plan(module: CheckpointModule, inputs: Sequence[Tensor]) -> None:
    examples = list(map(live.example_of, inputs)) or module._examples
    live.apart(lambda: module._plan(examples, module._network(examples)))
    module._examples = examples


def module_of(model: Model, names: Sequence[str], shapes: Mapping[str, live.Example]) -> CheckpointModule:
    """Make the module, from the inputs' usual shapes where those are known."""
    if missing := model.missing_weights:
        raise MXNetError(f"to_torch: {model.weights_file or 'the checkpoint'} lacks {', '.join(missing)}")
    return CheckpointModule(model, names, [shapes.get(name) for name in names])
