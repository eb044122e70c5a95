"""MXNet's graph files, from every era."""

import itertools
import json
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from mixtape.core.errors import MXNetError
from mixtape.core.registry import MAX_OUTPUTS, NO_VALUES, OPERATORS, AnyOperator, Values, find
from mixtape.formats import files, fused, params
from mixtape.formats.subscripts import without_basic_subscripts
from mixtape.graph.ir import VIEW_NOTE, Entry, Graph, Node, variable

T = TypeVar("T")

MAX_SUBGRAPH_DEPTH = 32
_FIRST_WITH_SUBGRAPHS = 10300  # a subgraph names no version of its own
# Notes that users, and old files, write without their underscores.
BARE_NOTES = ("ctx_group", "lr_mult", "wd_mult", "force_mirroring", "mirror_stage", "profiler_scope")
# MXNet 2.0 writes some attributes under names that it does not take itself, and some that mean nothing.
_RESPELLED = {name: {"is_ascend_s": "is_ascend"} for name in ("sort", "argsort")}
_RESPELLED["_npi_around"] = {"decimal": "decimals"}
_IDLE = {"_npi_mean": {"initial": "None"}, "_npi_arange": {"infer_range": "0", "repeat": "1"}}
_MOVED_TO_NPX = ("_contrib_DeformableConvolution", "_contrib_ModulatedDeformableConvolution")
# MXNet's own custom operators, which are built in here.
_FALLBACKS = {"resize_fallback": "_npi_resize", "unravel_index_fallback": "_unravel_index"}
_FALLBACKS["empty_like_fallback"] = "zeros_like"


def as_note(key: str) -> str | None:
    """Return the key under which a note is kept, or None if ``key`` is not one."""
    if key in BARE_NOTES:
        return f"__{key}__"
    return key if key.startswith("__") and key.endswith("__") else None


def _name_in_2_0(op: AnyOperator) -> str:
    """MXNet 2.0 renamed ``_np_sum`` and its like, and knows only the new names."""
    renamed = op.name in _MOVED_TO_NPX or op.names[1:2] == (f"_npi{op.name[3:]}",)
    return op.names[1] if renamed else op.name


def _encode(graph: Graph, npi_names: bool) -> dict[str, Any]:
    graph = without_basic_subscripts(graph)
    # A file runs in the order of its nodes. MXNet's own is kept wherever it makes no difference.
    order = graph.nodes if graph.runs_alike_in(graph.nodes) else graph.schedule
    numbers = {node: number for number, node in enumerate(order)}
    nodes = []
    for node in order:
        op_name = "null" if node.op is None else _name_in_2_0(node.op) if npi_names else node.op.name
        record: dict[str, Any] = {"op": op_name, "name": node.name}
        if attrs := node.text_attrs() | ({VIEW_NOTE: "True"} if node.is_view and graph.meets_writes(node) else {}):
            record["attrs"] = dict(sorted(attrs.items()))
        if record["op"] == "_npi_resize":
            record["op"], record["attrs"]["op_type"] = "Custom", "resize_fallback"
        record["inputs"] = [[numbers[source], slot, 0] for source, slot in node.inputs]
        if node.subgraphs:
            record["subgraphs"] = [_encode(subgraph, npi_names) for subgraph in node.subgraphs]
        nodes.append(record)
    return {
        "nodes": nodes,
        "arg_nodes": [numbers[node] for node in graph.inputs],
        "node_row_ptr": list(itertools.accumulate((len(node.outputs) for node in order), initial=0)),
        "heads": [[numbers[source], slot, 0] for source, slot in graph.outputs],
    }


def dumps(graph: Graph, version: str = "1.9.1", npi_names: bool = False) -> str:
    """Write a graph as JSON, a node to a line, as from a ``version`` of MXNet. ``npi_names`` are those of 2.0."""
    major, minor, patch = map(int, version.split("."))
    document = _encode(graph, npi_names) | {"attrs": {"mxnet_version": ["int", major * 10000 + minor * 100 + patch]}}
    # MXNet's reader knows no \u escapes.
    nodes = ",\n".join(f"    {json.dumps(node, ensure_ascii=False)}" for node in document.pop("nodes"))
    rest = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in document.items())
    return f'{{\n  "nodes": [\n{nodes}\n  ],\n{rest}\n}}'


def _field(record: object, key: str, kind: type[T], default: T | None = None) -> T:
    value = record.get(key, default) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"{key!r} is missing or is not a JSON {kind.__name__}")
    return value


