"""ShuffleNet V2."""

from caffe2._compose.references import BlobName
from caffe2.python import brew
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.initializers import Fill
from caffe2.python.models._head import Ending, finish

# The channels of the stem, of the three stages and of the last convolution, by the network's width.
OUTPUT_CHANNELS = {"0.5x": [24, 48, 96, 192, 1024], "1.0x": [24, 116, 232, 464, 1024]}
OUTPUT_CHANNELS |= {"1.5x": [24, 176, 352, 704, 1024], "2.0x": [24, 244, 488, 976, 2048]}
_MSRA: Fill = ("MSRAFill", {})


class ShuffleNetV2Builder:
    """Adds layers to ``model`` after ``data``. ``prev_blob`` names the last unit's output.

    Channels are shuffled among ``num_groups``. ``detection`` starts each branch with a further depthwise convolution.
    """

    def __init__(
        self,
        model: ModelHelper,
        data: BlobName,
        num_input_channels: int,
        num_labels: int,
        num_groups: int = 2,
        width: str = "1.0x",
        is_test: bool = False,
        detection: bool = False,
        bn_epsilon: float = 1e-5,
    ) -> None:
        self.model = model
        self.prev_blob = data
        self.num_input_channels = num_input_channels
        self.num_labels = num_labels
        self.num_groups, self.output_channels, self.stage_repeats = num_groups, OUTPUT_CHANNELS[width], [3, 7, 3]
        self.is_test, self.detection, self.bn_epsilon = is_test, detection, bn_epsilon

    def create(self) -> None:
        """Add the whole network, and leave its scores in ``last_out``."""
        model, (width, *stages, last) = self.model, self.output_channels
        x = brew.conv(model, self.prev_blob, "stage1_conv", self.num_input_channels, width, 3, _MSRA, stride=2)
        self.prev_blob = brew.max_pool(model, x, "stage1_pool", kernel=3, stride=2)
        for stage, (wider, repeats) in enumerate(zip(stages, self.stage_repeats), 2):
            self.add_spatial_ds_unit(f"stage{stage}_stride2", width, wider)
            width = wider
            for repeat in range(1, repeats + 1):
                self.add_basic_unit(f"stage{stage}_stride1_repeat{repeat}", width)
        self.last_conv = brew.conv(model, self.prev_blob, "conv5", width, last, kernel=1)
        self.avg_pool = brew.average_pool(model, self.last_conv, "avg_pool", kernel=7)
        self.last_out = brew.fc(model, self.avg_pool, f"last_out_L{self.num_labels}", last, self.num_labels)

    def _layer(self, x: BlobName, names: tuple[str, str], inputs: int, outputs: int, **window: int) -> BlobName:
        x = brew.conv(self.model, x, names[0], inputs, outputs, weight_init=_MSRA, **window)
        return brew.spatial_bn(self.model, x, names[1], outputs, epsilon=self.bn_epsilon, is_test=self.is_test)

    def add_conv1x1_bn(self, prev_blob: BlobName, blob: str, in_channels: int, out_channels: int) -> BlobName:
        """Add a 1x1 convolution named ``blob``, a batch norm and a rectifier."""
        x = self._layer(prev_blob, (blob, f"{blob}_bn"), in_channels, out_channels, kernel=1)
        return brew.relu(self.model, x, x)

    def add_dwconv3x3_bn(self, prev_blob: BlobName, blob: str, channels: int, stride: int) -> BlobName:
        """Add a depthwise 3x3 convolution named ``blob``, and a batch norm."""
        window = {"kernel": 3, "stride": stride, "pad": 1, "group": channels}
        return self._layer(prev_blob, (blob, f"{blob}_bn"), channels, channels, **window)

    def add_detection_unit(
        self, prev_blob: BlobName, prefix: str, in_channels: int, out_channels: int, kernel: int = 3, pad: int = 1
    ) -> BlobName:
        """Add a depthwise convolution that widens the view, and a batch norm."""
        names = f"{prefix}_conv", f"{prefix}_bn"
        return self._layer(prev_blob, names, in_channels, out_channels, kernel=kernel, pad=pad, group=in_channels)

    def _started(self, x: BlobName, branch: str, width: int) -> BlobName:
        return self.add_detection_unit(x, f"{branch}_detection", width, width) if self.detection else x

    def _finish(self, prefix: str, left: BlobName, right: BlobName, inputs: int, outputs: int, stride: int) -> None:
        """Add the right branch, and shuffle it with the left."""
        branch = f"{prefix}_right"
        right = self.add_conv1x1_bn(self._started(right, branch, inputs), f"{branch}_conv1", inputs, outputs)
        right = self.add_dwconv3x3_bn(right, f"{branch}_dwconv", outputs, stride)
        right = self.add_conv1x1_bn(right, f"{branch}_conv2", outputs, outputs)
        joined = brew.concat(self.model, [right, left], f"{prefix}_concat")
        self.prev_blob = self.model.net.ChannelShuffle(joined, f"{prefix}_ch_shuffle", group=self.num_groups, kernel=1)

    def add_spatial_ds_unit(self, prefix: str, in_channels: int, out_channels: int, stride: int = 2) -> None:
        """Add a unit whose branches both see all channels, and shrink the image by ``stride``."""
        x, half = self.prev_blob, out_channels // 2
        left = self._started(x, f"{prefix}_left", in_channels)
        left = self.add_dwconv3x3_bn(left, f"{prefix}left_dwconv", in_channels, stride)  # as checkpoints spell it
        left = self.add_conv1x1_bn(left, f"{prefix}_left_conv1", in_channels, half)
        self._finish(prefix, left, x, in_channels, half, stride)

    def add_basic_unit(self, prefix: str, in_channels: int, stride: int = 1) -> None:
        """Add a unit that passes half of the channels on as they are."""
        left, right = self.model.net.Split(self.prev_blob, [f"{prefix}_left", f"{prefix}_right"])
        self._finish(prefix, left, right, in_channels // 2, in_channels // 2, stride)


def create_shufflenet(
    model: ModelHelper,
    data: BlobName,
    num_input_channels: int,
    num_labels: int,
    label: BlobName | None = None,
    is_test: bool = False,
    no_loss: bool = False,
) -> Ending:
    """Add the network of width 1.0x. Returns what ``resnet.create_resnext`` does, by ``label`` and ``no_loss``."""
    builder = ShuffleNetV2Builder(model, data, num_input_channels, num_labels, is_test=is_test)
    builder.create()
    return finish(model, builder.last_out, label, no_loss)
