import pickle
from operator import attrgetter

import mxnet as mx

CLASSES = """
    gluon.nn.Conv2D gluon.nn.MaxPool2D gluon.nn.BatchNorm gluon.nn.HybridSequential gluon.nn.Dense gluon.Block
    gluon.rnn.LSTMCell gluon.data.vision.transforms.ToTensor gluon.utils.HookHandle image.ResizeAug image.ImageIter
    image.ImageDetIter metric.Accuracy metric.MSE optimizer.Adam optimizer.SGD optimizer.Updater rnn.FusedRNNCell
    mod.Module sym.Symbol nd.NDArray init.Xavier io.DataDesc
"""


def test_classes_are_pickled_under_the_originals_paths(original):
    kinds = attrgetter(*CLASSES.split())(mx)
    original([f"{kind.__module__}.{kind.__name__}" for kind in kinds])
    assert pickle.loads(pickle.dumps(kinds)) == kinds
