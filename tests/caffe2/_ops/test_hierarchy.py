"""The hierarchical softmax, against the original's."""

import numpy as np
from caffe2_cases import i32, run

from caffe2.proto import hsm_pb2
from caffe2.python import core, gradient_checker, hsm_util

rng = np.random.RandomState(0)
LAYER = [rng.randn(*shape).astype("f") for shape in [(3, 4), (8, 4), (8,)]]
LEAVES = [hsm_util.create_node_with_words([3, 0], "a"), hsm_util.create_node_with_words([1, 2, 4], "b")]
TREE = hsm_pb2.TreeProto(root_node=hsm_util.create_node_with_nodes(LEAVES, "root"))
TREE.root_node.word_ids.append(5)
HIERARCHY = hsm_util.create_hierarchy(TREE).SerializeToString()


def test_loss_and_search(original):
    original([HIERARCHY, TREE.SerializeToString()])
    original(run("HSoftmax", *LAYER, i32(5, 0, 2), outputs=2, hierarchy=HIERARCHY))
    names, losses = run("HSoftmaxSearch", *LAYER, outputs=2, tree=TREE.SerializeToString(), topN=5, beam=2.0)
    original([names.tolist(), losses])


def test_gradients():
    op = core.CreateOperator("HSoftmax", list("xwbl"), ["y", "seen"], hierarchy=HIERARCHY)
    checker = gradient_checker.GradientChecker(0.01, 0.01)
    assert all(checker.CheckSimple(op, [*LAYER, i32(5, 0, 2)], at, [0])[0] for at in range(3))


def test_huffman_tree(original):
    (text,) = run("HuffmanTreeHierarchy", np.repeat(np.arange(5), [9, 1, 4, 2, 20]), num_classes=5)[0]
    paths = hsm_util.create_hierarchy(hsm_pb2.TreeProto.FromString(text)).paths
    original({path.word_id: len(path.path_nodes) for path in paths})
