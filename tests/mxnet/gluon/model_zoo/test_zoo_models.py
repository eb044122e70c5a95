"""The zoo's networks against the originals'."""

import hashlib

import numpy as np
import pytest
from layer_checks import array, assert_same, fill, in_dialects, normal, use_dialect

import mxnet as mx
from mxnet.gluon.model_zoo import model_store, vision

# The smallest of each family, and each kind of residual block, with the side of an image that it takes.
SMALLEST = {
    "alexnet": 63, "densenet121": 224, "inceptionv3": 299, "mobilenet0.25": 32, "mobilenetv2_0.25": 32,
    "resnet18_v1": 32, "resnet18_v2": 32, "squeezenet1.1": 224, "vgg11_bn": 32,
}  # fmt: skip


def fingerprint(rows):
    rows = list(map(str, rows))
    return [len(rows), rows[0], rows[-1], hashlib.sha1("\n".join(rows).encode()).hexdigest()]


@pytest.mark.parametrize("name", sorted(model_store._model_sha1))
def test_names_and_shapes(name, original):
    net = vision.get_model(name)
    graph = net(mx.sym.var("data"))
    side = 299 if name == "inceptionv3" else 224
    arguments, outputs, states = graph.infer_shape(data=(1, 3, side, side))
    shapes = dict(zip(graph.list_arguments() + graph.list_auxiliary_states(), arguments + states))
    parameters = net._collect_params_with_prefix()
    original(fingerprint((key, p.name, shapes[p.name], p.grad_req) for key, p in parameters.items()))
    original([fingerprint(graph.get_internals().list_outputs()), outputs, model_store._model_sha1[name]])


@pytest.mark.api("2.0")
@pytest.mark.parametrize("name", sorted(model_store._model_sha1))
def test_structural_names(name, original):
    mx.npx.set_np()
    original(fingerprint((key, p.shape[0], p.grad_req) for key, p in vision.get_model(name).collect_params().items()))


def check_outputs(net, side, original):
    x = array(normal(1, 3, side, side))
    net.initialize("zeros")
    net(x)
    fill(net)
    eager = net(x)
    scale = float(np.abs(eager.asnumpy()).max())
    original(eager, atol=1e-4 * scale)
    if not original.recording:
        net.hybridize()
        assert_same([net(x)], [eager], 1e-4 * scale)


@pytest.mark.parametrize("name", in_dialects(SMALLEST))
def test_outputs(name, original, request):
    use_dialect(request)
    check_outputs(vision.get_model(name, classes=7), SMALLEST[name], original)


@pytest.mark.parametrize("name", in_dialects(["V1", "V2"]))
def test_bottlenecks_on_thumbnails(name, original, request):
    use_dialect(request)
    net = getattr(vision, f"ResNet{name}")(getattr(vision, f"Bottleneck{name}"), [2, 1], [4, 8, 16], 7, True)
    check_outputs(net, 8, original)


def test_auxiliary_classifier(original):
    net = vision.inception.make_aux(7)
    check_outputs(net, 17, original)


def test_each_model_has_a_function_of_its_name():
    for name, function in vision._parts.MODELS.items():
        assert getattr(vision, function.__name__) is function, name
    assert vision._parts.MODELS.keys() == model_store._model_sha1.keys()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: vision.get_model("resnet50"), "resnet50_v1"),
        (lambda: vision.get_resnet(3, 18), "version 3"),
        (lambda: vision.get_vgg(12), "11, 13, 16, 19"),
        (lambda: vision.get_mobilenet(0.3, pretrained=True), "no pretrained weights for mobilenet0.3"),
    ],
)
def test_unknown_models(make, message):
    with pytest.raises(ValueError, match=message):
        make()
