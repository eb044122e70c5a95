"""Naming public classes by MXNet's modules, wherever they are written here, since pickles hold the name."""

import inspect
import sys

# For each of MXNet's modules, the files here whose classes it offers.
_HOMES = {
    "gluon.nn.basic_layers": ("gluon.nn._normalization", "gluon.nn._containers"),
    "gluon.nn.conv_layers": ("gluon.nn._convolution", "gluon.nn._pooling"),
    "gluon.contrib.nn.basic_layers": ("gluon.nn._normalization",),
    "gluon.data.vision.transforms": ("gluon.data.vision.transforms.image",),
    "gluon.utils": ("gluon.hooks",),
    "image.image": ("image.augmenters", "image.iterators"),
    "image.detection": ("image.iterators",),
    "metric": ("metric.base", "metric.classification", "metric.regression"),
    "optimizer.optimizer": ("optimizer.adaptive", "optimizer.descent", "optimizer.updater"),
    "rnn.rnn_cell": ("rnn.base", "rnn.composite", "rnn.fused", "rnn.gated"),
}

for _home, _files in _HOMES.items():
    _module = sys.modules[f"mxnet.{_home}"]
    for _file in _files:
        for _name, _value in vars(sys.modules[f"mxnet.{_file}"]).items():
            _is_defined_there = inspect.isclass(_value) and _value.__module__ == f"mxnet.{_file}"
            if _is_defined_there and getattr(_module, _name, None) is _value and not _name.startswith("_"):
                _value.__module__ = _module.__name__
