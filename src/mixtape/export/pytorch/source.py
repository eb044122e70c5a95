"""A network as the text of ``model.py``, with the weights that it loads."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils._pytree import tree_map

from mixtape.core import dtypes
from mixtape.export.pytorch import helpers
from mixtape.export.pytorch.members import Layer, Members, Network
from mixtape.export.pytorch.text import expressions, layout, statements
from mixtape.export.pytorch.text.expressions import Expr, attribute, nn, self_
from mixtape.export.pytorch.text.names import RESERVED, Names
from mixtape.export.pytorch.writer import Writer

MODULE_FILE, WEIGHTS_FILE = "model.py", "model.safetensors"

# The names that each statement can import, in the order that linters want.
_IMPORTS = (
    {"import": ["math"], "from collections.abc import": ["Callable", "Sequence"], "from pathlib import": ["Path"]},
    {
        "import": ["torch"],
        "import torch.nn.functional as": ["F"],
        "from safetensors.torch import": ["load_file"],
        "from torch import": ["Tensor", "nn"],
    },
)
_LOAD = f'''def load(device: torch.device | str = "cpu") -> Model:
    """Return the model with its weights, in evaluation mode."""
    with torch.device("meta"):
        model = Model()
    weights = load_file(Path(__file__).with_name("{WEIGHTS_FILE}"))
    model.load_state_dict(weights, assign=True)
    return model.to(device).eval()'''
_BODY = layout.INDENT * 2


class Source(NamedTuple):
    """The text of a module, and its ``state_dict``."""

    text: str
    weights: dict[str, Tensor]


def global_names() -> set[str]:
    """List the names that a function's variables must leave alone."""
    return {"self", *[name for group in _IMPORTS for names in group.values() for name in names], *helpers.definitions()}


def signature(writer: Writer) -> dict[str, object]:
    """Name the arguments, and take apart those that are nested. Returns each one's inputs, by its name."""
    network, names = writer.network, Names([*RESERVED - {"input"}, *global_names()])
    nests = network.arguments or {str(at): node for at, node in enumerate(network.inputs)}
    found: dict[str, object] = {}
    for key, nest in nests.items():
        values = tree_map(writer.inputs.__getitem__, nest)
        name = names.fresh(key if network.arguments else values.hint, "input")
        found[name] = values
        if isinstance(values, expressions.Variable):
            values.spelling = name
        else:
            for path, value in torch.utils._pytree.tree_leaves_with_path(values):
                value.stand_in = Expr(name)
                for step in path:
                    value.stand_in = value.stand_in[step.key if hasattr(step, "key") else step.idx]  # type: ignore[attr-defined]
    return found


def _annotation(nest: object) -> str:
    if isinstance(nest, Expr):
        return "Tensor"
    if not isinstance(nest, list | tuple | dict):
        return "None" if nest is None else type(nest).__name__
    members = list(map(_annotation, nest.values() if isinstance(nest, dict) else nest))
    common = " | ".join(dict.fromkeys(members)) or "Tensor"
    if isinstance(nest, tuple):
        return f"tuple[{common}, ...]" if len(members) > 3 or not members else f"tuple[{', '.join(members)}]"
    return f"dict[str, {common}]" if isinstance(nest, dict) else f"list[{common}]"


def _forward(writer: Writer, results: object) -> list[str]:
    arguments, examples = signature(writer), []
    header = Expr("def forward")(self_, *[Expr(f"{name}: {_annotation(nest)}") for name, nest in arguments.items()])
    body = statements.written(writer.body, {*arguments, *global_names()}, 2)
    for node, (shape, dtype) in ((node, example) for node, example in writer.network.inputs.items() if example):
        name = re.sub(r"[^\w\[\]]", "", str(writer.inputs[node]), flags=re.ASCII)  # a key may be any text
        examples.append(f"{name} is {dtypes.NAMES[dtype]}, of a shape such as {shape}.")
    about = ['"""Run the network.', "", *examples, '"""'] if examples else []
    return [
        *layout.lines(header, layout.INDENT, after=f" -> {_annotation(results)}:"),
        *[_BODY + line if line else "" for line in about],
        *body,
    ]


def _declared(layer: Layer, frozen: Iterable[object], state: dict[str, Tensor]) -> Iterator[str]:
    yield from layout.lines(layer.constructor, _BODY, f"self.{layer.name} = ")
    for role, stored in layer.held.items():
        state[f"{layer.name}.{role}"] = stored.tensor
        if not role.startswith("running_") and set(stored.sources) <= set(frozen):
            yield from layout.lines(attribute(attribute(self_, layer.name), role).requires_grad_(False), _BODY)
    if "running_var" in layer.held:
        state[f"{layer.name}.num_batches_tracked"] = torch.tensor(0)


def _constructor(writer: Writer, state: dict[str, Tensor]) -> Iterator[str]:
    """Declare the layers, and then the weights that none of them holds."""
    network, members, used = writer.network, writer.members, statements.uses(writer.body)
    yield from (f"{layout.INDENT}def __init__(self) -> None:", f"{_BODY}super().__init__()")
    for layer in members.layers:
        yield from _declared(layer, network.frozen, state)
    for node, value in members.values.items():
        if value.stand_in is None and used[value]:
            name, tensor = members.names.fresh(node.name, "weight"), network.weights[node]
            value.stand_in, state[name] = attribute(self_, name), tensor
            sizes = tensor.shape or [()]
            zeros = expressions.torch.zeros(*sizes, dtype=None if tensor.dtype is torch.float32 else tensor.dtype)
            if node in network.frozen or node in network.graph.aux or not tensor.is_floating_point():
                yield from layout.lines(self_.register_buffer(name, zeros), _BODY)
            else:
                yield from layout.lines(nn.Parameter(zeros), _BODY, f"self.{name} = ")


def _imports(used: set[str]) -> str:
    groups = [{start: [x for x in names if x in used] for start, names in group.items()} for group in _IMPORTS]
    return "\n\n".join(
        "\n".join(f"{start} {', '.join(names)}" for start, names in group.items() if names) for group in groups
    )


def _names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _with_helpers(code: str, known: Mapping[str, str]) -> tuple[list[str], set[str]]:
    """Find the helpers that some code needs, and all the names that it and they use."""
    used, added = _names_in(code), set[str]()
    while needed := (used & known.keys()) - added:
        added |= needed
        used = used.union(*[_names_in(known[name]) for name in needed])
    return [text for name, text in known.items() if name in added], used


def write_source(network: Network) -> Source:
    """Write a file that needs only PyTorch and safetensors, or raise ``NoTranslation``."""
    writer, state = Writer(network, Members()), dict[str, Tensor]()
    nested = writer.write()
    constructor = list(_constructor(writer, state))
    about = f'{layout.INDENT}"""The network. ``load`` gives it its trained weights."""'
    model = "\n".join(["class Model(nn.Module):", about, "", *constructor, "", *_forward(writer, nested)])
    needed, used = _with_helpers(f"{model}\n{_LOAD}", helpers.definitions())
    waiver = "# ruff: noqa: B023\n" * statements.closes_over_a_loop(writer.body)  # each is called within its step
    head = f'"""A model in plain PyTorch. Its weights are in {WEIGHTS_FILE}."""\n\n{waiver}{_imports(used)}'
    return Source("\n\n\n".join([head, *needed, model, _LOAD]) + "\n", state)
