"""Image classifiers, with the parameter names of Apache MXNet's weight files."""

from mxnet.gluon.model_zoo.vision import _parts, densenet, inception, mobilenet, resnet, squeezenet, vgg
from mxnet.gluon.model_zoo.vision.alexnet import *
from mxnet.gluon.model_zoo.vision.densenet import *
from mxnet.gluon.model_zoo.vision.inception import *
from mxnet.gluon.model_zoo.vision.mobilenet import *
from mxnet.gluon.model_zoo.vision.resnet import *
from mxnet.gluon.model_zoo.vision.squeezenet import *
from mxnet.gluon.model_zoo.vision.vgg import *


def get_model(name: str, **kwargs: object) -> _parts.Classifier:
    """Make a model by a name such as ``resnet50_v1``, ``mobilenetv2_1.0`` or ``vgg16_bn``.

    With ``pretrained=True``, its ImageNet weights are loaded from the folder ``root`` onto ``ctx`` (or ``device``).
    Other arguments, such as ``classes``, go to the family's class.
    """
    return _parts.row_of(_parts.MODELS, name.lower(), "Model")(**kwargs)
