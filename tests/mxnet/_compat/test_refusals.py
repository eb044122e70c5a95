from operator import attrgetter

import pytest

import mxnet as mx


@pytest.mark.parametrize(
    "name",
    [
        "library.load",
        "rtc.CudaModule",
        "libinfo.find_lib_path",
        "contrib.tensorrt.set_use_fp16",
    ],
)
def test_what_cannot_work_says_so(name):
    with pytest.raises(NotImplementedError, match=f"{name.split('.')[-1]} is not supported: "):
        attrgetter(name)(mx)("anything")
