"""Messages to and from bytes."""

from google.protobuf.message import Message

from caffe2._base import protos


def serialize_protobuf_struct(protobuf_struct: Message) -> bytes:
    """Write a message."""
    return protobuf_struct.SerializeToString()


def deserialize_protobuf_struct(serialized_protobuf: bytes, struct_type: type[protos.M]) -> protos.M:
    """Read a message of this class."""
    return struct_type.FromString(serialized_protobuf)
