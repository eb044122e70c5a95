"""Fetching the data sets and models that tutorials use. A file that is already there is not fetched again."""

import bz2
import gzip
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from mixtape.formats import files, tables
from mxnet.gluon import utils
from mxnet.io import DataBatch, DataIter, MNISTIter, MXDataIter

__all__ = [
    "DummyIter", "download", "download_model", "get_bz2_data", "get_cifar10", "get_mnist", "get_mnist_iterator",
    "get_mnist_pkl", "get_mnist_ubyte", "get_zip_data",
]  # fmt: skip

_MNIST = {
    "train_data": "train-images-idx3-ubyte",
    "train_label": "train-labels-idx1-ubyte",
    "test_data": "t10k-images-idx3-ubyte",
    "test_label": "t10k-labels-idx1-ubyte",
}
_MNIST_PICKLE = "http://deeplearning.net/data/mnist/mnist.pkl.gz"
_MODEL_SITE = "http://data.mxnet.io/models/"
_MODELS = {
    "imagenet1k-inception-bn": ("imagenet/inception-bn/Inception-BN", 126),
    **{f"imagenet1k-resnet-{n}": (f"imagenet/resnet/{n}-layers/resnet-{n}", 0) for n in (18, 34, 50, 101, 152)},
    **{f"imagenet1k-resnext-{n}": (f"imagenet/resnext/{n}-layers/resnext-{n}", 0) for n in (50, 101)},
    "imagenet1k-resnext-101-64x4d": ("imagenet/resnext/101-layers/resnext-101-64x4d", 0),
    "imagenet11k-resnet-152": ("imagenet-11k/resnet-152/resnet-152", 0),
    **{f"imagenet11k-place365ch-resnet-{n}": (f"imagenet-11k-place365-ch/resnet-{n}", 0) for n in (50, 152)},
}


class DummyIter(DataIter):
    """An endless iterator over another's first batch, for timing a model without its input pipeline."""

    def __init__(self, real_iter: DataIter) -> None:
        super().__init__(real_iter.batch_size)
        self.real_iter = real_iter
        self.provide_data, self.provide_label = real_iter.provide_data, real_iter.provide_label
        self.the_batch = next(real_iter)

    def next(self) -> DataBatch:
        """Return the one batch."""
        return self.the_batch


def download(
    url: str, fname: str | None = None, dirname: str | None = None, overwrite: bool = False, retries: int = 5
) -> str:
    """Save ``url`` as ``fname``, by default its last part, in the folder ``dirname``. Returns the file's path.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("words.txt").write_text("here already, so nothing is fetched")
        >>> mx.test_utils.download("http://localhost/data/words.txt")
        'words.txt'
    """
    path = os.path.join(dirname or "", fname or url.rsplit("/", 1)[-1])
    if overwrite or not os.path.exists(path):
        utils.download(url, path, overwrite=overwrite, retries=retries)
    return path


def download_model(
    model_name: str, dst_dir: str = "./", meta_info: Mapping[str, Mapping[str, str]] | None = None
) -> tuple[str | None, int]:
    """Fetch a model, and return the prefix and epoch for ``load_checkpoint``, or ``(None, 0)`` for an unknown name.

    ``meta_info`` replaces the known models, with ``{name: {"symbol": url, "params": url}}``.
    """
    known = {
        name: {"symbol": f"{_MODEL_SITE}{stem}-symbol.json", "params": f"{_MODEL_SITE}{stem}-{epoch:04}.params"}
        for name, (stem, epoch) in _MODELS.items()
    }
    urls = (known if meta_info is None else meta_info).get(model_name)
    if urls is None:
        return None, 0
    prefix = os.path.join(dst_dir, model_name)
    download(urls["symbol"], f"{prefix}-symbol.json")
    download(urls["params"], f"{prefix}-0000.params")
    return prefix, 0


def _dataset_url(folder: str, name: str) -> str:
    return utils._get_repo_file_url(f"gluon/dataset/{folder}", name)


