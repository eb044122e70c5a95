"""A module whose weights have two names: those that a graph gave them, and those that its layers do."""

from collections.abc import Callable, Container
from typing import Self

from torch import Tensor, nn
from torch.nn.modules.module import _IncompatibleKeys

from mixtape.export.pytorch.live import Home, LiveModule, held


class TiedModule(LiveModule):
    """Keeps both names of each weight on one tensor. A state has the first, and loads under either."""

    def __init__(self) -> None:
        super().__init__()
        self._weights: dict[str, Home] = {}
        self._shared: Container[str] = ()  # the weights that several layers read
        self._ties: dict[str, dict[str, str]] = {}  # by a layer's name, the weight in each of its roles
        self._places: dict[str, list[str]] = {}  # by a layer's name, the attributes that lead to it
        self.register_state_dict_post_hook(_without_ties)
        self.register_load_state_dict_pre_hook(_with_ties)
        self.register_load_state_dict_post_hook(_tie_again)

    def _give(self, layer: nn.Module, roles: dict[str, str]) -> None:
        """Put weights into a layer, each as a parameter or a buffer, as it is here."""
        for role, name in roles.items():
            layer._parameters.pop(role, None)
            layer._buffers.pop(role, None)
            tensor = held(*self._weights[name])
            (layer.register_parameter if isinstance(tensor, nn.Parameter) else layer.register_buffer)(role, tensor)  # type: ignore[arg-type]

    def _add_tied(self, name: str, layer: nn.Module, roles: dict[str, str], place: list[str]) -> None:
        self._places[name] = place
        self.get_submodule(".".join(place[:-1])).add_module(place[-1], layer.train(self.training))
        self._ties[name] = roles

    def _layer(self, name: str) -> nn.Module:
        layer: nn.Module = self
        for attribute in self._places[name]:
            layer = getattr(layer, attribute, None)  # type: ignore[assignment]
        return layer

    def _tied(self) -> list[tuple[str, str, str]]:
        """List each layer's name and role with the weight's name, unless the layer has got another since."""
        return [
            (layer, role, name)
            for layer, roles in self._ties.items()
            for role, name in roles.items()
            if isinstance(owner := self._layer(layer), nn.Module) and held(owner, role) is held(*self._weights[name])
        ]

    def _tie(self, tied: list[tuple[str, str, str]]) -> None:
        for layer, role, name in tied:
            setattr(self._layer(layer), role, held(*self._weights[name]))

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        tied = self._tied()
        super()._apply(fn, recurse)
        self._tie(tied)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        if vars(self).get("_places", {}).get(name) == [name] and value is not self._modules.get(name):
            self._release(name)
        tied = self._tied() if isinstance(value, Tensor) and "_places" in vars(self) else []
        super().__setattr__(name, value)  # type: ignore[arg-type]
        self._tie(tied)

    def _release(self, layer: str) -> None:
        """Let the weights of a layer that is replaced go with it, unless the graph reads them elsewhere too."""
        for name in {name for owner, _, name in self._tied() if owner == layer and name not in self._shared}:
            owner, attribute = self._weights[name]
            tensor = held(owner, attribute)
            delattr(owner, attribute)
            vars(owner)[attribute] = tensor  # later plans still ask for its shape
        self._ties[layer] = {}


def _keys(module: TiedModule) -> list[tuple[str, str]]:
    """Pair each weight's key in a state with the one that its layer gives it."""
    paths = {each: f"{path}." if path else "" for path, each in module.named_modules()}
    return [
        (paths[module._weights[name][0]] + module._weights[name][1], ".".join([*module._places[layer], role]))
        for layer, role, name in module._tied()
    ]


def _without_ties(module: TiedModule, state: dict[str, Tensor], prefix: str, metadata: object) -> None:
    for own, other in _keys(module):
        if own != other:
            state.pop(prefix + other, None)


def _with_ties(module: TiedModule, state: dict[str, Tensor], prefix: str, *_: object) -> None:
    """Take each weight under either of its names."""
    module._loading = module._tied()
    for keys in ((prefix + own, prefix + other) for own, other in _keys(module)):
        for value in [state[key] for key in keys if key in state][:1]:
            state.update(dict.fromkeys(keys, value))


def _tie_again(module: TiedModule, mismatches: _IncompatibleKeys) -> None:
    """With ``assign``, each name got a tensor of its own. And PyTorch's BatchNorm adds a count that these lack."""
    module._tie(vars(module).pop("_loading"))
    counts = tuple(".".join([*place, "num_batches_tracked"]) for place in module._places.values())
    mismatches.unexpected_keys[:] = [key for key in mismatches.unexpected_keys if not key.endswith(counts)]