def _entry(reference: object, outputs: list[list[Entry]]) -> Entry:
    if not (isinstance(reference, list) and len(reference) >= 2 and all(type(n) is int for n in reference)):
        raise ValueError(f"{reference!r:.100} does not refer to a node's output")
    number, slot = reference[:2]
    if not 0 <= number < len(outputs):
        raise ValueError(f"it reads node {number}, which does not come before it: a cycle or a dangling input")
    if not 0 <= slot < len(outputs[number]):
        raise ValueError(f"it reads output {slot} of node {number}, which has {len(outputs[number])}")
    return outputs[number][slot]


def _complete_inputs(
    op: AnyOperator, name: str, inputs: list[Entry], attrs: Values, notes: dict[str, str], version: int
) -> list[str]:
    """Check the number of inputs, add the variables that files before 0.9 leave out, and name them all."""
    names = list(op.input_names(attrs, len(inputs)))
    missing = range(len(inputs), len(names))
    may_lack = range(1, len(names)) if version < 900 else ()
    if len(inputs) > len(names) or not set(missing) <= {*op.aux_positions(attrs, len(inputs)), *may_lack}:
        raise ValueError(f"{op.name} takes {len(names)} inputs ({', '.join(names)}), not {len(inputs)}")
    inputs += [op_variable(op, name, names[position], notes) for position in missing]
    if version < 904:  # since then, files say how these start
        for input_name, (source, _) in zip(names, inputs):
            if source.op is None and (init := op.options.get("init", {}).get(input_name)):
                source.notes.setdefault("__init__", init)
    return names


def op_variable(op: AnyOperator, node_name: str, input_name: str, notes: dict[str, str] | None = None) -> Entry:
    """Make the variable that stands for an input that was left out."""
    init = op.options.get("init", {}).get(input_name)
    return variable(f"{node_name}_{input_name}", {**({"__init__": init} if init else {}), **(notes or {})})


def _version(document: object) -> int:
    """Return the version of MXNet that wrote a file, such as 904 for 0.9.4. Those before 0.9 did not say."""
    match document:
        case {"attrs": {"mxnet_version": [_, int(version)]}}:
            return version
    return 800


def _decode_node(record: object, outputs: list[list[Entry]], depth: int, version: int, choices: Values) -> Node:
    name, op_name = _field(record, "name", str), _field(record, "op", str)
    eras = [_field(record, era, dict, {}) for era in ("param", "attr", "attrs")]
    given = {key: str(value) for era in eras for key, value in era.items()}
    notes = {note: given.pop(key) for key in list(given) if (note := as_note(key))}
    # Old files put "weight_lr_mult" on the operator, to mean "lr_mult" on its weight.
    targeted = {
        (key.removesuffix(f"_{note}"), f"__{note}__"): given.pop(key)
        for key, note in itertools.product(list(given), BARE_NOTES)
        if key.endswith(f"_{note}")
    }
    if op_name == "null":
        return Node(None, name, notes=given | notes)
    if op_name == "Custom" and given.get("op_type") in _FALLBACKS:
        op_name = _FALLBACKS[given.pop("op_type")]
    op = find(op_name)
    respelled, idle = _RESPELLED.get(op.name, {}), _IDLE.get(op.name, {})
    given = {respelled.get(key, key): value for key, value in given.items() if idle.get(key) != value}
    for key in op.options.get("idle", ()):
        given.pop(key, None)
    if version < 905 and op.name in ("argmax", "argmin") and given.get("axis") == "-1":
        del given["axis"]  # it meant the whole array
    if op.takes_device or op.options.get("takes_ctx"):
        given.pop("ctx", None)  # a graph runs where it is bound
    if not op.attributes:  # MXNet lets such an operator carry any attribute
        notes |= {key: given.pop(key) for key in list(given) if key != op.count}
    elif op.is_lenient:
        given = {key: value for key, value in given.items() if key in op.attributes}
    subgraphs = [_decode(subgraph, depth + 1, choices) for subgraph in _field(record, "subgraphs", list, [])]
    attrs = op.parse({**given, "subgraphs": subgraphs} if subgraphs else given, choices)
    inputs = [_entry(reference, outputs) for reference in _field(record, "inputs", list)]
    names = _complete_inputs(op, name, inputs, attrs, notes, version)
    for (input_name, note), value in targeted.items():
        if input_name in names:
            inputs[names.index(input_name)].node.notes[note] = value
    return Node(op, name, inputs, attrs, notes)


