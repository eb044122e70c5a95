import pytest

import mxnet as mx


@pytest.mark.api("2.0")
def test_converted_values(original):
    node = mx._ffi.convert_to_node({"names": ["a", "b", "c"]})
    names = node["names"]
    original([type(node).__name__, len(node), "names" in node, node.get("other", 7)])
    original([type(names).__name__, names.tag, len(names), str(names[-1]), type(names[0]).__name__])
