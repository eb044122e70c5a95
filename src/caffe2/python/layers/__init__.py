"""The layers of a LayerModelHelper, which has each as a method. Importing this package registers them."""

from caffe2.python.layers import dense, losses, sampling, sparse, structure, weighting
