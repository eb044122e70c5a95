# Written by tools/write_stubs.py.
from mxnet.numpy_extension.image import adjust_lighting as adjust_lighting
from mxnet.numpy_extension.image import crop as crop
from mxnet.numpy_extension.image import flip_left_right as flip_left_right
from mxnet.numpy_extension.image import flip_top_bottom as flip_top_bottom
from mxnet.numpy_extension.image import normalize as normalize
from mxnet.numpy_extension.image import random_brightness as random_brightness
from mxnet.numpy_extension.image import random_color_jitter as random_color_jitter
from mxnet.numpy_extension.image import random_contrast as random_contrast
from mxnet.numpy_extension.image import random_crop as random_crop
from mxnet.numpy_extension.image import random_flip_left_right as random_flip_left_right
from mxnet.numpy_extension.image import random_flip_top_bottom as random_flip_top_bottom
from mxnet.numpy_extension.image import random_hue as random_hue
from mxnet.numpy_extension.image import random_lighting as random_lighting
from mxnet.numpy_extension.image import random_resized_crop as random_resized_crop
from mxnet.numpy_extension.image import random_saturation as random_saturation
from mxnet.numpy_extension.image import resize as resize
from mxnet.numpy_extension.image import to_tensor as to_tensor
