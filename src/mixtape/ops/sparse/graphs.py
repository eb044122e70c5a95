"""Sampling and cutting graphs, for DGL. A graph is a ``csr`` array that stores each edge's id at (source, target)."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types, fixed_type, same_shape

_graph_operator = partial(operator, makes_sparse=True, any_storage=True, reads_values=True, mixes_types=True)


def _edges(graph: Tensor) -> Tensor:
    return storage.convert(graph.detach(), "csr")


def _vertices(listed: Tensor, count: int) -> Tensor:
    vertices = listed.detach().to_dense().long()
    if vertices.ndim != 1 or ((vertices < 0) | (vertices >= count)).any():
        raise ValueError(f"vertices must be a vector of numbers in [0, {count})")
    return vertices


def _places(vertices: Tensor, count: int) -> Tensor:
    """For each of ``count`` vertices, where it is in an ascending list, or -1."""
    if (vertices.diff() <= 0).any():
        raise ValueError("vertices must be listed once each, in ascending order")
    return vertices.new_full((count,), -1).index_copy(0, vertices, torch.arange(len(vertices), device=vertices.device))


def _renumbered(ends: Tensor, ids: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Keep the edges whose ends are not -1: with new ids from 0, and with their own."""
    kept = (ends >= 0).all(0)
    ends, ids = ends[:, kept], ids[kept].long()
    fresh = torch.arange(len(ids), device=ids.device)
    return storage.from_coordinates(ends, fresh, (size, size)), storage.from_coordinates(ends, ids, (size, size))


def _with_mappings(pairs: Sequence[tuple[Tensor, Tensor]], return_mapping: bool) -> list[Tensor]:
    return [pair[side] for side in range(1 + return_mapping) for pair in pairs]


