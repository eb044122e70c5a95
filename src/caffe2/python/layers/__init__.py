"""The layers of a LayerModelHelper, which has each as a method. Importing this package registers them.

Each also has a module under its own name, as in ``layers.batch_lr_loss.BatchLRLoss``.
"""

import re

from caffe2._base.modules import offer
from caffe2.python.layers import dense, layers, losses, sampling, sparse, structure, weighting

_WORD_STARTS = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

for _name, _layer in layers._LAYERS.items():
    offer(__name__, "build_index" if _name == "MapToRange" else _WORD_STARTS.sub("_", _name).lower(), {_name: _layer})
offer(__name__, "sampling_trainable_mixin", {"SamplingTrainableMixin": sampling.SamplingTrainableMixin})
