import numpy as np

from op_cases import Case, floats

GRAPH = np.array([[0, 1, 2, 0], [3, 0, 0, 4], [0, 5, 0, 0], [6, 0, 7, 0]])
SEEDS = np.array([0])
NEAR = {"num_hops": 1, "num_neighbor": 1, "max_num_vertices": 3}


def one_neighbour_of_0(vertices, edges, *rest):
    other = vertices[1]
    assert other in (1, 2) and vertices.tolist() == [0, other, -1, 2] and rest[-1].tolist() == [0, 1, -1]
    assert edges[0, other] == edges.sum() == GRAPH[0, other]


CASES = [
    Case("_contrib_dgl_adjacency", [GRAPH], reference=lambda graph: floats(graph != 0)),
    Case(
        "_contrib_dgl_subgraph",
        [GRAPH, np.array([0, 1, 3])],
        {"num_args": 2, "return_mapping": True},
        reference=lambda graph, at: [np.array([[0, 0, 0], [1, 0, 2], [3, 0, 0]]), graph[at][:, at]],
    ),
    Case(
        "_contrib_dgl_graph_compact",
        [np.array([[0, 0, 0, 4], [0, 6, 0, 0], [0, 0, 0, 0]]), np.array([1, 3, -1, 2])],
        {"return_mapping": True, "graph_sizes": (2,)},
        reference=lambda *_: [np.array([[0, 0], [1, 0]]), np.array([[0, 4], [6, 0]])],
    ),
    Case("_contrib_dgl_csr_neighbor_uniform_sample", [GRAPH, SEEDS], {"num_args": 2, **NEAR}, check=one_neighbour_of_0),
    Case(
        "_contrib_dgl_csr_neighbor_non_uniform_sample",
        [GRAPH, floats([1, 1, 2, 1]), SEEDS],
        {"num_args": 3, **NEAR},
        check=one_neighbour_of_0,
        differentiable=(),
    ),
]
