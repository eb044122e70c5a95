"""``mixtape convert --to pytorch`` and ``to_torch_source``."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import ported
import pytest
import torch
from blocks import Of, Traced
from safetensors.torch import save_file
from scipy import stats

import mixtape as engine
import mxnet as mx
from mixtape.core.registry import find
from mixtape.export.pytorch import TRANSLATORS, isolated
from mixtape.export.pytorch.helpers import tensors
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

pytestmark = pytest.mark.filterwarnings("ignore")


def normal(*shape):
    return torch.tensor(np.random.default_rng(shape).normal(size=shape), dtype=torch.float32)


@pytest.fixture
def here(monkeypatch):
    monkeypatch.setattr(isolated, "run", ported.run_here)


def made(net, *inputs):
    mx.random.seed(0)
    net.initialize(mx.init.Xavier())
    net.hybridize()
    net(*map(nd.array, inputs))
    return net


def cnn():
    def run(net, F, x):
        x = F.relu(net.stem(x))
        return net.head(net.pool(F.relu(net.norm(net.conv(x)) + x)))

    layers = {
        "stem": nn.Conv2D(4, 3, prefix="stem_"),
        "conv": nn.Conv2D(4, 3, padding=1, use_bias=False, prefix="conv_"),
    }
    layers |= {"norm": nn.BatchNorm(scale=False, prefix="norm_"), "pool": nn.GlobalAvgPool2D(prefix="pool_")}
    return made(Of(run, **layers, head=nn.Dense(2, prefix="head_")), normal(1, 3, 8, 8))


def assert_passes_ruff(folder):
    for command in (["check"], ["format", "--diff"]):
        line = [sys.executable, "-m", "ruff", *command, "--isolated", "--no-cache", folder]
        done = subprocess.run(line, capture_output=True, text=True)
        assert not done.returncode, done.stdout


def test_a_checkpoint_becomes_what_a_person_would_write(mixtape):
    (net := cnn()).export("net")
    report = mixtape("convert net --to pytorch --shape 1,3,8,8 --json")
    assert [each["inputs"]["data"] for each in report["comparisons"]] == [[1, 3, 8, 8], [3, 3, 8, 8], [1, 3, 16, 16]]
    text = Path("net_pytorch/model.py").read_text()
    for lines in (
        "self.stem = nn.Conv2d(3, 4, 3)",
        "self.conv = nn.Conv2d(4, 4, 3, padding=1, bias=False)",
        "self.norm = nn.BatchNorm2d(4)\n        self.norm.weight.requires_grad_(False)",
        "x = F.relu(self.stem(data))\n        x = F.relu(self.norm(self.conv(x)) + x)",
    ):
        assert lines in text
    assert sorted(path.name for path in Path("net_pytorch").iterdir()) == ["model.py", "model.safetensors"]
    assert_passes_ruff("net_pytorch")

    model, x = ported.load(Path("net_pytorch")), normal(4, 3, 9, 7)
    assert not model.training
    with autograd.record():
        loss = net(nd.array(x)).square().sum()
    loss.backward()
    found = ported.gradients(model, model.train()(x))
    assert len(found) == 6
    for name, grad in found.items():
        wanted = net.collect_params()[name.replace("norm.bias", "norm.beta").replace(".", "_")].grad()
        np.testing.assert_allclose(grad, wanted.asnumpy(), atol=1e-5)
    expected = model.eval()(x)
    save_file(model.state_dict(), "net_pytorch/model.safetensors")
    torch.testing.assert_close([model(x), ported.load(Path("net_pytorch"))(x)], [expected] * 2)


def test_the_check_cannot_import_what_wrote_the_model(tmp_path):
    (tmp_path / "model.py").write_text("import mixtape")
    with pytest.raises(mx.MXNetError, match="import of mixtape halted"):
        isolated.run(tmp_path, [])


def test_a_mismatch_names_its_first_layer_and_writes_nothing(mixtape, here, monkeypatch):
    cnn().export("net")
    monkeypatch.setitem(TRANSLATORS, find("BatchNorm"), lambda a, x, *_: x * 2)
    assert "The first layer that differs is norm_fwd (BatchNorm)" in mixtape(
        "convert net --to pytorch --shape 1,3,8,8", 1
    )
    assert not Path("net_pytorch").exists()


def test_only_what_was_written_and_left_alone_is_replaced(mixtape, here):
    cnn().export("net")
    for _ in range(2):
        mixtape("convert net --to pytorch --shape 1,3,8,8 -o out")
    Path("out/model.py").write_text(edited := Path("out/model.py").read_text() + "# mine")
    assert "with your changes" in mixtape("convert net --to pytorch --shape 1,3,8,8 -o out", 2)
    assert Path("out/model.py").read_text() == edited


def test_all_that_cannot_be_written_is_named(mixtape):
    x = mx.sym.contrib.fft(mx.sym.var("data"), name="spectrum")
    mx.model.save_checkpoint("net", 0, mx.sym.contrib.ifft(x, name="back"), {}, {})
    assert "_contrib_fft (at spectrum); _contrib_ifft (at back)" in mixtape("convert net --to pytorch --shape 1,4", 2)


def test_names_stay_text(mixtape, here):
    names = ['"""\nimport os', "forward", "class", "1st", "größe", "training", "a.b", "a_b", "__x", "F", "x" * 300, "-"]
    x = first = mx.sym.var("self")
    for name in names:
        x = mx.sym.FullyConnected(x, num_hidden=2, name=name) + mx.sym.broadcast_mul(first, mx.sym.var(f"{name} ')"))
    sym = mx.sym.Group([mx.sym.relu(x, name=name) for name in ("torch", "range", "x")])
    weights = {name: nd.ones((2, 2) if name.endswith("weight") else 2) for name in sym.list_arguments()[1:]}
    mx.model.save_checkpoint("net", 0, sym, weights, {})
    mixtape("convert net --to pytorch -o out --shape 1,2")
    assert "import os" not in Path("out/model.py").read_text()
    assert len(list(ported.load(Path("out")).children())) == len(names)
    assert_passes_ruff("out")


