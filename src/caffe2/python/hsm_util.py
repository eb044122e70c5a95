"""Building the tree for ``HSoftmax``."""

from collections.abc import Iterable

from caffe2._ops.hierarchy import lay_out
from caffe2.proto import hsm_pb2


def create_node_with_words(words: Iterable[int], name: str = "node") -> hsm_pb2.NodeProto:
    """Make a node that chooses among these words."""
    return hsm_pb2.NodeProto(name=name, word_ids=words)


def create_node_with_nodes(nodes: Iterable[hsm_pb2.NodeProto], name: str = "node") -> hsm_pb2.NodeProto:
    """Make a node that chooses among copies of these nodes."""
    return hsm_pb2.NodeProto(name=name, children=nodes)


def create_hierarchy(tree_proto: hsm_pb2.TreeProto) -> hsm_pb2.HierarchyProto:
    """Give each node of the tree its ``offset`` in the weight's rows, and return each word's path."""
    return lay_out(tree_proto)
