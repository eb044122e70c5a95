"""A network's source as a function that runs here, under whichever of PyTorch's transforms is active."""

import functools
import linecache
import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, ParamSpec, SupportsIndex, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.fx import Proxy
from torch.fx.proxy import TraceError
from torch.utils._pytree import tree_leaves

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode, scope
from mixtape.export.pytorch import helpers
from mixtape.export.pytorch.helpers.sequences import recur
from mixtape.export.pytorch.members import MODULE_ATTRIBUTES, Layer, Members, Network
from mixtape.export.pytorch.source import global_names, signature
from mixtape.export.pytorch.text import statements
from mixtape.export.pytorch.text.expressions import Expr, self_
from mixtape.export.pytorch.text.names import Names
from mixtape.export.pytorch.writer import Writer
from mixtape.graph.evaluate import as_if_eager, call_node, in_own_mode, raise_explained
from mixtape.graph.ir import Graph, Node

T = TypeVar("T")
P = ParamSpec("P")
Home = tuple[nn.Module, str]  # the owner of a weight, and its name there
Example = tuple[Shape, torch.dtype]
# Runs a node that has no form. It takes the module, a tensor on the device to use, and the inputs.
Foreign = Callable[..., Sequence[Tensor]]
Reader = Callable[..., Tensor]  # of a weight, from the same two
Signature = tuple[type, str, tuple[str, ...], bool, int]


class Plan(NamedTuple):
    """``run(module, *inputs)``, with the layers that the module must have, and any node that decides in Python.

    One that ``eludes_fx`` has a branch, or a shape that only an example could settle.
    """

    run: Callable[..., Tensor | list[Tensor]]
    layers: list[Layer]
    names: dict[str, object]
    decides: Node | None
    eludes_fx: bool

    def __call__(self, module: nn.Module, inputs: Sequence[Tensor]) -> Tensor | list[Tensor]:
        if self.eludes_fx and is_followed(inputs):
            raise TraceError("torch.fx cannot follow this graph")
        if self.decides and self.decides.op and torch.jit.is_tracing():
            raise MXNetError(
                f"PyTorch's tracer would keep what {self.decides.op.name} ({self.decides.name}) decides in Python "
                "for this one input; export the model with mx.onnx.export_model"
            )
        return self.run(module, *inputs)

    def make(self, layer: Layer) -> nn.Module:
        """Make one of the layers, with weights that take no memory."""
        with torch.device("meta"):
            return eval(str(layer.constructor), self.names)


def is_followed(tensors: Iterable[object]) -> bool:
    """Tell whether ``torch.fx`` is tracing a call."""
    return not torch.compiler.is_dynamo_compiling() and any(isinstance(x, Proxy) for x in tensors)


def is_transformed(tensors: Iterable[object]) -> bool:
    """Tell whether PyTorch is following a call, so that only its own functions may touch the tensors."""
    if torch.jit.is_tracing() or torch._C._are_functorch_transforms_active() or torch.compiler.is_exporting():
        return True
    return any(isinstance(x, Proxy | torch._subclasses.FakeTensor) for x in tensors)


def saving_hooks() -> tuple[Callable[[Tensor], object], Callable[[object], Tensor]] | None:
    """Return the hooks through which autograd saves tensors, as it does under activation checkpointing."""
    return torch._C._autograd._top_saved_tensors_default_hooks(False)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back a saving hook's exception until the end. Checkpointing stops by one, which the engine would explain."""
    if not (hooks := saving_hooks()):
        yield
        return
    raised: list[Exception] = []

    def pack(tensor: Tensor) -> object:
        try:
            return None if raised else hooks[0](tensor)
        except Exception as error:
            raised.append(error)
            return None

    with torch.autograd.graph.saved_tensors_hooks(pack, hooks[1]):
        yield
    if raised:
        raise raised[0]


def example_of(x: Tensor | Proxy) -> Example | None:
    """Describe an argument, without fixing a size that a transform leaves free."""
    if isinstance(x, Proxy):
        return None
    return tuple(size.node.hint if isinstance(size, torch.SymInt) else int(size) for size in _sizes(x)), x.dtype


def kinds_of(examples: Iterable[Example | None]) -> tuple[tuple[int, torch.dtype] | None, ...]:
    """Keep of some examples what a source depends on: their types and numbers of dimensions."""
    return tuple(example and (len(example[0]), example[1]) for example in examples)


def _sizes(x: Tensor) -> Sequence[int | torch.SymInt]:
    return x.shape if not torch.jit.is_tracing() else apart(lambda: x.shape)


def apart(work: Callable[[], T]) -> T:
    """Do some work where no transform sees it. They all keep their state by thread."""
    switches = {name: getattr(mode, name) for name in ("np_shape", "np_array", "np_default_dtype", "context")}

    def run() -> T:
        with scope(**switches):
            return work()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def opaque(function: Callable[P, T]) -> Callable[P, T]:
    """Have ``torch.fx`` record a call of a function, and not look inside."""

    @functools.wraps(function)
    def recorded(*args: P.args, **kwargs: P.kwargs) -> T:
        given = () if torch.compiler.is_dynamo_compiling() else tree_leaves((args, kwargs))
        for proxy in (x for x in given if isinstance(x, Proxy)):
            return cast(T, proxy.tracer.create_proxy("call_function", function, args, kwargs))
        return function(*args, **kwargs)

    return recorded


def placed(constant: Tensor, like: Tensor) -> Tensor:
    """Bring a constant that is no weight of the module to where it runs."""
    return constant.to(like.device)


def unfollowed(module: nn.Module) -> Callable[..., object]:
    """Make a function for ``opaque`` that runs a whole module."""

    def run_module(*args: object, **kwargs: object) -> object:
        return module.forward(*args, **kwargs)

    return run_module


