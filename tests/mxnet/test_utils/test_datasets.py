import bz2
import gzip
import io
import struct
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from web import serving

import mxnet as mx
from mxnet import test_utils as utils


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Serve a folder on loopback, as the Gluon repository too, and work in another."""
    served, work = tmp_path / "served", tmp_path / "work"
    served.mkdir()
    work.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setenv("MXNET_GLUON_REPO", url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(work)
    yield served, url
    server.shutdown()
    server.server_close()


def test_download_keeps_what_is_there(site):
    served, url = site
    (served / "a.txt").write_text("first")
    assert utils.download(url + "a.txt") == "a.txt"
    (served / "a.txt").write_text("second")
    assert Path(utils.download(url + "a.txt")).read_text() == "first"
    assert Path(utils.download(url + "a.txt", overwrite=True)).read_text() == "second"
    assert Path(utils.download(url + "a.txt", "b.txt", "new/folder")) == Path("new/folder/b.txt")
    models = {"net": {"symbol": url + "a.txt", "params": url + "a.txt"}}
    assert utils.download_model("other", meta_info=models) == (None, 0)
    prefix, epoch = utils.download_model("net", "models", models)
    assert Path(f"{prefix}-{epoch:04}.params").is_file() and Path(f"{prefix}-symbol.json").is_file()


def test_archives(site):
    served, url = site
    folder = served / "gluon/dataset/cifar10"
    folder.mkdir(parents=True)
    for path in (served / "a.zip", folder / "cifar10-b9ac2870.zip"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("cifar/train.rec", "zipped")
    (served / "b.bz2").write_bytes(bz2.compress(b"packed"))
    utils.get_zip_data("zip", url + "a.zip", "a.zip")
    utils.get_cifar10()
    utils.get_bz2_data("bz2", "b.txt", url + "b.bz2", "b.bz2")
    assert Path("zip/cifar/train.rec").read_text() == Path("data/cifar/train.rec").read_text() == "zipped"
    assert {path.name: path.read_text() for path in Path("bz2").iterdir()} == {"b.txt": "packed"}


def test_mnist(site):
    folder = site[0] / "gluon/dataset/mnist"
    folder.mkdir(parents=True)
    images, labels = np.random.randint(256, size=(4, 28, 28), dtype="uint8"), np.uint8([7, 0, 9, 3])
    for part in ("train", "t10k"):
        for kind, array in (("images-idx3", images), ("labels-idx1", labels)):
            header = struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape)
            (folder / f"{part}-{kind}-ubyte.gz").write_bytes(gzip.compress(header + array.tobytes()))
    mnist = utils.get_mnist()
    assert mnist["test_label"].tolist() == labels.tolist() and mnist["train_data"].dtype == np.float32
    utils.assert_allclose(mnist["train_data"], images[:, None] / 255, rtol=1e-6)
    for shape in ((784,), (1, 28, 28)):
        assert [next(batches).data[0].shape for batches in utils.get_mnist_iterator(2, shape)] == [(2, *shape)] * 2
    Path("data/t10k-labels-idx1-ubyte.gz").write_bytes(gzip.compress(b"\0\0\x08\x01\0\0\0\x04\x07"))
    with pytest.raises(ValueError, match=r"t10k-labels.* not a whole IDX file"):
        utils.get_mnist()


def test_dummy_iterator_repeats_the_first_batch():
    batches = utils.DummyIter(mx.io.NDArrayIter(np.arange(4), batch_size=2))
    assert [next(batches).data[0].asnumpy().tolist() for _ in range(3)] == [[0, 1]] * 3


def test_an_archive_whose_unpacking_failed_is_not_taken_for_done(tmp_path, monkeypatch):
    def interrupted(source, target):
        target.write(source.read(2))
        raise KeyboardInterrupt

    monkeypatch.setenv("no_proxy", "*")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("set/rows.txt", "whole")
    with serving({"/set.zip": content.getvalue()}) as address:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("shutil.copyfileobj", interrupted)
            mx.test_utils.get_zip_data(tmp_path, f"{address}/set.zip", "set.zip")
        assert not list(tmp_path.iterdir())
        mx.test_utils.get_zip_data(tmp_path, f"{address}/set.zip", "set.zip")
    assert (tmp_path / "set" / "rows.txt").read_text() == "whole" and (tmp_path / "set.zip").exists()
