"""What the families share: the shape of a classifier, and the way to their published weights."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from mixtape.core.errors import suggestion
from mixtape.formats.files import PathLike
from mxnet._types import Namespace, OperandT
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo import model_store
from mxnet.gluon.nn._arguments import LayerError
from mxnet.gluon.parameter.single import Contexts
from mxnet.initializer import InitializerLike

Key = TypeVar("Key", bound=float | str)
Row = TypeVar("Row")
# What get_model knows, by the name of the published weights.
MODELS: dict[str, Callable[..., "Classifier"]] = {}


class ModelOptions(BlockOptions, total=False):
    """The keywords that every model's function takes."""

    classes: int
    device: Contexts


class Classifier(HybridBlock):
    """A network in two parts: ``features``, and an ``output`` that scores the classes."""

    features: Any
    output: Any

    def _assemble(
        self, layers: Iterable[HybridBlock], classes: int, in_units: int = 0, init: InitializerLike | None = None
    ) -> None:
        with self.name_scope():
            self.features = chain(layers)
            self.output = nn.Dense(classes, weight_initializer=init, in_units=in_units)

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return self.output(self.features(x))


def filled(container: nn.HybridSequential, layers: Iterable[HybridBlock]) -> nn.HybridSequential:
    """Add layers to a container. A generator makes them inside its name scope."""
    with container.name_scope():
        container.add(*layers)
    return container


def chain(layers: Iterable[HybridBlock], prefix: str | None = "") -> nn.HybridSequential:
    """Run layers one after another."""
    return filled(nn.HybridSequential(prefix=prefix), layers)


def branches(layers: Iterable[HybridBlock], prefix: str = "") -> nn.HybridSequential:
    """Run layers side by side, and join their channels."""
    return filled(nn.HybridConcatenate(axis=1, prefix=prefix), layers)


def norm_relu() -> list[HybridBlock]:
    """Make a BatchNorm and a ReLU."""
    return [nn.BatchNorm(), nn.Activation("relu")]


def stem(channels: int) -> list[HybridBlock]:
    """Make the start of a ResNet or a DenseNet, which quarters the image's sides."""
    return [nn.Conv2D(channels, 7, 2, 3, use_bias=False), *norm_relu(), nn.MaxPool2D(3, 2, 1)]


def row_of(table: Mapping[Key, Row], key: Key, what: str) -> Row:
    """Look up a variant of a family."""
    if key not in table:
        hint = suggestion(key, list(map(str, table))) if isinstance(key, str) else ""
        raise LayerError(
            f"{what} {key!r} is not supported; the choices are {', '.join(map(str, sorted(table)))}.{hint}"
        )
    return table[key]


def build(
    kind: Callable[..., Classifier],
    args: Iterable[object],
    name: str,
    pretrained: bool,
    ctx: Contexts,
    root: PathLike | None,
    *,
    device: Contexts = None,
    **kwargs: object,
) -> Classifier:
    """Make a network, with the weights published under ``name`` if ``pretrained``."""
    net = kind(*args, **kwargs)
    if pretrained:
        net.load_parameters(model_store.get_model_file(name, root=root), ctx=ctx or device)
    return net


def variant(name: str, getter: Callable[..., Classifier], *args: object, **fixed: object) -> Callable[..., Classifier]:
    """Make the function for one model of a family, and list it for ``get_model``."""

    def model(
        pretrained: bool = False, ctx: Contexts = None, root: PathLike | None = None, **kwargs: object
    ) -> Classifier:
        return getter(*args, pretrained, ctx, root, **kwargs | fixed)

    model.__name__ = model.__qualname__ = name.replace(".", "_").replace("netv", "net_v")
    model.__module__ = getter.__module__  # where the result is assigned, and pickle finds it
    model.__doc__ = f"Make {name}. The arguments are those of ``get_model``."
    MODELS[name] = model
    return model
