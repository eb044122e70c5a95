"""Well-known networks, and their published weights."""

from mxnet.gluon.model_zoo import model_store, vision
