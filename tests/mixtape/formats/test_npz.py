"""Sparse and bfloat16 arrays in ``.npz`` files, and archives that unpack to more than they seem."""

import io
import tracemalloc
import zipfile
from importlib.util import find_spec

import numpy as np
import pytest

import mxnet as mx

TABLE = np.float32([[0, 2, 0], [0, 0, 0], [3, 0, 1]])
BFLOAT16 = np.dtype([("bfloat16", np.uint16)])


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: None if "format" in name else np.load(archive.open(name)) for name in archive.namelist()}


@pytest.mark.api("2.0")
def test_sparse_and_bfloat16_arrays_are_stored_as_in_mxnet_2(original, tmp_path):
    def archive():
        arrays = {"half": mx.nd.amp_cast(mx.nd.array(TABLE), dtype=BFLOAT16), "a/format": mx.nd.array(TABLE)}
        for stype in ("csr", "row_sparse"):
            arrays |= {stype: mx.nd.array(TABLE).tostype(stype), f"no/{stype}": mx.nd.zeros((3, 3), stype=stype)}
        mx.nd.waitall()
        mx.npx.savez(str(tmp_path / "a.npz"), **arrays)
        return (tmp_path / "a.npz").read_bytes().hex()

    mx.npx.reset_np()
    theirs, ours = bytes.fromhex(original.keep(archive)), bytes.fromhex(archive())
    np.testing.assert_equal(members(ours), members(theirs))
    for content in (theirs, ours) if find_spec("mixtape") else ():  # MXNet cannot read its own bfloat16
        loaded = mx.nd.load_frombuffer(content)
        assert len(loaded) == 6 and loaded["half"].dtype == BFLOAT16
        for name, array in loaded.items():
            assert array.stype == ("default" if name in ("half", "a/format") else name.removeprefix("no/"))
            np.testing.assert_array_equal(array.astype("float32").asnumpy(), TABLE * ("no/" not in name))


@pytest.mark.api("2.0")
def test_one_sparse_or_bfloat16_array_comes_back(tmp_path):
    for array in (mx.nd.array(TABLE).tostype("csr"), mx.nd.array(TABLE).astype("bfloat16")):
        mx.npx.save(tmp_path / "one", array)
        loaded = mx.npx.load(tmp_path / "one").as_nd_ndarray()
        assert (loaded.stype, loaded.dtype, loaded.asnumpy().tolist()) == (array.stype, array.dtype, TABLE.tolist())


def test_whatever_numpy_and_scipy_write(tmp_path):
    import scipy.sparse

    arrays = {"f": np.asfortranarray(TABLE), "big": TABLE.astype(">f8"), "none": np.ones((0, 2)), "one": np.bool_(1)}
    np.savez_compressed(tmp_path / "a.npz", **arrays, long=np.arange(3_000_000, dtype="int32"))
    loaded = {name: array.asnumpy() for name, array in mx.npx.load(tmp_path / "a.npz").items()}
    np.testing.assert_equal(loaded, {**arrays, "long": np.arange(3_000_000)})
    scipy.sparse.save_npz(tmp_path / "s.npz", scipy.sparse.csr_array(TABLE))
    np.testing.assert_equal(mx.nd.load(tmp_path / "s.npz")[""].asnumpy(), TABLE)
    scipy.sparse.save_npz(tmp_path / "s.npz", scipy.sparse.csc_array(TABLE))
    with pytest.raises(mx.MXNetError, match="format 'csc'"):
        mx.nd.load(tmp_path / "s.npz")


def padded(method):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive, archive.open("w.npy", "w") as member:
        np.save(member, TABLE)
        member.write(bytes(64 << 20 if method == zipfile.ZIP_DEFLATED else 1))
    return content.getvalue()


def test_bytes_behind_an_array_take_no_memory():
    content = padded(zipfile.ZIP_DEFLATED)
    tracemalloc.start()
    try:
        np.testing.assert_equal(mx.nd.load_frombuffer(content)["w"].asnumpy(), TABLE)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()
    with pytest.raises(mx.MXNetError, match="another method"):
        mx.nd.load_frombuffer(padded(zipfile.ZIP_BZIP2))


def test_all_arrays_together_have_a_limit_towards_which_zeros_do_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr("mixtape.formats.files.unpacking_limit", lambda size: 1 << 20)
    ones = np.ones(600_000, "uint8")
    np.savez_compressed(tmp_path / "a.npz", a=ones, b=np.zeros(1 << 20))
    assert mx.nd.load(tmp_path / "a.npz")["b"].shape == (1 << 20,)
    np.savez_compressed(tmp_path / "a.npz", a=ones, b=ones)
    with pytest.raises(mx.MXNetError, match=r"a\.npz: it unpacks to more than 1 MiB"):
        mx.nd.load(tmp_path / "a.npz")
