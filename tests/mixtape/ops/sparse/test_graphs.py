import numpy as np
import pytest

import mxnet as mx
from mxnet.ndarray import contrib


def ids(*values):
    return mx.nd.array(values, dtype="int64")


@pytest.fixture
def graph():
    parts = np.arange(9) * 10, [1, 2, 3, 0, 2, 0, 4, 4, 1], [0, 3, 5, 7, 8, 9]
    return mx.nd.sparse.csr_matrix(parts, shape=(5, 5), dtype="int64")


def stored(csr):
    return csr.shape, csr.data, csr.indices, csr.indptr


def test_cutting(graph, original):
    original(stored(contrib.dgl_adjacency(graph)))
    original(list(map(stored, contrib.dgl_subgraph(graph, ids(0, 1, 4), ids(1, 2), return_mapping=True))))


def test_sampling_every_neighbour(graph, original):
    sizes = {"num_hops": 2, "num_neighbor": 9, "max_num_vertices": 6}
    results = contrib.dgl_csr_neighbor_uniform_sample(graph, ids(3, 3), ids(4, 1), num_args=3, **sizes)
    for vertices, edges, hops in (results[0::2], results[1::2]):
        count = int(vertices[-1].asscalar())
        compact = contrib.dgl_graph_compact(edges, vertices, graph_sizes=count, return_mapping=False)
        original([vertices[:count], stored(edges), hops[:count], stored(compact)])


def test_neighbours_come_by_their_probability(graph):
    chances, seeds = mx.nd.array([1, 0.75, 0, 0.25, 1]), [ids(0)] * 400
    results = contrib.dgl_csr_neighbor_non_uniform_sample(graph, chances, *seeds, num_neighbor=1, max_num_vertices=2)
    chosen = np.array([vertices[1].asscalar() for vertices in results[:400]])
    assert set(chosen) == {1, 3} and (chosen == 1).mean() == pytest.approx(0.75, abs=0.07)


def test_a_full_sample_has_no_edge_that_leaves_it(graph):
    vertices, edges, _ = contrib.dgl_csr_neighbor_uniform_sample(graph, ids(0), num_neighbor=3, max_num_vertices=3)
    assert set(edges.indices.asnumpy()) == set(vertices[1:3].asnumpy())


@pytest.mark.parametrize(("vertices", "cause"), [((2, 0), "ascending"), ((0, 5), r"\[0, 5\)")])
def test_bad_vertices(graph, vertices, cause):
    with pytest.raises(mx.MXNetError, match=cause):
        contrib.dgl_subgraph(graph, ids(*vertices), return_mapping=False)
