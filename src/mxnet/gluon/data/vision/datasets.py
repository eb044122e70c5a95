"""Datasets whose samples are an image, as uint8 height x width x channels, and its label."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from mixtape.core.errors import MXValueError, warn
from mixtape.formats import files, tables
from mixtape.formats.files import PathLike
from mixtape.formats.labels import cast, read_list
from mxnet.base import data_dir
from mxnet.gluon.data.dataset import Dataset, RecordFileDataset, _DownloadedDataset
from mxnet.gluon.data.downloaded import obtain, obtain_members
from mxnet.image.image import decoded, imread
from mxnet.ndarray._feeding import from_tensor, from_values
from mxnet.recordio import unpack

__all__ = [
    "CIFAR10", "CIFAR100", "MNIST", "FashionMNIST", "ImageFolderDataset", "ImageListDataset", "ImageRecordDataset",
]  # fmt: skip

Transform = Callable[[Any, Any], object] | None


class _Public(_DownloadedDataset):
    _namespace: str

    def __init__(self, root: PathLike | None = None, train: bool = True, transform: Transform = None) -> None:
        self._train = train
        super().__init__(os.path.join(data_dir(), "datasets", self._namespace) if root is None else root, transform)


class MNIST(_Public):
    """Handwritten digits of 28 x 28 x 1 (LeCun, Cortes and Burges). ``root`` defaults to a folder in $MXNET_HOME.

    A sample is a uint8 image and an int32 label. Files that ``root`` lacks are downloaded, and so the tests skip the
    example.

    Example:
        >>> digits = mx.gluon.data.vision.MNIST(train=False)  # doctest: +SKIP
        >>> len(digits), digits[0][0].shape  # doctest: +SKIP
        (10000, (28, 28, 1))
    """

    _namespace = "mnist"
    _train_data = "train-images-idx3-ubyte.gz", "6c95f4b05d2bf285e1bfb0e7960c31bd3b3f8a7d"
    _train_label = "train-labels-idx1-ubyte.gz", "2a80914081dc54586dbdf242f9805a6b8d2a15fc"
    _test_data = "t10k-images-idx3-ubyte.gz", "c3a25af1f52dad7f726cce8cacb138654b760d48"
    _test_label = "t10k-labels-idx1-ubyte.gz", "763e7fa3757d93b0cdec073cef058b2004252c17"

    def _get_data(self) -> None:
        wanted = (self._train_data, self._train_label) if self._train else (self._test_data, self._test_label)
        image_file, label_file = (obtain(self._root, self._namespace, *file) for file in wanted)
        pixels, labels = tables.read_idx(image_file, 3), tables.read_idx(label_file, 1)
        if len(pixels) != len(labels):
            raise MXValueError(f"{image_file} holds {len(pixels)} images, but {label_file} {len(labels)} labels")
        self._data, self._label = from_tensor(torch.from_numpy(pixels[..., None])), labels.astype(np.int32)


class FashionMNIST(MNIST):
    """Zalando's pictures of clothes, in MNIST's format."""

    _namespace = "fashion-mnist"
    _train_data = "train-images-idx3-ubyte.gz", "0cf37b0d40ed5169c6b3aba31069a9770ac9043d"
    _train_label = "train-labels-idx1-ubyte.gz", "236021d52f1e40852b06a4c3008d8de8aef1e40b"
    _test_data = "t10k-images-idx3-ubyte.gz", "626ed6a7c06dd17c0eec72fa3be1740f146a2863"
    _test_label = "t10k-labels-idx1-ubyte.gz", "17f9ab60e7257a1620f4ad76bbbaf857c3920701"


class CIFAR10(_Public):
    """Photographs of 32 x 32 x 3 in 10 classes (Krizhevsky, 2009), from the binary edition."""

    _namespace = "cifar10"
    _archive_file = "cifar-10-binary.tar.gz", "fab780a1e191a7eda0f345501ccd62d20f7ed891"
    _train_files: Sequence[str] = [f"data_batch_{number}.bin" for number in range(1, 6)]
    _test_files: Sequence[str] = ["test_batch.bin"]
    _label_bytes, _label_column = 1, 0

    def _read_batch(self, filename: str) -> tuple[np.ndarray, np.ndarray]:
        content, width = files.read(filename), self._label_bytes + 3 * 32 * 32
        if not content or len(content) % width:
            cause = files.impostor(content) or f"it is truncated, or its records are not {width} bytes long"
            raise MXValueError(f"cannot read {filename}: {cause}")
        rows = np.frombuffer(content, np.uint8).reshape(-1, width)
        pixels = rows[:, self._label_bytes :].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        return pixels, rows[:, self._label_column].astype(np.int32)

    def _get_data(self) -> None:
        names = self._train_files if self._train else self._test_files
        batches = map(self._read_batch, obtain_members(self._root, self._namespace, self._archive_file, names))
        pixels, self._label = map(np.concatenate, zip(*batches))
        self._data = from_tensor(torch.from_numpy(pixels))


class CIFAR100(CIFAR10):
    """Like CIFAR10, in 20 classes, or with ``fine_label`` in 100."""

    _namespace = "cifar100"
    _archive_file = "cifar-100-binary.tar.gz", "a0bb982c76b83111308126cc779a992fa506b90b"
    _train_files, _test_files, _label_bytes = ["train.bin"], ["test.bin"], 2

    def __init__(
        self, root: PathLike | None = None, fine_label: bool = False, train: bool = True, transform: Transform = None
    ) -> None:
        self._label_column = int(fine_label)
        super().__init__(root, train, transform)


class ImageRecordDataset(RecordFileDataset):
    """The images and labels in a ``.rec`` file that has an ``.idx``: in colour, or grey if ``flag`` is 0."""

    def __init__(self, filename: PathLike, flag: int = 1, transform: Transform = None) -> None:
        super().__init__(filename)
        self._flag, self._transform = flag, transform

    def __getitem__(self, idx: int) -> Any:
        header, content = unpack(super().__getitem__(idx))
        image = decoded(content, f"image {idx} of {self.filename}", self._flag)
        return (image, header.label) if self._transform is None else self._transform(image, header.label)


class _ImageFiles(Dataset):
    items: list[tuple[str, Any]]
    _flag: int
    _transform: Transform = None

    def __getitem__(self, idx: int) -> Any:
        path, label = self.items[idx]
        image = imread(path, self._flag)
        return (image, label) if self._transform is None else self._transform(image, label)

    def __len__(self) -> int:
        return len(self.items)


class ImageFolderDataset(_ImageFiles):
    """JPEG and PNG files in a folder for each class. ``synsets`` names the classes; ``items`` has (path, label).

    A sample is a uint8 image of shape (height, width, channels), and the class's position among the sorted folders.

    Example:
        >>> import os, PIL.Image
        >>> os.makedirs("pets/cat")
        >>> PIL.Image.new("RGB", (6, 4)).save("pets/cat/tom.png")
        >>> pets = mx.gluon.data.vision.ImageFolderDataset("pets")
        >>> pets.synsets, pets[0][0].shape, pets[0][1]
        (['cat'], (4, 6, 3), 0)
    """

    def __init__(self, root: PathLike, flag: int = 1, transform: Transform = None) -> None:
        self._root, self._flag, self._transform = os.path.expanduser(root), flag, transform
        self._exts = [".jpg", ".jpeg", ".png"]
        self._list_images(self._root)

    def _list_images(self, root: str) -> None:
        names = sorted(os.listdir(root))
        self.synsets = [name for name in names if os.path.isdir(os.path.join(root, name))]
        self.items, skipped = [], [os.path.join(root, name) for name in sorted(set(names) - set(self.synsets))]
        for label, folder in enumerate(self.synsets):
            for name in sorted(os.listdir(os.path.join(root, folder))):
                path = os.path.join(root, folder, name)
                if os.path.splitext(name)[1].lower() in self._exts and not name.startswith("._"):
                    self.items.append((path, label))
                else:
                    skipped.append(path)
        if skipped:
            warn(f"{len(skipped)} file(s) are no images in a class's folder and are left out, such as {skipped[0]}")


class ImageListDataset(_ImageFiles):
    """The images under ``root`` that a ``.lst`` file names, or a list of [label or labels, path].

    Labels are float32, or all keep 64 bits if that would change a whole number among them.
    """

    def __init__(self, root: PathLike = ".", imglist: Any = None, flag: int = 1) -> None:
        self._root, self._flag = os.path.expanduser(root), flag
        if isinstance(imglist, str | os.PathLike):
            entries = [entry for _, entry in read_list(os.path.join(self._root, imglist))]
        elif imglist is None:
            raise ValueError("imglist must be a .lst file, or a list of [label, path]")
        else:
            entries = [(np.ravel(row[:-1]), row[-1]) for row in imglist]
        labels = [label for label, _ in entries]
        try:
            labels = [cast(label, np.float32, "") for label in labels]
        except MXValueError:
            widest = np.result_type(*{label.dtype for label in labels})
            labels = [cast(label, widest, "write all labels as whole numbers") for label in labels]
        self.items = [(os.path.join(self._root, path), from_values(x)) for x, (_, path) in zip(labels, entries)]
