from unittest import mock

import numpy as np
import pytest
import torch
from int8_models import DATA, bound, conv, convolutional, relu, with_weights

import mxnet as mx
from mixtape.compile.program import Program
from mixtape.graph.evaluate import evaluate
from mxnet.contrib import quantization

IMAGES = np.random.RandomState(0).randn(2, 3, 9, 7)


def stages(also_read=False):
    """Two residual blocks, and a strided one whose first layers are pointwise."""
    x = relu(conv(mx.sym.var("data"), "stem"), "stem_relu")
    for name in "ab":
        x = relu(conv(relu(conv(x, f"{name}0"), f"{name}0_relu"), f"{name}1", 1) + x, f"{name}1_relu")
    y = conv(x, "left", 1, stride=(2, 3)) + conv(x, "right", 1, stride=(2, 3))
    return mx.sym.Group([y, x]) if also_read else y


def source_of(symbol, data, function=quantization.quantize_model_mkldnn, calib_mode="naive"):
    """Check the optimized graph against the plain one, twice, and return its source."""
    model = function(*with_weights(symbol, data), calib_mode=calib_mode, calib_data=[data], quantized_dtype="auto")
    executor, cpu = bound(*model, data), torch.device("cpu")
    tensors = [(executor.arg_dict | executor.aux_dict)[name]._tensor for name in model[0].list_inputs()]
    wanted = evaluate(model[0]._graph, tensors, cpu)
    with mock.patch.object(Program, "_evaluate", side_effect=AssertionError("the optimized code failed")):
        for _ in range(2):
            for found, plain in zip(executor.forward(), wanted, strict=True):
                np.testing.assert_allclose(found.asnumpy(), plain, atol=0.02 * float(plain.abs().max()))
    return executor._program.source(tensors, cpu)


@pytest.mark.parametrize("function", [quantization.quantize_model, quantization.quantize_model_mkldnn])
@pytest.mark.parametrize("calib_mode", ["naive", "none"])
def test_every_layer_is_packed_ahead(function, calib_mode):
    source = source_of(convolutional(), DATA[convolutional], function, calib_mode)
    assert source.count("int8_layer") == 8 and "pack_int8" not in source


def test_pixels_that_nothing_reads_are_not_computed():
    source = source_of(stages(), IMAGES)
    assert source.count("addend_stride=(2, 3)") == 2 and source.count("reuse_addend") == 3
    assert "addend_stride" not in source_of(stages(also_read=True), IMAGES)
    assert "addend_stride" not in source_of(stages(), IMAGES, calib_mode="none")


def test_an_addend_that_is_read_again_or_prepared_ahead_is_kept():
    first = relu(conv(mx.sym.var("data"), "first"), "relu")
    assert "reuse_addend" not in source_of(mx.sym.Group([conv(conv(first, "a"), "b") + first, first]), IMAGES)
    fixed = relu(conv(mx.sym.ones(IMAGES.shape), "fixed"), "relu")
    source_of(conv(mx.sym.var("data"), "a") + fixed, IMAGES)


def test_new_weights_are_packed_anew():
    model = quantization.quantize_model_mkldnn(*with_weights(stages(), IMAGES), calib_data=[IMAGES], calib_mode="naive")
    executor = bound(*model, IMAGES)
    before = executor.forward()[0].asnumpy()
    executor.arg_dict["left_weight"][:] = 0
    assert abs(executor.forward()[0].asnumpy() - before).max() > 0.1
