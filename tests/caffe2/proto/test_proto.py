import pickle

import numpy as np
from google.protobuf import text_format

from caffe2.proto import caffe2_pb2, metanet_pb2
from caffe2.python import core, utils


def describe(message):
    def default(field):
        return field.default_value if field.has_default_value else None

    def repeated(field):
        return field.is_repeated if hasattr(field, "is_repeated") else field.label == field.LABEL_REPEATED

    return {
        "fields": {x.name: [x.number, x.type, repeated(x), x.GetOptions().packed, default(x)] for x in message.fields},
        "enums": {enum.name: {x.name: x.number for x in enum.values} for enum in message.enum_types},
        "nested": {inner.name: describe(inner) for inner in message.nested_types},
    }


def test_the_schema_is_the_originals(original):
    original({name: describe(message) for name, message in caffe2_pb2.DESCRIPTOR.message_types_by_name.items()})
    original([dict(caffe2_pb2.DeviceTypeProto.items()), caffe2_pb2.CUDA, caffe2_pb2.HIP, core.DataType.DOUBLE])
    original({name: describe(message) for name, message in metanet_pb2.DESCRIPTOR.message_types_by_name.items()})


def test_an_operator_has_the_originals_bytes_and_text(original):
    arguments = {"f": 0.5, "i": np.int64(3), "b": True, "s": "é", "fs": np.float32([1, 2]), "ns": (1, 2), "ss": ["a"]}
    arguments.update(empty=[], none=None, net=caffe2_pb2.NetDef(name="inner"), random_seed=7)
    with core.NameScope("a"), core.DeviceScope(core.DeviceOption(caffe2_pb2.CUDA, 1), node_name="n"):
        op = core.CreateOperator("T", ["x", core.BlobReference("w")], "y", control_input="c", engine="E", **arguments)
    original(op.SerializeToString())
    assert text_format.Parse(text_format.MessageToString(op), caffe2_pb2.OperatorDef()) == op


def test_messages_pickle():
    net = caffe2_pb2.NetDef(name="n", op=[core.CreateOperator("Relu", "x", "y")])
    assert pickle.loads(pickle.dumps(net)) == net


def test_text_reads_as_editors_save_it():
    for content in (b'name: "n"\n', b'\xef\xbb\xbfname: "n"\r\n', caffe2_pb2.NetDef(name="n").SerializeToString()):
        assert utils.TryReadProtoWithClass(caffe2_pb2.NetDef, content).name == "n"
