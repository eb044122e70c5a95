"""Message classes from a table of fields, in a private descriptor pool, with no generated code."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.internal import builder

_Field = descriptor_pb2.FieldDescriptorProto
_LABELS = {"": _Field.LABEL_OPTIONAL, "!": _Field.LABEL_REQUIRED, "[]": _Field.LABEL_REPEATED}
_LABELS["[packed]"] = _Field.LABEL_REPEATED
_FIELD = re.compile(r"(\d+) (\w+): ([\w.]+)(!|\[\w*\]|)(?: = (\w+))?")
_POOL = descriptor_pool.DescriptorPool()


def define(
    module: dict[str, Any], messages: Mapping[str, str], enums: Mapping[str, str], uses: Sequence[str] = ()
) -> None:
    """Fill a ``*_pb2`` module's namespace.

    A field reads ``number name: type = default``, where ``!`` after the type means required and ``[]`` repeated.
    An enum lists its names from zero, with ``-`` for a gap. A dotted name is nested in a message listed earlier.
    ``uses`` names the files whose messages these hold.
    """
    path = module["__name__"].removesuffix("_pb2").replace(".", "/")
    file = descriptor_pb2.FileDescriptorProto(name=f"{path}.proto", package="caffe2", dependency=uses)
    scopes: dict[str, Any] = {}
    for full_name, fields in messages.items():
        outer, _, name = full_name.rpartition(".")
        message = scopes[full_name] = (scopes[outer].nested_type if outer else file.message_type).add(name=name)
        for number, field_name, kind, label, default in _FIELD.findall(fields):
            field = message.field.add(name=field_name, number=int(number), label=_LABELS[label])
            if kind.islower():
                field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
            else:
                field.type = _Field.TYPE_ENUM if kind in enums else _Field.TYPE_MESSAGE
                field.type_name = f".caffe2.{kind}"
            if default:
                field.default_value = default
            if label == "[packed]":
                field.options.packed = True
    for full_name, values in enums.items():
        outer, _, name = full_name.rpartition(".")
        enum = (scopes[outer] if outer else file).enum_type.add(name=name)
        for number, value in enumerate(values.split()):
            if value != "-":
                enum.value.add(name=value, number=number)
    module["DESCRIPTOR"] = descriptor = _POOL.AddSerializedFile(file.SerializeToString())
    builder.BuildTopDescriptorsAndMessages(descriptor, module["__name__"], module)