def _all_ids(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [], [torch.int64] * len(outputs)


def _check_count(num_args: int, given: int) -> None:
    if num_args != given:
        raise ValueError(f"num_args is {num_args}, but there are {given} inputs")


@_graph_operator("_contrib_dgl_adjacency", shapes=same_shape, types=fixed_type(torch.float32))
def adjacency(data: Tensor) -> Tensor:
    """The graph with a float32 1 for each edge."""
    graph = _edges(data)
    return storage.from_coordinates(graph._indices(), torch.ones(graph._nnz(), device=data.device), graph.shape)


def _subgraph_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return [], [shape and shape * 2 for shape in inputs[1:]] * (1 + attrs.return_mapping)


@_graph_operator(
    "_contrib_dgl_subgraph",
    shapes=_subgraph_shapes,
    types=_all_ids,
    outputs=lambda attrs: (attrs.num_args - 1) * (1 + attrs.return_mapping),
)
def subgraph(graph: Tensor, *data: Tensor, num_args: int, return_mapping: bool) -> list[Tensor]:
    """For each ascending list of vertices, the edges among them with new ids; then, if asked, each with the old ids."""
    _check_count(num_args, 1 + len(data))
    graph, count = _edges(graph), max(graph.shape)
    places = [_places(_vertices(listed, count), count) for listed in data]
    pairs = [_renumbered(at[graph._indices()], graph._values(), len(listed)) for at, listed in zip(places, data)]
    return _with_mappings(pairs, return_mapping)


@_graph_operator(
    "_contrib_dgl_graph_compact",
    shapes=lambda inputs, outputs, attrs: ([], [(n, n) for n in attrs.graph_sizes] * (1 + attrs.return_mapping)),
    types=_all_ids,
    outputs=lambda attrs: len(attrs.graph_sizes) * (1 + attrs.return_mapping),
)
def compact(*graph_data: Tensor, return_mapping: bool, graph_sizes: Shape) -> list[Tensor]:
    """Drop the unused rows and columns of sampled graphs, which their vertices follow, as ``dgl_subgraph`` would."""
    if len(graph_data) != 2 * len(graph_sizes):
        raise ValueError(f"{len(graph_sizes)} sizes need as many graphs, and then as many lists of vertices")
    pairs = []
    for size, graph, listed in zip(graph_sizes, map(_edges, graph_data), graph_data[len(graph_sizes) :]):
        rows, targets = graph._indices()
        columns = _places(_vertices(listed[:size], graph.shape[1]), graph.shape[1])[targets]
        pairs.append(_renumbered(torch.stack([rows.masked_fill(rows >= size, -1), columns]), graph._values(), size))
    return _with_mappings(pairs, return_mapping)


def _neighborhood(
    graph: Tensor, weights: Tensor | None, seeds: Tensor, hops: int, neighbors: int, limit: int
) -> list[Tensor]:
    """Walk outwards from the seeds, hop by hop, until there are ``limit`` vertices."""
    (sources, targets), offsets = graph._indices(), storage.row_offsets(graph).tolist()
    layers = dict.fromkeys(_vertices(seeds, len(graph)).tolist(), 0)
    if len(layers) > limit:
        raise ValueError(f"there are {len(layers)} seeds, and max_num_vertices is {limit}")
    chosen: list[int] = []
    for hop in range(hops):
        for vertex in [vertex for vertex, layer in layers.items() if layer == hop]:
            ends = targets[offsets[vertex] : offsets[vertex + 1]]
            # The shortest of exponential waits are a weighted choice without replacement.
            waits = torch.empty(len(ends), device=ends.device).exponential_() / (
                1 if weights is None else weights[ends]
            )
            picked = waits.argsort()[:neighbors]
            for edge, end in zip((picked + offsets[vertex]).tolist(), ends[picked].tolist()):
                if end in layers or len(layers) < limit:
                    layers.setdefault(end, hop + 1)
                    chosen.append(edge)
    edges, vertices = targets.new_tensor(sorted(chosen)), targets.new_tensor(sorted(layers))
    rows = _places(vertices, len(graph))[sources[edges]]
    unused = [-1] * (limit - len(layers))
    chances = [] if weights is None else [torch.cat([weights[vertices], weights.new_zeros(len(unused))])]
    return [
        targets.new_tensor([*sorted(layers), *unused, len(layers)]),
        storage.from_coordinates(
            torch.stack([rows, targets[edges]]), graph._values()[edges].long(), (limit, len(graph))
        ),
        *chances,
        targets.new_tensor([*map(layers.get, sorted(layers)), *unused]),
    ]


def _sampled(graph: Tensor, weights: Tensor | None, seeds: Sequence[Tensor], *sizes: int) -> list[Tensor]:
    graph = _edges(graph)
    if graph.shape[0] != graph.shape[1] or (weights is not None and weights.shape != graph.shape[:1]):
        raise ValueError("the graph must be square, with one probability for each vertex")
    return [result for kind in zip(*[_neighborhood(graph, weights, x, *sizes) for x in seeds]) for result in kind]


def _sampler(name: str, weighted: bool) -> Callable[..., object]:
    def lists(attrs: Attrs) -> int:
        return attrs.num_args - 1 - weighted

    def shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
        limit = attrs.max_num_vertices
        kinds = [(limit + 1,), inputs[0] and (limit, inputs[0][1]), *[(limit,)] * (1 + weighted)]
        return [], [shape for shape in kinds for _ in range(lists(attrs))]

    def types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
        kinds = [torch.int64, torch.int64, *[torch.float32] * weighted, torch.int64]
        return [], [dtype for dtype in kinds for _ in range(lists(attrs))]

    return _graph_operator(
        name, shapes=shapes, types=types, outputs=lambda attrs: lists(attrs) * (3 + weighted), random=True
    )


@_sampler("_contrib_dgl_csr_neighbor_uniform_sample", weighted=False)
def uniform_sample(
    csr_matrix: Tensor,
    *seed_arrays: Tensor,
    num_args: int,
    num_hops: int = 1,
    num_neighbor: int = 2,
    max_num_vertices: int = 100,
) -> list[Tensor]:
    """From each list of seeds, follow up to ``num_neighbor`` random edges of each vertex, for ``num_hops`` hops.

    It gives each sample's vertices, ascending and with their count at the end; then each one's edges, with a row for
    each of its vertices; and then the hop at which each vertex was reached. Unused places hold -1.
    """
    _check_count(num_args, 1 + len(seed_arrays))
    return _sampled(csr_matrix, None, seed_arrays, num_hops, num_neighbor, max_num_vertices)


@_sampler("_contrib_dgl_csr_neighbor_non_uniform_sample", weighted=True)
def weighted_sample(
    csr_matrix: Tensor,
    probability: Tensor,
    *seed_arrays: Tensor,
    num_args: int,
    num_hops: int = 1,
    num_neighbor: int = 2,
    max_num_vertices: int = 100,
) -> list[Tensor]:
    """The same as the uniform sampler, by each neighbour's ``probability``. The vertices' own come before the hops."""
    _check_count(num_args, 2 + len(seed_arrays))
    return _sampled(csr_matrix, probability.detach().float(), seed_arrays, num_hops, num_neighbor, max_num_vertices)
