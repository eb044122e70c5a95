"""A softmax over a tree of words. A node chooses among its children and then its words, by a run of weights."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

import numpy as np
import torch
from torch import Tensor

from caffe2._base import protos
from caffe2._ops.operands import matrix
from caffe2._ops.pullback import pulled_back
from caffe2._ops.registry import define
from caffe2.proto import hsm_pb2
from mixtape.ops.unlisted import checked_indices

Step = tuple[int, int, int]  # a node's first row, its number of rows, and the right choice


def lay_out(tree: hsm_pb2.TreeProto) -> hsm_pb2.HierarchyProto:
    """Give the nodes their rows, parents first, and list the words' paths."""
    hierarchy = hsm_pb2.HierarchyProto(size=0)

    def visit(node: hsm_pb2.NodeProto, path: list[dict[str, int]]) -> None:
        node.offset, count = hierarchy.size, len(node.children) + len(node.word_ids)
        hierarchy.size += count
        ways = [[*path, {"index": node.offset, "length": count, "target": target}] for target in range(count)]
        for child, way in zip(node.children, ways):
            visit(child, way)
        for word, way in zip(node.word_ids, ways[len(node.children) :]):
            hierarchy.paths.add(word_id=word, path_nodes=way)

    visit(tree.root_node, [])
    return hierarchy


def _paths(text: str) -> dict[int, list[Step]]:
    paths = protos.parse(hsm_pb2.HierarchyProto, protos.raw(text), "the hierarchy").paths
    return {path.word_id: [(node.index, node.length, node.target) for node in path.path_nodes] for path in paths}


Paths = Annotated[Mapping[int, Sequence[Step]], _paths]
Tree = Annotated[hsm_pb2.TreeProto, lambda text: protos.parse(hsm_pb2.TreeProto, protos.raw(text), "the tree")]


@define("HSoftmax", outputs=(2, 2), grad="I0 I1 I2 I3 O1 G0 > D0 D1 D2 _0", sized_by=[3])
def _hierarchical_softmax(x: Tensor, weight: Tensor, bias: Tensor, labels: Tensor, *, hierarchy: Paths) -> list[Tensor]:
    """Each row's cross entropy, summed along its label's path, and the scores and softmax of each node on the way."""
    x, losses, seen = matrix(x if x.ndim > 1 else x[None], 1), [x.new_empty(0)], [x.new_empty(0)]
    for row, label in zip(x, labels.flatten().tolist(), strict=True):
        if label not in hierarchy:
            raise ValueError(f"the hierarchy has no word {label}")
        loss = x.new_zeros(1)
        for first, count, target in hierarchy[label]:
            scores = bias.narrow(0, first, count).addmv(weight.narrow(0, first, count).flatten(1), row)
            loss = loss - scores.log_softmax(0)[target]
            seen += [scores, scores.softmax(0)]
        losses.append(loss)
    return [torch.cat(losses), torch.cat(seen)]


@define("HSoftmaxGradient", outputs=(4, 4))
def _hierarchical_softmax_gradient(
    x: Tensor, weight: Tensor, bias: Tensor, labels: Tensor, seen: Tensor, dy: Tensor, *, hierarchy: Paths
) -> list[Tensor]:
    def losses(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return _hierarchical_softmax(x, weight, bias, labels, hierarchy=hierarchy)[0]

    return [*pulled_back(losses, dy, x, weight, bias), torch.zeros_like(seen)]


@define("HSoftmaxSearch", outputs=(2, 2), grad="")
def _search(
    x: Tensor, weight: Tensor, bias: Tensor, *, tree: Tree, topN: int = 5, beam: float = 0.01, hierarchy: str = ""
) -> list[object]:
    """The names and losses of each row's ``topN`` likeliest nodes and words, by choices that cost below ``beam``."""
    scores = torch.addmm(bias, matrix(x if x.ndim > 1 else x[None], 1), weight.flatten(1).T)

    def reached(node: hsm_pb2.NodeProto, row: Tensor, so_far: float) -> Iterator[tuple[float, bytes]]:
        choices = [*node.children, *node.word_ids]
        for choice, cost in zip(choices, row.narrow(0, node.offset, len(choices)).log_softmax(0).neg().tolist()):
            if cost < beam:
                yield so_far + cost, (str(choice) if isinstance(choice, int) else choice.name).encode()
                yield from () if isinstance(choice, int) else reached(choice, row, so_far + cost)

    names, losses = np.full((len(scores), topN), b"", object), x.new_zeros(len(scores), topN)
    for at, row in enumerate(scores):
        for rank, (loss, name) in enumerate(heapq.nsmallest(topN, reached(tree.root_node, row, 0))):
            names[at, rank], losses[at, rank] = name, loss
    return [names, losses]


@define("HuffmanTreeHierarchy", grad="")
def _huffman_tree(labels: Tensor, *, num_classes: int) -> np.ndarray:
    """A binary tree, as the bytes of a ``TreeProto``, in which the commoner labels have the shorter paths."""
    counts = checked_indices(labels.flatten(), num_classes, "label").bincount(minlength=num_classes).tolist()
    heap: list[tuple[int, int, object]] = sorted((count, word, word) for word, count in enumerate(counts))
    for number in range(num_classes, max(2 * num_classes - 1, 2)):
        pair = [heapq.heappop(heap) for _ in heap[:2]]
        node = {
            "word_ids": [x for *_, x in pair if isinstance(x, int)],
            "children": [x for *_, x in pair if isinstance(x, dict)],
        }
        heapq.heappush(heap, (sum(count for count, *_ in pair), number, node))
    tree = hsm_pb2.TreeProto(root_node=heap[0][2])
    lay_out(tree)
    return np.array([tree.SerializeToString()], object)
