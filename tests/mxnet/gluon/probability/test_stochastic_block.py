import pytest

import mxnet as mx
from mxnet import autograd, gluon, np
from mxnet.gluon import probability as P


class Encoder(P.StochasticBlock):
    @P.StochasticBlock.collectLoss
    def forward(self, loc):
        posterior = P.Normal(loc, 1.0)
        self.add_loss(P.kl_divergence(posterior, P.Normal()))
        return posterior.mean + 1


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
@pytest.mark.parametrize("hybridized", [False, True])
def test_each_call_has_its_own_losses(api, hybridized):
    net = P.StochasticSequential()
    net.add(Encoder(), gluon.nn.Activation("relu"), Encoder())
    net.hybridize(hybridized)
    for value in (1, 2, 4):
        x = np.array([value])
        x.attach_grad()
        with autograd.record():
            assert net(x).tolist() == [value + 2]
            (first,), (second,) = net.losses
            (first + second).backward()
        assert (first.item(), second.item(), x.grad.item()) == (value**2 / 2, (value + 1) ** 2 / 2, 2 * value + 1)
    assert len(net[:2]) == 2


@pytest.mark.api("2.0")
def test_losses_are_outputs_of_the_exported_graph(tmp_path):
    net = Encoder()
    net.hybridize()
    net(np.ones(2))
    loaded = gluon.SymbolBlock.imports(net.export(tmp_path / "encoder")[0], "data")
    assert [x.tolist() for x in loaded(np.array([2.0]))] == [[3], [2]]


def test_forward_must_collect():
    class Forgetful(P.StochasticBlock):
        def forward(self, x):
            return x, x

    with pytest.raises(ValueError, match="collectLoss"):
        Forgetful()(np.ones(2))


@pytest.mark.api("2.0")
def test_normal_samples_and_their_divergence_export_to_onnx(tmp_path):
    import onnxruntime

    class Sampler(P.StochasticBlock):
        @P.StochasticBlock.collectLoss
        def forward(self, loc):
            posterior = P.Normal(loc, 2.0)
            self.add_loss(P.kl_divergence(posterior, P.Normal(0, 2)))
            return posterior.sample_n(4000), P.Normal(1, loc).sample((4000, 2)), np.random.uniform(loc, 5, (4000, 2))

    net, loc = Sampler(), np.array([1.0, 3.0])
    net.hybridize()
    net(loc)
    path = mx.onnx.export_model(net.export(None)[0], {}, [(2,)], ["float32"], str(tmp_path / "sampler.onnx"))
    *samples, divergence = onnxruntime.InferenceSession(path).run(None, {"data": loc.asnumpy()})
    assert divergence.tolist() == pytest.approx([1 / 8, 9 / 8])
    moments = [[1, 3, 2, 2], [1, 1, 1, 3], [3, 4, 4 / 12**0.5, 2 / 12**0.5]]
    for drawn, expected in zip(samples, moments, strict=True):
        assert [*drawn.mean(0), *drawn.std(0)] == pytest.approx(expected, abs=0.3)
