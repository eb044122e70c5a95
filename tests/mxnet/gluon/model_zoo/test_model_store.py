"""Fetching weights, from a server on loopback."""

import functools
import hashlib
import http.server
import threading
import zipfile
from types import SimpleNamespace

import pytest
from layer_checks import assert_same

import mxnet as mx
from mxnet.gluon.model_zoo import model_store, vision

NAME = "mobilenet0.25"


@pytest.fixture
def store(tmp_path, monkeypatch):
    served = tmp_path / "served"
    (served / "gluon/models").mkdir(parents=True)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("MXNET_GLUON_REPO", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MXNET_HOME", str(tmp_path / "home"))

        def publish(content, sent=None):
            monkeypatch.setitem(model_store._model_sha1, NAME, hashlib.sha1(content).hexdigest())
            stem = f"{NAME}-{model_store.short_hash(NAME)}"
            archive = served / f"gluon/models/{stem}.zip"
            with zipfile.ZipFile(archive, "w") as zipped:
                zipped.writestr(f"{stem}.params", sent or content)
                zipped.writestr("other.params", "not asked for")
            return archive, tmp_path / f"home/models/{stem}.params"

        yield SimpleNamespace(publish=publish)
        server.shutdown()


@pytest.mark.parametrize("where", ["ctx", "device"])
def test_pretrained_weights_are_loaded(where, store, tmp_path):
    net, x = vision.mobilenet0_25(classes=2), mx.nd.ones((1, 3, 8, 8), mx.cpu(1))
    net.initialize(mx.init.Xavier(), mx.cpu(1))
    expected = net(x)
    net.save_parameters(tmp_path / "saved")
    store.publish((tmp_path / "saved").read_bytes())
    loaded = vision.get_model(NAME, pretrained=True, classes=2, root=tmp_path / "own", **{where: mx.cpu(1)})
    assert loaded.output.weight.list_ctx() == [mx.cpu(1)] and len(list((tmp_path / "own").iterdir())) == 1
    assert (loaded(x) == expected).asnumpy().all()
    assert_same([loaded.output.weight.data()], [net.output.weight.data()])


def test_a_file_is_fetched_once_and_purged(store):
    archive, target = store.publish(b"weights")
    assert model_store.get_model_file(NAME) == str(target) and list(target.parent.iterdir()) == [target]
    archive.unlink()
    assert model_store.get_model_file(NAME) == str(target) and target.read_bytes() == b"weights"
    (target.parent / "notes.txt").touch()
    model_store.purge()
    assert [path.name for path in target.parent.iterdir()] == ["notes.txt"]


def test_a_damaged_file_is_replaced(store):
    _, target = store.publish(b"weights")
    target.parent.mkdir(parents=True)
    target.write_bytes(b"weig")
    with pytest.warns(UserWarning, match="fetched again"):
        model_store.get_model_file(NAME)
    assert target.read_bytes() == b"weights"


def test_a_zip_put_in_the_folder_is_used_and_kept(store):
    archive, target = store.publish(b"weights")
    target.parent.mkdir(parents=True)
    supplied = archive.rename(target.with_suffix(".zip"))
    model_store.get_model_file(NAME)
    assert target.read_bytes() == b"weights" and supplied.exists()


@pytest.mark.parametrize("fault", ["404", "SHA-1", "not a zip", "more than"])
def test_a_failure_says_where_the_file_goes_and_leaves_nothing(fault, store, monkeypatch):
    archive, target = store.publish(b"weights", b"other weights")
    if fault == "404":
        archive.unlink()
    elif fault == "not a zip":
        archive.write_text("plain words")
    elif fault == "more than":
        monkeypatch.setattr(model_store, "_MAX_BYTES", 4)
    with pytest.raises(OSError, match=fault) as caught:
        model_store.get_model_file(NAME)
    assert str(target) in str(caught.value) and not list(target.parent.iterdir())
