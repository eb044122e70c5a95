"""An operator takes on a GPU each element type that it takes on a CPU, though PyTorch's kernels differ in that."""

import dataclasses

import numpy as np
import pytest
from op_calls import eager, is_float, params, run, semantics
from op_cases import all_cases

import mxnet as mx
from mixtape.core.registry import find

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not mx.context.num_gpus(), reason="there is no GPU")]
CASES = [case for case in all_cases() if any(map(is_float, case.arrays()))] if mx.context.num_gpus() else []


@pytest.mark.parametrize("case", params(CASES))
def test_other_types(case):
    semantics(case)
    case = dataclasses.replace(case, attrs=case.attrs()) if callable(case.attrs) else case
    for dtype in ["float16"] if case.family == "rnn" else ["float16", "int64", "uint8"]:
        # Small and positive, as devices differ in how they convert what an integer cannot hold.
        values = [(np.nan_to_num(abs(x)) % 5 + 1).astype(dtype) if is_float(x) else x for x in case.arrays()]
        try:
            expected = run(case, eager(case), values, False)[0]
        except mx.MXNetError:
            continue
        with mx.gpu():
            found = run(case, eager(case), values, False)[0]
        assert [x.dtype for x in found] == [x.dtype for x in expected]
        if case.family in ("dot", "dense", "conv", "pool") and find(case.op).is_pure(find(case.op).parse(case.attrs)):
            for ours, theirs in zip(found, expected):
                np.testing.assert_allclose(ours, theirs, rtol=1e-2 if is_float(ours) else 0)


def test_an_integer_product_keeps_every_digit():
    big = 2**60 + 1
    x, y = (mx.nd.array(values, mx.gpu(), "int64") for values in ([[big, 1]], [[1], [2]]))
    for product in mx.nd.dot(x, y), mx.np.matmul(x.as_np_ndarray(), y.as_np_ndarray()):
        assert product.asnumpy().tolist() == [[big + 2]] and product._tensor.device == x._tensor.device
