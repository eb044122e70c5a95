import pickle
from operator import attrgetter

import pytest

import mxnet as mx

# Where MXNet 1.9.1 and the first release both define a class, and so what their pickles name.
HOMES = {
    "gluon.nn.conv_layers": "gluon.nn.Conv2D gluon.nn.MaxPool2D",
    "gluon.nn.basic_layers": "gluon.nn.BatchNorm gluon.nn.HybridSequential gluon.nn.Dense",
    "gluon.block": "gluon.Block",
    "gluon.rnn.rnn_cell": "gluon.rnn.LSTMCell",
    "gluon.data.vision.transforms": "gluon.data.vision.transforms.ToTensor",
    "gluon.utils": "gluon.utils.HookHandle",
    "image.image": "image.ResizeAug image.ImageIter",
    "image.detection": "image.ImageDetIter",
    "metric": "metric.Accuracy metric.MSE",
    "optimizer.optimizer": "optimizer.Adam optimizer.SGD optimizer.Updater",
    "rnn.rnn_cell": "rnn.FusedRNNCell",
    "module.module": "mod.Module",
    "symbol.symbol": "sym.Symbol",
    "ndarray.ndarray": "nd.NDArray",
    "initializer": "init.Xavier",
    "io.io": "io.DataDesc",
}


@pytest.mark.parametrize(("home", "path"), [(home, path) for home in HOMES for path in HOMES[home].split()])
def test_a_class_is_found_where_old_pickles_name_it(home, path):
    kind = attrgetter(path)(mx)
    assert pickle.loads(f"cmxnet.{home}\n{kind.__name__}\n.".encode()) is kind
    assert pickle.loads(pickle.dumps(kind)) is kind


def test_the_names_that_programs_and_libraries_read():
    assert repr(type(mx.np.ones(1))) == "<class 'mxnet.numpy.ndarray'>"
    contexts = mx.nd.ones(1).context, mx.current_context(), mx.cpu_pinned().plain, mx.Context.parse("cpu(1)")
    assert {repr(type(ctx)) for ctx in contexts} == {"<class 'mxnet.context.Context'>"}
