"""Residual networks: ResNet for ImageNet and for CIFAR, and ResNeXt."""

import logging

from caffe2._compose.references import BlobName
from caffe2.python import brew
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.initializers import Fill
from caffe2.python.models._head import Ending, finish

# The number of blocks in each stage, by the network's depth, and each stage's first stride.
RESNEXT_BLOCK_CONFIG = {18: (2, 2, 2, 2), 34: (3, 4, 6, 3), 50: (3, 4, 6, 3), 101: (3, 4, 23, 3)}
RESNEXT_BLOCK_CONFIG |= {152: (3, 8, 36, 3), 200: (3, 24, 36, 3)}
RESNEXT_STRIDES = [1, 2, 2, 2]


class ResNetBuilder:
    """Adds layers to ``model`` after ``prev_blob``, which then names the last one's output.

    ``no_bias`` is for the convolutions, and ``is_test``, ``bn_epsilon`` and ``bn_momentum`` for the batch norms.
    """

    def __init__(
        self,
        model: ModelHelper,
        prev_blob: BlobName,
        no_bias: bool | int,
        is_test: bool,
        bn_epsilon: float = 1e-5,
        bn_momentum: float = 0.9,
    ) -> None:
        self.model, self.prev_blob, self.no_bias, self.is_test = model, prev_blob, int(bool(no_bias)), is_test
        self.bn_epsilon, self.bn_momentum = bn_epsilon, bn_momentum
        self.comp_count = self.comp_idx = 0  # the block's number, and that of the convolution in it

    def _name(self, kind: str) -> str:
        return f"comp_{self.comp_count}_{kind}_{self.comp_idx}"

    def _convolved(self, x: BlobName, name: str, inputs: int, outputs: int, **window: int) -> BlobName:
        filler: Fill = ("MSRAFill", {})
        return brew.conv(self.model, x, name, inputs, outputs, weight_init=filler, no_bias=self.no_bias, **window)

    def _normalized(self, x: BlobName, name: str, width: int, **settings: float) -> BlobName:
        settings = settings or {"epsilon": self.bn_epsilon, "momentum": self.bn_momentum}
        return brew.spatial_bn(self.model, x, name, width, is_test=self.is_test, **settings)

    def add_conv(
        self, in_filters: int, out_filters: int, kernel: int, stride: int = 1, group: int = 1, pad: int = 0
    ) -> BlobName:
        """Add a convolution from ``in_filters`` channels to ``out_filters``."""
        self.comp_idx += 1
        window = {"kernel": kernel, "stride": stride, "group": group, "pad": pad}
        self.prev_blob = self._convolved(self.prev_blob, self._name("conv"), in_filters, out_filters, **window)
        return self.prev_blob

    def add_relu(self) -> BlobName:
        """Add a rectifier, in place."""
        self.prev_blob = brew.relu(self.model, self.prev_blob, self.prev_blob)
        return self.prev_blob

    def add_spatial_bn(self, num_filters: int) -> BlobName:
        """Add a batch norm of ``num_filters`` channels."""
        self.prev_blob = self._normalized(self.prev_blob, self._name("spatbn"), num_filters)
        return self.prev_blob

    def _add_block(
        self, layers: list[tuple[int, ...]], stride: int | None, normalizes: bool, **shortcut_norm: float
    ) -> None:
        """Add ``add_conv``'s ``layers``, and the block's input to them, which with a ``stride`` is projected."""
        shortcut, self.comp_idx = self.prev_blob, 0
        for position, layer in enumerate(layers):
            if position:
                self.add_relu()
            self.add_conv(*layer)
            if normalizes:
                self.add_spatial_bn(layer[1])
        if stride:
            name, width = f"shortcut_projection_{self.comp_count}", layers[-1][1]
            shortcut = self._convolved(shortcut, name, layers[0][0], width, kernel=1, stride=stride)
            shortcut = self._normalized(shortcut, f"{name}_spatbn", width, **shortcut_norm) if normalizes else shortcut
        self.prev_blob = brew.sum(self.model, [shortcut, self.prev_blob], self._name("sum"))
        self.add_relu()
        self.comp_count, self.comp_idx = self.comp_count + 1, self.comp_idx + 1

    def add_bottleneck(
        self,
        input_filters: int,
        base_filters: int,
        output_filters: int,
        stride: int = 1,
        group: int = 1,
        spatial_batch_norm: bool = True,
    ) -> int:
        """Add a block that narrows to ``base_filters`` for a 3x3 convolution with this ``stride`` and ``group``.

        Returns the number of channels that it gives.
        """
        middle = base_filters, base_filters, 3, stride, group, 1
        layers = [(input_filters, base_filters, 1), middle, (base_filters, output_filters, 1)]
        projects = output_filters != input_filters or stride != 1
        self._add_block(layers, stride if projects else None, spatial_batch_norm)
        return output_filters

    def add_simple_block(
        self, input_filters: int, num_filters: int, down_sampling: bool = False, spatial_batch_norm: bool = True
    ) -> None:
        """Add a block of two 3x3 convolutions. ``down_sampling`` halves the height and width."""
        stride = 2 if down_sampling else 1
        layers: list[tuple[int, ...]] = [
            (input_filters, num_filters, 3, stride, 1, 1),
            (num_filters, num_filters, 3, 1, 1, 1),
        ]
        projects = num_filters != input_filters or down_sampling
        self._add_block(layers, stride if projects else None, spatial_batch_norm, epsilon=1e-3)