def engine_kernel(node: Node) -> Foreign:
    """Run a node as mixtape does, with its own gradient."""
    assert node.op is not None
    kernel, name = as_if_eager(in_own_mode(node.op.run, node), node), f"{node.op.name} ({node.name})"

    def run_kernel(training: bool, like: Tensor | None, *inputs: Tensor) -> Sequence[Tensor]:
        if node.calls_python and is_transformed(inputs):
            raise MXNetError(f"PyTorch's transforms cannot follow the Python code of {name}")
        with scope(training=training, recording=torch.is_grad_enabled()), uninterrupted():
            try:
                return call_node(node, inputs, torch.device("cpu") if like is None else like.device, kernel)
            except Exception as error:
                raise_explained(node, inputs, error)

    def run(module: nn.Module, *arguments: Tensor) -> Sequence[Tensor]:
        hidden = torch.compiler.disable(run_kernel) if torch.compiler.is_dynamo_compiling() else opaque(run_kernel)
        results = hidden(module.training, *arguments)
        return [results[slot] for slot in range(count)]

    count = len(node.outputs)
    return run


def branches(graph: Graph) -> bool:
    """Tell whether values decide which parts of a graph run."""
    return any(node.has("reads_values") or branches(part) for node in graph.nodes for part in node.subgraphs)


def plan(
    network: Network,
    reader: Callable[[Node], Reader],
    foreign: Callable[[Node], Foreign] = engine_kernel,
    taken: Iterable[str] | None = None,
) -> Plan:
    """Write a network as a function. It has layers only if the names that are ``taken`` on the module are given."""
    names: dict[str, object] = {"torch": torch, "F": torch.nn.functional, "nn": nn}
    names |= {name: x if isinstance(x, type) or x is recur else opaque(x) for name, x in helpers.objects().items()}
    left: list[Node] = []

    def named(node: Node) -> Expr:
        left.append(node)
        names[name := f"operator_{len(left)}"] = foreign(node)
        return Expr(name)

    def read(node: Node) -> Expr:
        names[name := f"weight_{len(names)}"] = reader(node)
        return Expr(name)(self_, writer.anchor)

    attributes = Names([*MODULE_ATTRIBUTES, *(taken or ())])
    members = Members(read, named, taken is not None, attributes)
    writer = Writer(network, members)
    writer.write()
    arguments = signature(writer)
    body = statements.written(writer.body, {*arguments, *global_names(), *names}, 1)
    text = "\n".join([f"def forward({', '.join(['self', *arguments])}):", *body, ""])
    file = f"<mixtape module {zlib.crc32(text.encode()):08x}>"
    linecache.cache[file] = len(text), None, text.splitlines(True), file  # for tracebacks
    exec(compile(text, file, "exec"), names)
    decides = next((node for node in left if node.calls_python or node.has("reads_values")), None)
    eludes_fx = branches(network.graph) or any(node.has_open_shape for node in left)
    return Plan(cast(Callable[..., Tensor], names["forward"]), members.layers, names, decides, eludes_fx)


@functools.cache
def _class_with(base: type, name: str, parameters: tuple[str, ...], takes_more: bool, required: int) -> type:
    """Transforms read the signature of ``forward``, so each kind of module gets one that names its arguments."""
    listed = "".join(f"{parameter}, " for parameter in parameters)
    declared = "".join(f"{parameter}{'=None' * (at >= required)}, " for at, parameter in enumerate(parameters))
    more = ("*args, **kwargs", "args, kwargs") if takes_more else ("", "(), {}")
    names: dict[str, object] = {"__name__": base.__module__}
    exec(f"def forward(self, {declared}{more[0]}): return self._forward(({listed}), {more[1]})", names)
    members = {
        "forward": names["forward"],
        "_kind": (base, name, parameters, takes_more, required),
        "__module__": base.__module__,
    }
    return type(name, (base,), members)


def blank(*kind: *Signature) -> object:
    """Make an empty module of a class that was made for its signature. Pickles name this function."""
    return object.__new__(_class_with(*kind))


class LiveModule(nn.Module):
    """A module whose class is made for its arguments. A subclass defines ``_forward(named, args, kwargs)``."""

    _kind: Signature

    def _take_signature(
        self, name: str, parameters: Sequence[str], takes_more: bool = False, optional: int = 0
    ) -> None:
        names = Names(["self", "args", "kwargs"])
        spelled = tuple(names.fresh(parameter, "input") for parameter in parameters)
        self.__class__ = _class_with(cast(type, type(self)), name, spelled, takes_more, len(spelled) - optional)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        return blank, self._kind, self.__getstate__()

    def _register(self, name: str, tensor: Tensor, trains: bool) -> Home:
        """Add a parameter or a buffer, within plain modules if its name has dots. Returns its owner and attribute."""
        owner: nn.Module = self
        *parents, last = name.split(".")
        for part in parents:
            part = free_name(owner, part, owner._modules)
            if part not in owner._modules:
                owner.add_module(part, nn.Module())
            owner = getattr(owner, part)
        last = free_name(owner, last)
        if trains:
            owner.register_parameter(last, nn.Parameter(tensor, tensor.is_floating_point()))
        else:
            owner.register_buffer(last, tensor)
        return owner, last


def free_name(owner: nn.Module, name: str, reusable: Container[str] = ()) -> str:
    """Add underscores to a name until a module has no such attribute."""
    while not name or (hasattr(owner, name) and name not in reusable):
        name += "_"
    return name


def held(owner: nn.Module, name: str) -> Tensor | None:
    """Read a weight behind the back of ``torch.fx``, which would hand out a proxy. A parametrization leaves none."""
    for table in (owner._parameters, owner._buffers, vars(owner)):
        if name in table:
            return table[name]
    return None
