import threading

import numpy as onp
import pytest

import mxnet as mx
from mxnet import np, util


def test_switches_hold_for_one_thread_and_one_scope():
    seen = []
    thread = threading.Thread(target=lambda: seen.append(util.is_np_array()))

    @util.use_np
    def inside():
        thread.start()
        thread.join()
        return type(util.default_array([1]))

    assert inside() is np.ndarray and seen == [False]
    assert type(util.default_array([1])) is mx.nd.NDArray


@pytest.mark.api("2.0")
def test_what_a_new_thread_starts_with(original):
    def switches():
        return [util.is_np_shape(), util.is_np_array(), util.is_np_default_dtype()]

    seen = []
    for change in (util.reset_np, lambda: util.set_np(array=False, dtype=True), util.reset_np):
        change()
        thread = threading.Thread(target=lambda: seen.append(switches()))
        thread.start()
        thread.join()
    original(seen)


def test_numpy_fallback():
    doubled = util.numpy_fallback(lambda x, by: {"kind": type(x), "result": x * by})(np.ones(2), by=np.array(2))
    assert doubled["kind"] is onp.ndarray
    assert type(doubled["result"]) is np.ndarray and doubled["result"].tolist() == [2, 2]


def test_decorators_translate_keywords():
    assert util.wrap_ctx_to_device_func(lambda device: device)(ctx=1) == 1
    assert util.wrap_data_api_linalg_func(lambda rtol, upper: (rtol, upper))(rcond=2, UPLO="U") == (2, True)
    assert util.wrap_sort_functions(lambda a: a)(3, kind="stable") == 3
    with pytest.raises(NotImplementedError, match="dtype"):
        util.wrap_np_unary_func(lambda x: x)(1, dtype="float32")


def test_flushing_denormals():
    tiny = np.array([onp.finfo("float32").tiny])
    assert util.set_flush_denorms(True) is False
    try:
        flushed = (tiny / 2).item()
    finally:
        assert util.set_flush_denorms(False) is True
    assert flushed == 0 < (tiny / 2).item()