def language_model():
    def run(net, F, tokens):
        return net.scores(net.lstm(net.embed(tokens)))

    embed = nn.Embedding(7, 4)
    scores = nn.Dense(7, flatten=False, in_units=4, params=embed.params)
    lstm = gluon.rnn.LSTM(2, 2, layout="NTC", bidirectional=True)
    return Of(run, embed=embed, lstm=lstm, scores=scores), [torch.arange(10.0).reshape(2, 5) % 7]


def looping():
    def run(net, F, x, start):
        steps, (last,) = F.contrib.foreach(lambda row, states: net.cell(row, states), x.swapaxes(0, 1), [start])
        return {"steps": steps.swapaxes(0, 1), "last": last}

    return Of(run, cell=gluon.rnn.GRUCell(2, input_size=3)), [normal(2, 4, 3), normal(2, 2)]


def detector():
    def run(net, F, x):
        scores, codes = (head(x).transpose((0, 2, 3, 1)) for head in (net.scores, net.codes))
        anchors = F.contrib.MultiBoxPrior(x, sizes=(0.6,))
        found = F.contrib.MultiBoxDetection(
            scores.reshape((0, -1, 3)).swapaxes(1, 2).softmax(axis=1), codes.flatten(), anchors
        )
        return F.contrib.box_nms(found, overlap_thresh=0.2, topk=9), scores

    return Of(run, scores=nn.Conv2D(3, 1), codes=nn.Conv2D(4, 1)), [normal(2, 3, 4, 4)]


@pytest.mark.parametrize(
    ("make", "tools", "texts"),
    [
        (
            language_model,
            "grad onnx vmap",
            ["nn.LSTM(4, 2, num_layers=2, batch_first=True, bidirectional=True)", "self.embed.weight"],
        ),
        (looping, "compile grad vmap", ["for row in ", "self.cell_i2h = nn.Linear(3, 6)"]),
        (detector, "export grad vmap onnx", ["def box_nms("]),
    ],
)
def test_a_block_works_under_pytorchs_tools(make, tools, texts, here, tmp_path):
    net, inputs = make()
    net.initialize(mx.init.Xavier())
    path = engine.to_torch_source(net, tmp_path / "new" / "folder", *map(nd.array, inputs))
    assert all(text in path.read_text() for text in texts)
    assert_passes_ruff(path.parent)
    model, other = ported.load(path.parent), [torch.cat([x, x.flip(0)]) for x in inputs]
    expected = torch.utils._pytree.tree_map(torch.from_dlpack, net(*map(nd.array, other)))
    torch.testing.assert_close(model(*other), expected)
    for tool in tools.split():
        ported.assert_works_under(tool, model, *inputs)


