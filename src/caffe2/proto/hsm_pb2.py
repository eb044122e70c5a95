"""The tree of a hierarchical softmax, and each word's path through it."""

from typing import TYPE_CHECKING, Any

from caffe2.proto._schema import define

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


_MESSAGES = {
    "NodeProto": "1 children: NodeProto[], 2 word_ids: int32[], 3 offset: int32, 4 name: string, 5 scores: float[]",
    "TreeProto": "1 root_node: NodeProto",
    "HierarchyProto": "1 size: int32, 2 paths: PathProto[]",
    "PathProto": "1 word_id: int32, 2 path_nodes: PathNodeProto[]",
    "PathNodeProto": "1 index: int32, 2 length: int32, 3 target: int32",
}

define(globals(), _MESSAGES, {})
