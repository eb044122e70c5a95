"""A checkpoint or a net as a PyTorch module, which runs the source that the command would write."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.fx import Proxy
from torch.fx.proxy import TraceError

from mixtape.core.errors import MXNetError
from mixtape.export.onnx import Input
from mixtape.export.pytorch import Network, live
from mixtape.export.pytorch.members import Layer
from mixtape.graph.ir import Node
from mixtape_cli import locate
from mixtape_cli.model import Model

Home = tuple[nn.Module, str]


class CheckpointModule(live.LiveModule):
    """A module of PyTorch's own layers. Their weights are also its own, under the names that the checkpoint gave."""

    def __init__(self, model: Model, names: Sequence[str], examples: Sequence[live.Example | None]) -> None:
        super().__init__()
        self._model, self._names, self._examples = model, list(names), list(examples)
        self._homes: dict[str, Home] = {}
        self._ties: dict[str, dict[str, str]] = {}  # by a layer's name, the weight in each of its roles
        self._places: dict[str, list[str]] = {}  # by a layer's name, the attributes that lead to it
        self._plans: dict[object, live.Plan] = {}
        network = self._network(examples)
        for node, tensor in network.weights.items():
            if node.name in model.weights and node.name not in self._homes:
                trains = tensor.is_floating_point() and node not in network.graph.aux
                self._homes[node.name] = self._register(node.name, tensor, trains)
        self._taken = [*self._parameters, *self._buffers, *self._modules]
        self._take_signature("Model", names)
        self.register_state_dict_post_hook(_without_ties)
        self.register_load_state_dict_pre_hook(_with_ties)
        self.register_load_state_dict_post_hook(_tie_again)
        self._plan(examples, False, network)
        self.eval()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_plans": {}, "_model": (self._model.framework, self._model.prediction_text())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        weights = {name: live.held(*home).detach() for name, home in self._homes.items()}
        framework, text = state["_model"]
        self._model = locate.model_from_text(framework, text, weights, self._names)

    # Plans.

    def _network(self, examples: Sequence[live.Example | None]) -> Network:
        network = self._model.network(
            {name: x and Input(*x, range(len(x[0]))) for name, x in zip(self._names, examples)}
        )
        weights = dict(network.weights)
        for node, tensor in network.weights.items():
            with suppress(KeyError, StopIteration):  # the module's may have another type by now
                if (dtype := live.held(*self._homes[node.name]).dtype) is not tensor.dtype:
                    weights[node] = torch.zeros((), dtype=dtype).expand(tensor.shape)
        return network._replace(
            weights=weights, nest=lambda results: results[0] if len(results) == 1 else list(results)
        )

    def _plan(
        self, examples: Sequence[live.Example | None], is_mapped: bool, network: Network | None = None
    ) -> live.Plan:
        """Write the source for inputs of some types and numbers of dimensions."""
        network = network or self._network(examples)

        def reader(node: Node) -> live.Reader:
            name, constant = node.name, network.weights[node]
            if name in self._homes:
                return lambda module, like: getattr(*module._homes[name])
            return lambda module, like: live.opaque(live.placed)(constant, like)

        plan = self._plans[_key(examples), is_mapped] = live.plan(
            network, reader, taken=self._taken, is_mapped=is_mapped
        )
        for layer in (layer for layer in plan.layers if layer.name not in self._ties):
            self._add_layer(layer, plan.make(layer))
        return plan

    def _add_layer(self, layer: Layer, module: nn.Module) -> None:
        roles = {role: stored.sources[0].name for role, stored in layer.held.items() if stored.sources}
        for role in {*module._parameters, *module._buffers} - roles.keys():
            setattr(module, role, None)  # such as a scale that is fixed at 1
        for role, stored in layer.held.items():
            if role in roles and roles[role] not in self._homes:  # a constant of the net's own
                self._homes[roles[role]] = self._register(f"{layer.name}_{role}", stored.tensor, False)
        for role, name in roles.items():
            if not isinstance(tensor := live.held(*self._homes[name]), nn.Parameter):
                delattr(module, role)
                module.register_buffer(role, tensor)
            setattr(module, role, tensor)
        self._places[layer.name] = place = self._take_place(module, roles.values()) or [layer.name]
        self.get_submodule(".".join(place[:-1])).add_module(place[-1], module.train(self.training))
        self._ties[layer.name] = roles

    def _take_place(self, layer: nn.Module, weights: Collection[str]) -> list[str] | None:
        """Where the weights' names are paths, as in MXNet 2.0, have the layer hold them, and return its own path."""
        owner = next((self._homes[name][0] for name in weights), self)
        held = {name: attribute for name, (home, attribute) in self._homes.items() if home is owner}
        others = {attribute for name, attribute in held.items() if name not in weights}
        if type(owner) is not nn.Module or owner._modules or others - {"gamma"} or not held.keys() >= set(weights):
            return None
        layer._parameters, layer._buffers = owner._parameters | layer._parameters, owner._buffers | layer._buffers
        self._homes |= {name: (layer, attribute) for name, attribute in held.items()}
        return next(path for path, module in self.named_modules() if module is owner).split(".")

    def _layer(self, name: str) -> Any:
        layer: Any = self
        for attribute in self._places[name]:
            layer = getattr(layer, attribute, None)
        return layer

    def _forward(self, inputs: tuple[Any, ...], *_: object) -> Any:
        is_followed = not torch.compiler.is_dynamo_compiling() and any(isinstance(x, Proxy) for x in inputs)
        is_mapped = torch._C._are_functorch_transforms_active()
        key = _key(self._examples) if is_followed else tuple((x.ndim, x.dtype) for x in inputs), is_mapped
        if key not in self._plans:
            hidden = torch.compiler.disable(_add_plan) if torch.compiler.is_dynamo_compiling() else _add_plan
            hidden(self, () if is_followed else inputs, is_mapped)
        if not is_followed:
            return self._plans[key](self, inputs)
        try:
            return self._plans[key](self, inputs)
        except TraceError:  # at a loop or a branch
            return live.opaque(live.unfollowed(self))(*inputs)

    # Keeping both names of a weight on one tensor.

    def _tied(self) -> list[tuple[str, str, str]]:
        """List each layer's name and role with the weight's name, unless the layer has got another since."""
        return [
            (layer, role, name)
            for layer, roles in self._ties.items()
            for role, name in roles.items()
            if getattr(self._layer(layer), role, None) is live.held(*self._homes[name])
        ]

    def _keeping_ties(self, change: Callable[[], object]) -> None:
        tied = self._tied()
        change()
        for layer, role, name in tied:
            setattr(self._layer(layer), role, live.held(*self._homes[name]))

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        self._keeping_ties(lambda: nn.Module._apply(self, fn, recurse))
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        if vars(self).get("_places", {}).get(name) == [name] and value is not self._modules.get(name):
            self._release(name)
        if isinstance(value, Tensor) and "_ties" in vars(self):
            return self._keeping_ties(lambda: nn.Module.__setattr__(self, name, value))
        super().__setattr__(name, value)

    def _release(self, layer: str) -> None:
        """Let the weights of a layer that is replaced go with it, unless the graph reads them elsewhere too."""
        shared = self._model.shared_weights()
        for name in {name for owner, _, name in self._tied() if owner == layer} - shared:
            owner, attribute = self._homes[name]
            tensor = live.held(owner, attribute)
            delattr(owner, attribute)
            vars(owner)[attribute] = tensor  # later plans still ask for its shape
        self._ties[layer] = {}


