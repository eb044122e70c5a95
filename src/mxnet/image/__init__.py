"""Reading, resizing and augmenting images, and iterators over them."""

from mxnet.image import augmenters, detection, image, iterators
from mxnet.image.augmenters import *
from mxnet.image.detection import *
from mxnet.image.image import *
from mxnet.image.iterators import ImageDetIter, ImageIter

# Where MXNet keeps them.
vars(image).update({name: getattr(augmenters, name) for name in augmenters.__all__}, ImageIter=ImageIter)
vars(detection).update(ImageDetIter=ImageDetIter)
det = detection
