"""``brew``'s layers by family, as in ``helpers.conv.conv``. Called so, they take no defaults from an ``arg_scope``."""

from caffe2._base.modules import offer
from caffe2._compose.layers import LAYERS
from caffe2.python import brew

_FAMILIES = {
    "algebra": "transpose sum reduce_sum sub mat_mul arg_min batch_mat_mul sparse_lengths_sum_4bit_rowwise_sparse",
    "array_helpers": "concat depth_concat",
    "control_ops": "cond loop",
    "conv": "conv conv_nd conv_transpose group_conv group_conv_deprecated",
    "db_input": "db_input",
    "dropout": "dropout",
    "elementwise_linear": "elementwise_linear",
    "fc": "fc packed_fc",
    "nonlinearity": "prelu relu tanh",
    "normalization": "lrn softmax instance_norm spatial_bn spatial_gn layer_norm moments_with_running_stats",
    "pooling": "max_pool average_pool max_pool_with_index",
    "quantization": "fused_8bit_rowwise_quantized_to_float",
    "tools": "image_input",
    "train": "iter accuracy add_weight_decay",
}

for _family, _names in _FAMILIES.items():
    offer(__name__, _family, {name: LAYERS[name] for name in _names.split()})
offer(__name__, "arg_scope", {"arg_scope": brew.arg_scope, "get_current_scope": brew.get_current_scope})