def _key(examples: Sequence[live.Example | None]) -> object:
    return tuple(example and (len(example[0]), example[1]) for example in examples)


def _add_plan(module: CheckpointModule, inputs: Sequence[Tensor], is_mapped: bool) -> None:
    examples = list(map(live.example_of, inputs)) or module._examples
    live.apart(lambda: module._plan(examples, is_mapped))
    module._examples = examples


def _keys(module: CheckpointModule) -> list[tuple[str, str]]:
    """Pair each weight's key in a state with the one that its layer gives it."""
    paths = {each: f"{path}." if path else "" for path, each in module.named_modules()}
    return [
        (paths[module._homes[name][0]] + module._homes[name][1], ".".join([*module._places[layer], role]))
        for layer, role, name in module._tied()
    ]


def _without_ties(module: CheckpointModule, state: dict[str, Any], prefix: str, metadata: object) -> None:
    for own, other in _keys(module):
        if own != other:
            state.pop(prefix + other, None)


def _with_ties(module: CheckpointModule, state: dict[str, Any], prefix: str, *_: object) -> None:
    """Take each weight under either of its names."""
    module._loading = module._tied()
    for keys in ((prefix + own, prefix + other) for own, other in _keys(module)):
        for value in [state[key] for key in keys if key in state][:1]:
            state.update(dict.fromkeys(keys, value))


def _tie_again(module: CheckpointModule, mismatches: Any) -> None:
    """With ``assign``, each name got a tensor of its own. And PyTorch's BatchNorm adds a count that these lack."""
    for layer, role, name in vars(module).pop("_loading"):
        setattr(module._layer(layer), role, live.held(*module._homes[name]))
    counts = tuple(".".join([*place, "num_batches_tracked"]) for place in module._places.values())
    mismatches.unexpected_keys[:] = [key for key in mismatches.unexpected_keys if not key.endswith(counts)]


def module_of(model: Model, names: Sequence[str], shapes: Mapping[str, live.Example]) -> CheckpointModule:
    """Make the module, from the inputs' usual shapes where those are known."""
    if missing := model.missing_weights:
        raise MXNetError(f"to_torch: {model.weights_file or 'the checkpoint'} lacks {', '.join(missing)}")
    return CheckpointModule(model, names, [shapes.get(name) for name in names])