def create_resnet_32x32(
    model: ModelHelper, data: BlobName, num_input_channels: int, num_groups: int, num_labels: int, is_test: bool = False
) -> BlobName:
    """Add the network for 32x32 images, with ``2 * num_groups`` blocks in each of 3 stages, and return its softmax."""
    x = brew.conv(model, data, "conv1", num_input_channels, 16, kernel=3, stride=1)
    x = brew.relu(model, brew.spatial_bn(model, x, "conv1_spatbn", 16, epsilon=1e-3, is_test=is_test), "relu1")
    builder, width = ResNetBuilder(model, x, no_bias=0, is_test=is_test), 16
    for wider in (each for each in (16, 32, 64) for _ in range(2 * num_groups)):
        builder.add_simple_block(width, wider, down_sampling=wider != width)
        width = wider
    x = brew.average_pool(model, builder.prev_blob, "final_avg", kernel=8, stride=1)
    return brew.softmax(model, brew.fc(model, x, "last_out", 64, num_labels), "softmax")


def create_resnext(
    model: ModelHelper,
    data: BlobName,
    num_input_channels: int,
    num_labels: int,
    num_layers: int,
    num_groups: int,
    num_width_per_group: int,
    label: BlobName | None = None,
    is_test: bool = False,
    no_loss: bool = False,
    no_bias: bool | int = 1,
    conv1_kernel: int = 7,
    conv1_stride: int = 2,
    final_avg_kernel: int = 7,
    log: logging.Logger | None = None,
    bn_epsilon: float = 1e-5,
    bn_momentum: float = 0.9,
) -> Ending:
    """Add a ResNeXt of depth ``num_layers``, whose first 3x3 convolutions have ``num_groups`` of that width each.

    Returns the scores with ``no_loss``, else their softmax, and with a ``label`` the loss too. The last pooling is
    global, whatever ``final_avg_kernel`` is. As in Caffe2, ``bn_epsilon`` and ``bn_momentum`` reach only the first
    batch norm. ``log`` is told of a depth that there is no layout for.
    """
    if num_layers not in RESNEXT_BLOCK_CONFIG:
        cause = f"num_layers must be one of {sorted(RESNEXT_BLOCK_CONFIG)}, not {num_layers}"
        if log:
            log.error(cause)
        raise ValueError(cause)
    stem = ResNetBuilder(model, data, no_bias, is_test, bn_epsilon, bn_momentum)
    x = stem._convolved(data, "conv1", num_input_channels, 64, kernel=conv1_kernel, stride=conv1_stride, pad=3)
    x = stem._normalized(x, "conv1_spatbn_relu", 64)
    x = brew.max_pool(model, brew.relu(model, x, x), "pool1", kernel=3, stride=2, pad=1)
    builder, width = ResNetBuilder(model, x, no_bias, is_test), 64
    for stage, (count, stride) in enumerate(zip(RESNEXT_BLOCK_CONFIG[num_layers], RESNEXT_STRIDES)):
        inner, outer = (num_groups * num_width_per_group) << stage, (64 if num_layers < 50 else 256) << stage
        for block in range(count):
            width = builder.add_bottleneck(width, inner, outer, 1 if block else stride, num_groups)
    x = brew.average_pool(model, builder.prev_blob, "final_avg", kernel=final_avg_kernel, stride=1, global_pooling=True)
    return finish(model, brew.fc(model, x, f"last_out_L{num_labels}", width, num_labels), label, no_loss)


def create_resnet50(
    model: ModelHelper,
    data: BlobName,
    num_input_channels: int,
    num_labels: int,
    label: BlobName | None = None,
    is_test: bool = False,
    no_loss: bool = False,
    no_bias: bool | int = 0,
    conv1_kernel: int = 7,
    conv1_stride: int = 2,
    final_avg_kernel: int = 7,
) -> Ending:
    """Add ResNet-50, which is ``create_resnext`` with 50 layers and one group of 64."""
    rest = label, is_test, no_loss, no_bias, conv1_kernel, conv1_stride, final_avg_kernel
    return create_resnext(model, data, num_input_channels, num_labels, 50, 1, 64, *rest)