def _decompress(opener: Callable[[str], BufferedIOBase], archive: str, target: str) -> None:
    with opener(archive) as source, files.replacing(target) as file:
        shutil.copyfileobj(source, file)


def _mnist_archive(name: str, path: str) -> str:
    # MXNet 1.9 left these in the working folder.
    if path == "data" and os.path.exists(f"{name}.gz"):
        return f"{name}.gz"
    return download(_dataset_url("mnist", f"{name}.gz"), dirname=path)


def get_mnist(path: str = "data") -> dict[str, np.ndarray]:
    """Return MNIST's ``train_data``, ``train_label``, ``test_data`` and ``test_label``; images are NCHW, in [0, 1]."""
    arrays = {
        key: tables.read_idx(_mnist_archive(name, path), 3 if "images" in name else 1) for key, name in _MNIST.items()
    }
    return {
        key: array.astype(np.int8) if array.ndim == 1 else array[:, None].astype(np.float32) / 255
        for key, array in arrays.items()
    }


def get_mnist_ubyte(path: str = "data") -> None:
    """Put MNIST's four files, uncompressed, into ``path``."""
    os.makedirs(path, exist_ok=True)
    for name in _MNIST.values():
        if not os.path.exists(target := os.path.join(path, name)):
            _decompress(gzip.open, _mnist_archive(name, path), target)


def get_mnist_pkl() -> None:
    """Put ``mnist.pkl.gz`` into the folder ``data``."""
    download(_MNIST_PICKLE, dirname="data")


def get_mnist_iterator(
    batch_size: int, input_shape: tuple[int, ...], num_parts: int = 1, part_index: int = 0, path: str = "data"
) -> tuple[MXDataIter, MXDataIter]:
    """Return iterators over MNIST's training and test sets. Images are flat unless ``input_shape`` has three axes."""
    get_mnist_ubyte(path)
    flat = len(input_shape) != 3

    def iterator(part: str) -> MXDataIter:
        image, label = (os.path.join(path, _MNIST[f"{part}_{kind}"]) for kind in ("data", "label"))
        return MNISTIter(
            image=image, label=label, batch_size=batch_size, flat=flat, num_parts=num_parts, part_index=part_index
        )

    return iterator("train"), iterator("test")


def _unzip(url: str, folder: str) -> None:
    """Only whole files take their names, and the archive last, since callers take those as signs that all is done."""
    os.makedirs(folder or ".", exist_ok=True)
    kept = Path(folder, url.rsplit("/", 1)[-1])
    with tempfile.TemporaryDirectory(".tmp", ".", folder or ".") as scratch:
        archive, unpacked = kept if kept.exists() else download(url, "archive.zip", scratch), Path(scratch, "unpacked")
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(unpacked)
        for path in sorted(unpacked.rglob("*")):
            target = Path(folder, path.relative_to(unpacked))
            if path.is_dir():
                target.mkdir(exist_ok=True)
            else:
                shutil.move(path, target)
        os.replace(archive, kept)


def get_cifar10(path: str = "data") -> None:
    """Put CIFAR-10's ``train.rec``, ``test.rec`` and their lists into ``path``/cifar."""
    names = ("train.rec", "test.rec", "train.lst", "test.lst")
    if not all(os.path.exists(os.path.join(path, "cifar", name)) for name in names):
        _unzip(_dataset_url("cifar10", "cifar10-b9ac2870.zip"), path)


def get_zip_data(data_dir: str, url: str, data_origin_name: str) -> None:
    """Fetch a zip file into ``data_dir`` and unpack it there, unless ``data_origin_name`` is there already."""
    if not os.path.exists(os.path.join(data_dir, data_origin_name)):
        _unzip(url, data_dir)


def get_bz2_data(data_dir: str, data_name: str, url: str, data_origin_name: str) -> None:
    """Fetch a bz2 file as ``data_origin_name`` and replace it by its content, ``data_name``, both in ``data_dir``."""
    if not os.path.exists(target := os.path.join(data_dir, data_name)):
        archive = download(url, data_origin_name, data_dir)
        _decompress(bz2.open, archive, target)
        os.remove(archive)