def _decode_outputs(
    record: object, outputs: list[list[Entry]], depth: int, version: int, choices: Values
) -> list[Entry]:
    op_name, subgraphs = _field(record, "op", str), _field(record, "subgraphs", list, [])
    if len(subgraphs) != 1 or not fused.is_float_subgraph(op_name, _field(record, "attrs", dict, {})):
        return _decode_node(record, outputs, depth, version, choices).outputs
    inputs = [_entry(reference, outputs) for reference in _field(record, "inputs", list)]
    return fused.in_line(op_name, _field(record, "name", str), _decode(subgraphs[0], depth + 1, choices), inputs)


def _decode(document: object, depth: int, choices: Values) -> Graph:
    if depth > MAX_SUBGRAPH_DEPTH:
        raise ValueError(f"subgraphs nest deeper than the limit of {MAX_SUBGRAPH_DEPTH}")
    version = _FIRST_WITH_SUBGRAPHS if depth else _version(document)
    outputs: list[list[Entry]] = []
    for number, record in enumerate(_field(document, "nodes", list)):
        try:
            outputs.append(_decode_outputs(record, outputs, depth, version, choices))
        except (ValueError, MXNetError) as error:
            name = record.get("name") if isinstance(record, dict) else None
            raise ValueError(f"node {number} ({name!s:.200}): {error}") from error
    return Graph([_entry(reference, outputs) for reference in _field(document, "heads", list)])


def _read(content: str | bytes, source: str, decode: Callable[[object], T]) -> T:
    try:
        if cause := files.impostor(content if isinstance(content, bytes) else content[:256].encode()):
            raise ValueError(cause)
        if isinstance(content, bytes) and content.startswith(params.MAGICS):
            raise ValueError("it is an array file, perhaps the parameters, and not a graph")
        document = json.loads(content if isinstance(content, bytes) else content.removeprefix("\ufeff"), strict=False)
        return decode(document)
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MXNetError(f"cannot load {source}: it is truncated or not valid JSON ({error})") from None
    except ValueError as error:
        raise MXNetError(f"cannot load {source}: {error}") from error


def loads(content: str | bytes, source: str = "the graph", choices: Values = NO_VALUES) -> Graph:
    """Read a graph from JSON. ``source`` names it in errors, and ``choices`` are the front end's."""
    return _read(content, source, lambda document: _decode(document, 0, choices))


def load(path: files.PathLike, choices: Values) -> Graph:
    """Read a graph file."""
    return loads(files.read(path), str(path), choices)


class Record(NamedTuple):
    """A node of a file. If it has a ``problem``, its outputs are variables that stand in for it."""

    name: str
    op: str
    inputs: list[Entry]
    outputs: list[Entry]
    problem: str | None = None


def _salvage(document: object, choices: Values) -> tuple[Graph, list[Record]]:
    nodes, heads = _field(document, "nodes", list), _field(document, "heads", list)
    slots: dict[int, int] = {}
    for reference in itertools.chain(heads, *[_field(node, "inputs", list) for node in nodes]):
        match reference:
            case [int(number), int(slot), *_] if slot < MAX_OUTPUTS:
                slots[number] = max(slots.get(number, 0), slot)
    outputs: list[list[Entry]] = []
    records = []
    for number, node in enumerate(nodes):
        name, op = _field(node, "name", str), _field(node, "op", str)
        inputs = [_entry(reference, outputs) for reference in node["inputs"]]
        try:
            decoded = _decode_outputs(node, outputs, 0, _version(document), choices)
            is_whole = not node.get("subgraphs") and decoded  # else its operators may be in line
            records.append(Record(name, op, list(decoded[0].node.inputs) if is_whole else inputs, decoded))
        except (ValueError, MXNetError) as error:
            stand_ins = [variable(name) for _ in range(slots.get(number, 0) + 1)]
            records.append(Record(name, op, inputs, stand_ins, str(error) if op in OPERATORS else op))
        outputs.append(records[-1].outputs)
    return Graph([_entry(reference, outputs) for reference in heads]), records


def salvage(content: bytes, source: str, choices: Values) -> tuple[Graph, list[Record]]:
    """Read as much of a graph as can run here, and list all of its nodes."""
    return _read(content, source, lambda document: _salvage(document, choices))
