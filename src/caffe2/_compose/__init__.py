"""What writes nets: references, operators, gradients and steps. ``caffe2.python.core`` is its public face."""

from mixtape.core.moved import MOVED

MOVED["caffe2._compose.arguments"] = "caffe2._base.protos"