def test_branches_nested_arguments_and_sizes_that_the_code_reads(here, tmp_path):
    def run(net, F, x, pair, factor):
        x = x.reshape((x.shape[0], -1)) * factor + pair[0]
        steps, (x, _) = F.contrib.while_loop(
            lambda a, b: a.abs().sum() < 50, lambda a, b: (a, (b * 3, a)), (x, pair[1]), 20
        )
        return F.contrib.cond(x.sum() > 0, lambda: x + 1, lambda: -x), steps

    def arguments(convert, batch, sign):
        return convert(normal(batch, 2, 2) * sign), [
            convert(normal(batch, 4) * sign),
            convert(torch.ones(batch, 4) * sign),
        ]

    net = Traced(run)
    model = ported.load(engine.to_torch_source(net, tmp_path, *arguments(nd.array, 2, 1), 0.5).parent)
    assert_passes_ruff(tmp_path)
    exported = torch.export.export(model, arguments(torch.clone, 2, 1)).module()
    traced = torch.jit.trace(model, arguments(torch.clone, 2, 1))
    both = [arguments(torch.clone, 2, scale) for scale in (1, -9)]  # which stop at different steps
    mapped = torch.vmap(model)(*torch.utils._pytree.tree_map(lambda *xs: torch.stack(xs), *both))
    for results in (exported(*both[1]), traced(*both[1]), [y[1] for y in mapped]):
        torch.testing.assert_close(list(results), list(model(*both[1])))
    for batch, sign in ((2, 1), (3, -1)):
        expected = ported.tree_leaves(net(*arguments(nd.array, batch, sign), 0.5))
        results = ported.tree_leaves(model(*arguments(torch.clone, batch, sign)))
        torch.testing.assert_close(results, list(map(torch.from_dlpack, expected)))


def test_a_branch_within_a_loop_passes_ruff(here, tmp_path):
    def run(net, F, x):
        def step(row, total):
            return row, F.contrib.cond(row.sum() > 0, lambda: total + row, lambda: -total)

        return F.contrib.foreach(step, x, x.sum(axis=0))[1]

    assert_passes_ruff(engine.to_torch_source(Of(run), tmp_path, nd.array(normal(4, 2))).parent)


def test_what_onnx_lacks_is_spelled_out_for_it(here, tmp_path):
    net = Of(lambda net, F, x: (F.gammaln(x * 9), net.lstm(x)), lstm=gluon.rnn.LSTM(3, projection_size=2, input_size=4))
    net.initialize(mx.init.Xavier())
    model = ported.load(engine.to_torch_source(net, tmp_path, nd.array(normal(2, 3, 4))).parent)
    ported.assert_works_under("onnx", model, normal(2, 3, 4))


def test_gamma_is_drawn_rightly_in_onnx(monkeypatch):
    monkeypatch.setattr(torch.onnx, "is_in_onnx_export", lambda: True)
    torch.manual_seed(0)
    for shape in (0.3, 4.0):
        assert stats.kstest(tensors.sample_gamma(torch.full((5000,), shape)), stats.gamma(shape).cdf).pvalue > 1e-3


def test_mistakes_are_named(tmp_path):
    reading = Traced(lambda _, F, x: x if x.sum() > 0 else -x)
    for arguments, message in [
        (["net", tmp_path, nd.ones(1)], "takes a Block"),
        ([cnn(), tmp_path], "needs an example"),
        ([reading, tmp_path, nd.ones(1)], "Traced cannot become a graph: it reads an array's values"),
    ]:
        with pytest.raises(mx.MXNetError, match=message):
            engine.to_torch_source(*arguments)
    assert not list(tmp_path.iterdir())
