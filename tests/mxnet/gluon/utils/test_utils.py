import gzip
import hashlib
import os
import zlib

import numpy as np
import pytest
from web import serving

import mxnet as mx
from mxnet.gluon import utils

SHA1 = hashlib.sha1(b"weights").hexdigest()


def test_splitting(original):
    table = mx.nd.arange(14).reshape(2, 7)
    original(utils.split_data(table, 3, batch_axis=-1, even_split=False))
    parts = utils.split_and_load(np.arange(4), [mx.cpu(0), mx.cpu(1)])
    original([parts, [str(part.context) for part in parts]])
    with pytest.raises(ValueError, match="evenly"):
        utils.split_data(table, 3, 1)


def test_small_helpers(original):
    original([utils._indent("a\nb", 2), utils._brief_print_list(range(9)), utils._brief_print_list("ab")])
    original([utils.shape_is_known(shape) for shape in (None, (), (0, 1), (2,))])


def test_clipping_mixed_types_and_storage(ctx):
    arrays = [mx.nd.array([300], dtype="float16"), mx.nd.array([[0], [400]]).tostype("row_sparse")]
    arrays += [mx.nd.array([1200], dtype="float64"), mx.nd.zeros((2, 2), stype="row_sparse")]
    assert utils.clip_global_norm(arrays, 2000) == pytest.approx(1300)
    assert utils.clip_global_norm(arrays, 13, check_isfinite=False).asscalar() == pytest.approx(1300)
    np.testing.assert_allclose([array.asnumpy().max() for array in arrays], [3, 4, 12, 0], rtol=1e-3)
    with pytest.warns(UserWarning, match="nan or inf"):
        utils.clip_global_norm([mx.nd.array([np.inf])], 1)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def test_a_download_retries_until_it_is_whole_and_right(tmp_path):
    with serving({"/w.params": [503, None, b"wrong", b"weights"]}) as site:
        for _ in range(2):  # the second finds the file
            path = utils.download(f"{site}/w.params", tmp_path, sha1_hash=SHA1)
    assert utils.check_sha1(path, SHA1) and os.listdir(tmp_path) == ["w.params"]


@pytest.mark.parametrize(("reply", "cause"), [(404, "404"), (None, "after 3 of 100"), (b"wrong", "has SHA-1")])
def test_a_failed_download_says_what_to_put_where_and_keeps_the_old_file(tmp_path, reply, cause):
    (tmp_path / "old").write_bytes(b"earlier")
    with serving({"/w": reply}) as site, pytest.raises(mx.MXNetError, match=f"{cause}.*put it at .*old"):
        utils.download(f"{site}/w", tmp_path / "old", sha1_hash=SHA1, retries=0)
    assert os.listdir(tmp_path) == ["old"] and (tmp_path / "old").read_bytes() == b"earlier"


@pytest.mark.parametrize("axis", [0, 1])
def test_parts_along_the_first_axis_are_views(axis, original):
    data = mx.nd.zeros((4, 4))
    mx.gluon.utils.split_data(data, 3, axis, even_split=False)[1][:] = 1
    for part in mx.gluon.utils.split_and_load(data, [mx.cpu(0), mx.cpu(1)], axis):
        part += 2
    original(data)


@pytest.mark.parametrize(
    "page",
    [
        (200, {"Content-Encoding": "gzip"}, gzip.compress(b"weights")),
        (200, {"Content-Encoding": "deflate"}, zlib.compress(b"weights")),
        [(202, {"Retry-After": "0"}, b"try later"), (206, {}, b"wei"), b"<!DOCTYPE html>try later", b"weights"],
        lambda sent: b"weights" if sent["Cookie"] else (302, {"Location": "/w.params", "Set-Cookie": "a=1"}, b""),
    ],
    ids=["gzip", "deflate", "later", "cookie"],
)
def test_a_download_saves_what_the_server_meant(tmp_path, page):
    with serving({"/w.params": page}) as site:
        utils.download(f"{site}/w.params", tmp_path)
    assert (tmp_path / "w.params").read_bytes() == b"weights"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((202, {}, b"try later"), "202"),
        ((204, {}, b""), "204"),
        (b"<html>Sign in", "HTML page"),
        ((200, {"Content-Encoding": "gzip"}, b"weights"), "failed to decode"),
        ((200, {"Content-Encoding": "compress"}, b"\x1f\x9d"), "encoding 'compress'"),
    ],
)
def test_what_is_not_the_file_is_not_saved(tmp_path, reply, cause):
    with serving({"/w.zip": reply}) as site, pytest.raises(mx.MXNetError, match=cause) as caught:
        utils.download(f"{site}/w.zip".replace("//", "//me:secret@"), tmp_path, retries=0)
    assert not os.listdir(tmp_path) and "secret" not in str(caught.value)


def test_pages_archives_and_local_files_arrive_as_they_are(tmp_path):
    pages = {"/a.html": b"<html>a page", "/a.gz": gzip.compress(b"weights")}
    with serving(pages) as site:
        for name, content in pages.items():
            utils.download(site + name, tmp_path)
            utils.download((tmp_path / name[1:]).as_uri(), tmp_path / "copy", overwrite=True)
            assert (tmp_path / "copy").read_bytes() == content
