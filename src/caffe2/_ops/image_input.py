"""ImageInput: batches of decoded, resized, cropped and normalized images, in OpenCV's order of blue, green and red."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import KW_ONLY, dataclass
from math import sqrt
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from caffe2._base import protos, tensors
from caffe2._ops.readers import DBReader
from caffe2._ops.registry import MANY, Generator, Given, define
from caffe2.proto import caffe2_pb2, caffe_pb2
from mixtape.compile.backends.native import pixels  # noqa: F401, as it speeds up imresize
from mixtape.core.attributes import Floats, Shape
from mixtape.formats import images
from mixtape.ops.image_geometry import imresize

Box = tuple[int, int, int, int]  # top, left, height and width
Draws = np.random.Generator
_BY_AREA = 3
_GREY = np.array([0.114, 0.587, 0.299], np.float32)
# The principal components of ImageNet's colours, for red, green and blue, and their spreads.
_COMPONENTS = np.array(
    [[-144.7125, 183.396, 102.2295], [-148.104, -1.1475, -207.57], [-148.818, -177.174, 107.1765]], np.float32
)
_SPREADS = np.array([0.2175, 0.0188, 0.0045], np.float32)
_SINGLE, _SPARSE, _DENSE, _WEIGHTED_SPARSE, _SINGLE_WEIGHTED, _EMBEDDING = range(6)


def _resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    return imresize(torch.from_numpy(image.copy()), w=width, h=height, interp=_BY_AREA).numpy()


@dataclass
class _Framing:
    """Which part of an image is taken, at which size.

    The shorter side becomes ``scale``, or a size within ``random_scale``, or at least ``minsize``; with ``warp``, both
    do. A square of ``crop`` is then cut: in training anywhere, and with ``mirror`` flipped half of the time. With
    ``scale_jitter_type`` 1, training takes a box of random area and proportions instead.
    """

    _: KW_ONLY
    crop: int
    scale: int = -1
    minsize: int = -1
    random_scale: Shape = (-1, -1)
    warp: bool = False
    mirror: bool = False
    is_test: bool = False
    scale_jitter_type: Literal[0, 1] = 0
    bounding_ymin: int = -1
    bounding_xmin: int = -1
    bounding_height: int = -1
    bounding_width: int = -1

    def _check_frame(self) -> None:
        self._side = self.random_scale[0] if self.random_scale[0] > 0 else max(self.scale, self.minsize)
        if (self.scale > 0 and self.minsize > 0) or not 0 < self.crop <= self._side:
            raise ValueError("give one of scale and minsize, which cannot be less than crop")

    def _inception_box(self, height: int, width: int, draws: Draws) -> Box | None:
        for _ in range(10):
            area, ratio = draws.uniform(0.08, 1) * height * width, draws.uniform(3 / 4, 4 / 3)
            tall, wide = int(sqrt(area / ratio)), int(sqrt(area * ratio))
            if 0 < tall <= height and 0 < wide <= width:
                return int(draws.integers(height - tall + 1)), int(draws.integers(width - wide + 1)), tall, wide
        return None

    def _scaled(self, image: np.ndarray, draws: Draws) -> np.ndarray:
        height, width = image.shape[:2]
        if self.scale_jitter_type and not self.is_test and (box := self._inception_box(height, width, draws)):
            return _resized(image[box[0] : box[0] + box[2], box[1] : box[1] + box[3]], self.crop, self.crop)
        is_random = self.random_scale[0] > 0
        side = int(draws.integers(self.random_scale[0], self.random_scale[1] + 1)) if is_random else self._side
        size = (side, side) if self.warp else tuple(n * side // min(height, width) for n in (height, width))
        is_needed = size != (height, width) if self.scale > 0 or is_random else size[0] > height or size[1] > width
        return _resized(image, *size) if is_needed else image

    def framed(self, image: np.ndarray, box: Box | None, draws: Draws) -> np.ndarray:
        """Cut an image to its bounding box, if that fits, and then scale and crop it."""
        top, left, height, width = box or (
            self.bounding_ymin,
            self.bounding_xmin,
            self.bounding_height,
            self.bounding_width,
        )
        if min(top, left, height, width) >= 0 and top + height <= image.shape[0] and left + width <= image.shape[1]:
            image = image[top : top + height, left : left + width]
        image = self._scaled(image, draws)
        top, left = (
            (n - self.crop) // 2 if self.is_test else draws.integers(n - self.crop + 1) for n in image.shape[:2]
        )
        image = image[top : top + self.crop, left : left + self.crop]
        return image[:, ::-1] if self.mirror and not self.is_test and draws.random() < 0.5 else image


@dataclass
class _Loader(_Framing):
    """Makes a sample of a record: a Datum with ``use_caffe_datum``, or else TensorProtos.

    Those hold the image, the label, for ``label_type`` 3 and 4 its weights, the further outputs, and perhaps a box.
    """

    _: KW_ONLY
    color: bool = True
    use_caffe_datum: bool = False
    mean: float = 0.0
    std: float = 1.0
    mean_per_channel: Floats = ()
    std_per_channel: Floats = ()
    color_jitter: bool = False
    img_saturation: float = 0.4
    img_brightness: float = 0.4
    img_contrast: float = 0.4
    color_lighting: bool = False
    color_lighting_std: float = 0.1
    label_type: Literal[0, 1, 2, 3, 4, 5] = 0
    num_labels: int = 0
    output_sizes: Shape = ()

    def __post_init__(self) -> None:
        self._check_frame()
        self._mean = np.array(self.mean_per_channel or self.mean, np.float32)
        self._std = np.array(self.std_per_channel or self.std, np.float32)
        if not {self._mean.size, self._std.size} <= {1, 3 if self.color else 1}:
            raise ValueError("mean_per_channel and std_per_channel need a number for each channel")
        if self.label_type not in (_SINGLE, _SINGLE_WEIGHTED) and self.num_labels <= 0:
            raise ValueError("this label_type needs num_labels")

    def _decoded(self, content: bytes) -> np.ndarray:
        return images.decode(content, images.COLOR if self.color else images.GREY)[..., ::-1]

    def _label(self, label: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self.label_type in (_SPARSE, _WEIGHTED_SPARSE):
            dense = np.zeros(self.num_labels, label.dtype)
            dense[label.astype(int)] = weights if self.label_type == _WEIGHTED_SPARSE else 1
            return dense
        return label.reshape(() if self.label_type in (_SINGLE, _SINGLE_WEIGHTED) else self.num_labels)

    def _parsed(self, record: bytes, extras: int) -> tuple[np.ndarray, list[np.ndarray], Box | None]:
        if self.use_caffe_datum:
            datum = protos.parse(caffe_pb2.Datum, record, "a record")
            if datum.encoded:
                return self._decoded(datum.data), [np.array(datum.label, np.int32)], None
            planes = np.frombuffer(datum.data, np.uint8).reshape(datum.channels, datum.height, datum.width)
            return planes.transpose(1, 2, 0), [np.array(datum.label, np.int32)], None
        first, *rest = protos.parse(caffe2_pb2.TensorProtos, record, "a record").protos
        if first.data_type == caffe2_pb2.TensorProto.STRING:
            image = self._decoded(first.string_data[0])
        else:
            image = np.atleast_3d(tensors.from_protos([first]))
        label, *others = map(tensors.elements_of, rest)
        weights = others.pop(0) if self.label_type == _WEIGHTED_SPARSE else label
        if len(others) < extras:
            raise ValueError(f"a record has too few tensors for {extras + 2} outputs")
        further = [x.reshape(size) for x, size in zip(others[:extras], self.output_sizes or [1] * extras)]
        return image, [self._label(label, weights), *further], tuple(others[extras]) if others[extras:] else None

    def _jittered(self, image: np.ndarray, draws: Draws) -> np.ndarray:
        for kind in draws.permutation(3) if self.color_jitter else ():
            spread, grey = (self.img_saturation, self.img_brightness, self.img_contrast)[kind], image @ _GREY[:, None]
            factor = np.float32(1 + draws.uniform(-spread, spread))
            image = image * factor + (grey, 0, grey.mean())[kind] * (1 - factor)
        if self.color_lighting:
            shift = _COMPONENTS @ (_SPREADS * draws.normal(0, self.color_lighting_std, 3).astype(np.float32))
            image = image + shift[::-1]
        return image

    def sample(self, record: bytes, extras: int, seed: int) -> list[np.ndarray]:
        """Give the image, its label and its further outputs."""
        (image, labels, box), draws = self._parsed(record, extras), np.random.default_rng(seed)
        if image.shape[2] != (3 if self.color else 1):
            image = image.repeat(3, 2) if self.color else (image @ _GREY[:, None]).round().astype(np.uint8)
        image = self.framed(image, box, draws).astype(np.float32)
        image = self._jittered(image, draws) if self.color and not self.is_test else image
        return [(image - self._mean) / self._std, *labels]


@define("ImageInput", outputs=(2, MANY), shared=_Loader, grad="", stateful=True, random=True)
def _image_input(
    reader: DBReader,
    *,
    batch_size: int,
    decode_threads: int = 4,
    use_gpu_transform: bool = False,
    output_type: int | str = "float",
    loader: Given[_Loader],
    generator: Generator,
    outputs: int,
    device: torch.device,
) -> list[Tensor]:
    """Give images in NHWC, or with ``use_gpu_transform`` in NCHW and ``output_type``, and their labels."""
    seeds = torch.randint(2**62, (batch_size,), generator=generator, device=device).tolist()
    with ThreadPoolExecutor(max(min(decode_threads, torch.get_num_threads()), 1)) as pool:
        samples = list(pool.map(loader.sample, reader.take(batch_size), [outputs - 2] * batch_size, seeds))
    batch, *labels = (torch.from_numpy(np.stack(column)).to(device) for column in zip(*samples))
    if use_gpu_transform:
        batch = (
            batch.permute(0, 3, 1, 2)
            .contiguous()
            .to(tensors.dtype_of({"float32": "float"}.get(str(output_type), output_type)))
        )
    return [batch, *labels]
