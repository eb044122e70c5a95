"""The networks of ``models`` are the original's, blob for blob, so that its checkpoints fit."""

import hashlib

import pytest

from caffe2.python import model_helper, utils
from caffe2.python.models import resnet, shufflenet


def detector(model):
    builder = shufflenet.ShuffleNetV2Builder(model, "data", 3, 5, width="0.5x", detection=True, is_test=True)
    builder.create()
    return builder.last_out


BUILDERS = {
    "resnet50": lambda model: resnet.create_resnet50(model, "data", 3, 10, label="label"),
    "resnext": lambda model: resnet.create_resnext(model, "data", 1, 4, 18, 2, 4, is_test=True, bn_epsilon=0.1),
    "cifar": lambda model: resnet.create_resnet_32x32(model, "data", 3, 1, 10),
    "shufflenet": lambda model: shufflenet.create_shufflenet(model, "data", 3, 10, no_loss=True),
    "detector": detector,
}


def described(op):
    hints = "use_cudnn", "exhaustive_search", "cudnn_exhaustive_search", "order"
    args = {key: x for key, x in utils.ArgsToDict(op.arg).items() if key not in hints}
    return op.type, *op.input, *op.output, sorted((k, list(x) if k == "shape" else x) for k, x in args.items())


@pytest.mark.parametrize("name", BUILDERS)
def test_network(name, original):
    model = model_helper.ModelHelper(name)
    result = BUILDERS[name](model)
    original([str(blob) for blob in result] if isinstance(result, tuple) else str(result))
    for net in (model.net, model.param_init_net):
        original(hashlib.sha1(repr([described(op) for op in net.Proto().op]).encode()).hexdigest())
