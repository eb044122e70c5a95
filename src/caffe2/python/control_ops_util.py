"""Adding If and While operators to a net."""

from caffe2._compose.subnets import add_if_op, add_while_op, get_external_blob_names

__all__ = ["add_if_op", "add_while_op", "get_external_blob_names"]
