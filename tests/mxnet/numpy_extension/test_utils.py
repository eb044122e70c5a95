import numpy as onp
import pytest

from mxnet import np, npx

DIALECTS = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]


def described(array):
    return type(array), array.dtype, array.shape, array.tolist()


@pytest.mark.parametrize("api", DIALECTS)
def test_saved_arrays_load(api, tmp_path):
    npx.set_np()
    arrays, path = [np.array(3, "int8"), np.zeros((0, 2)), np.ones(2) > 0], tmp_path / "arrays"
    npx.save(path, dict(zip("abc", arrays)))
    assert path.read_bytes().startswith(b"PK") == (api == "2.0")
    assert list(map(described, npx.load(path).values())) == list(map(described, arrays))
    npx.save(path, arrays)
    assert list(map(described, npx.load(path))) == list(map(described, arrays))
    npx.save(path, arrays[2])
    assert described(npx.load(path) if api == "2.0" else npx.load(path)[0]) == described(arrays[2])


def test_numpy_opens_an_archive(tmp_path):
    npx.savez(tmp_path / "a.npz", np.ones(2), file=np.zeros(1))
    with onp.load(tmp_path / "a.npz") as archive:
        assert {name: values.tolist() for name, values in archive.items()} == {"arr_0": [1, 1], "file": [0]}
    with pytest.raises(ValueError, match="arr_0"):
        npx.savez(tmp_path / "a.npz", np.ones(2), arr_0=np.zeros(1))
