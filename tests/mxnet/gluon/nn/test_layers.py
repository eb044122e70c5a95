"""Every layer against the originals, and what they do where the originals fail."""

import copy
import pickle

import numpy as np
import pytest
from layer_checks import array, assert_same, digest, fill, in_dialects, normal, train_step, use_dialect

import mxnet as mx
from mxnet.gluon import nn

LINE, IMAGE, VOLUME = (2, 4, 7), (2, 4, 6, 5), (2, 4, 4, 5, 3)


def layer(name):
    homes = [nn, *(getattr(getattr(mx.gluon, "contrib", None), part, None) for part in ("nn", "cnn"))]
    return next(getattr(home, name) for home in homes if hasattr(home, name))


def case(name, shape, *args, **kwargs):
    return lambda: layer(name)(*args, **kwargs), shape


def holding(name, *args):
    def make():
        container = layer(name)(*args)
        container.add(nn.Dense(4, flatten=False), layer("Identity")(), nn.Dense(7, "tanh", flatten=False))
        return container

    return make, LINE


CASES = {
    "Dense": case("Dense", LINE, 3),
    "Dense-options": case("Dense", LINE, 3, "relu", False, False, in_units=7),
    "Dropout-off": case("Dropout", LINE, 0),
    "Flatten": case("Flatten", IMAGE),
    "Identity": case("Identity", LINE),
    "Lambda": case("Lambda", LINE, "tanh"),
    "HybridLambda": case("HybridLambda", LINE, "tanh"),
    "Sequential": holding("Sequential"),
    "HybridSequential": holding("HybridSequential"),
    "Concurrent": holding("Concurrent"),
    "HybridConcurrent": holding("HybridConcurrent", 2),
    "Concatenate": holding("Concatenate"),
    "HybridConcatenate": holding("HybridConcatenate", 2),
    **{f"Activation-{kind}": case("Activation", LINE, kind) for kind in ("relu", "sigmoid", "softrelu", "softsign")},
    "LeakyReLU": case("LeakyReLU", LINE, 0.1),
    "PReLU": case("PReLU", IMAGE),
    "PReLU-channels": case("PReLU", IMAGE, in_channels=4),
    "ELU": case("ELU", LINE, 0.7),
    "Swish": case("Swish", LINE, 1.5),
    **{name: case(name, LINE) for name in ("SELU", "GELU", "SiLU")},
    **{name: case(name, IMAGE) for name in ("BatchNorm", "BatchNormReLU", "InstanceNorm", "LayerNorm", "GroupNorm")},
    "BatchNorm-options": case("BatchNorm", LINE, 2, 0.5, 1e-2, False, False, in_channels=7),
    "BatchNorm-global": case("BatchNorm", IMAGE, use_global_stats=True),
    "SyncBatchNorm": case("SyncBatchNorm", IMAGE, 4, 1, 0.5),
    "InstanceNorm-options": case("InstanceNorm", IMAGE, 2, 1e-2, False, True, in_channels=6),
    "LayerNorm-options": case("LayerNorm", IMAGE, 1, 1e-2, False, False),
    "GroupNorm-options": case("GroupNorm", IMAGE, 2, 1e-2, scale=False),
    "ReflectionPad2D": case("ReflectionPad2D", IMAGE, 2),
    "ReflectionPad2D-sides": case("ReflectionPad2D", IMAGE, (0, 0, 0, 0, 1, 2, 0, 3)),
    "PixelShuffle1D": case("PixelShuffle1D", LINE, 2),
    "PixelShuffle2D": case("PixelShuffle2D", (2, 12, 2, 3), (2, 3)),
    "PixelShuffle3D": case("PixelShuffle3D", (1, 48, 2, 3, 2), (2, 3, 4)),
    "MaxPool2D-NHWC": case("MaxPool2D", IMAGE, layout="NHWC"),
    "GlobalAvgPool1D-NWC": case("GlobalAvgPool1D", LINE, "NWC"),
    "Conv2D-uneven": case("Conv2D", IMAGE, 2, (3, 1), (1, 2), (2, 0)),
}
for kind in ("DeformableConvolution", "ModulatedDeformableConvolution"):
    CASES[kind] = case(kind, IMAGE, 3, 3)
    CASES[f"{kind}-options"] = case(kind, IMAGE, 4, (3, 2), 2, 1, 1, 2, 2, "NCHW", False, 0, "tanh")
for rank, shape in enumerate((LINE, IMAGE, VOLUME), start=1):
    CASES |= {
        f"Conv{rank}D": case(f"Conv{rank}D", shape, 3, 2),
        f"Conv{rank}D-options": case(f"Conv{rank}D", shape, 6, 2, 2, 1, 2, 2, activation="tanh", use_bias=False),
        f"Conv{rank}DTranspose": case(f"Conv{rank}DTranspose", shape, 3, 2),
        f"Conv{rank}DTranspose-options": case(f"Conv{rank}DTranspose", shape, 6, 3, 2, 1, 1, 1, 2, in_channels=4),
        f"AvgPool{rank}D-options": case(f"AvgPool{rank}D", shape, 3, 2, 1, ceil_mode=True, count_include_pad=False),
        f"MaxPool{rank}D-options": case(f"MaxPool{rank}D", shape, 3, 2, 1, ceil_mode=True),
        **{f"{k}Pool{rank}D": case(f"{k}Pool{rank}D", shape) for k in ("Max", "Avg", "GlobalMax", "GlobalAvg")},
    }
ONLY = {
    **dict.fromkeys(["Concurrent", "HybridConcurrent", "InstanceNorm-options"], "1.9"),  # 2.0 fails on its axis
    **dict.fromkeys(["Concatenate", "HybridConcatenate", "SiLU"], "2.0"),
}


# Neither original runs the modulated convolution on a CPU.
RUNNABLE = [name for name in CASES if "Modulated" not in name]


def run(block, x):
    block.initialize()
    block(array(x))
    fill(block)
    return [*train_step(block, [x], 1), block(array(x))]


@pytest.mark.parametrize("name", in_dialects(RUNNABLE, ONLY))
def test_values_and_gradients(name, original, request):
    use_dialect(request)
    make, shape = CASES[name]
    block, x = make(), normal(*shape)
    eager = run(block, x)
    compared = eager[::2] if name == "SELU" else eager  # the originals' gradient for negative inputs is wrong
    original([digest(result) for result in compared], atol=1e-4)
    parameters = block._collect_params_with_prefix()
    original({key: f"{tuple(p.shape)} {p.grad_req}" for key, p in parameters.items()})
    original(sorted(block.collect_params()))
    if isinstance(block, nn.HybridBlock) and not original.recording:
        hybridized = pickle.loads(pickle.dumps(make()))
        hybridized.hybridize()
        assert_same(run(hybridized, x), eager)


# There, 2.0 shows a random key, and a shape that the weight will not have.
ONLY_SHOWN = ONLY | {name: "1.9" for name in CASES if "Transpose" in name or "Sync" in name}


@pytest.mark.parametrize("name", in_dialects(RUNNABLE, ONLY_SHOWN))
def test_repr(name, original, request):
    use_dialect(request)
    original(repr(CASES[name][0]()))


@pytest.mark.parametrize(
    "name", [n for n in CASES if ONLY.get(n) != "2.0" and "Shuffle" not in n and n != "BatchNormReLU"]
)
def test_graph_names(name, original):
    block = CASES[name][0]()
    if isinstance(block, nn.HybridBlock):
        graph = block(mx.sym.var("data"))
        original([graph.list_outputs(), graph.list_arguments(), graph.list_auxiliary_states()])
    else:
        original(block.prefix)


@pytest.mark.parametrize("sparse_grad", [False, True])
@pytest.mark.parametrize("hybridize", [False, True])
def test_embedding(sparse_grad, hybridize, original):
    block = nn.Embedding(6, 2, sparse_grad=sparse_grad)
    block.initialize()
    block.hybridize(hybridize)
    fill(block)
    original([repr(block), *train_step(block, [[[1, 4], [4, 0]]], 0)])


@pytest.mark.api("2.0")
def test_embedding_of_numpy_integers(original):
    mx.npx.set_np()
    block = nn.Embedding(6, 2)
    block.initialize()
    fill(block)
    original([repr(block), digest(block(array([[1, 4], [4, 0]], "int32")))])


def test_sparse_embedding_trains_only_the_rows_in_use(original):
    block = layer("SparseEmbedding")(6, 2, weight_initializer="ones")
    block.initialize()
    trainer = mx.gluon.Trainer(block.collect_params(), "sgd", {"learning_rate": 0.5})
    with mx.autograd.record():
        output = block(array([1, 4, 4]))
    output.backward()
    original([repr(block), output, block.weight.grad()])
    trainer.step(1)
    original(block(array(range(6))))


@pytest.mark.parametrize("hybridize", [False, True])
def test_dropout_drops_whole_axes_in_training_only(hybridize):
    block, x = nn.Dropout(0.5, axes=(1,)), mx.nd.ones((200, 3))
    block.hybridize(hybridize)
    assert (block(x).asnumpy() == 1).all()
    with mx.autograd.train_mode():
        y = block(x).asnumpy()
    assert set(map(tuple, y)) == {(0, 0, 0), (2, 2, 2)}


@pytest.mark.parametrize("name", in_dialects(["Sequential", "HybridSequential"]))
def test_a_stack_is_a_list(name, original, request):
    use_dialect(request)
    stack = CASES[name][0]()
    part = stack[1:]
    assert type(part) is type(stack) and part[-1] is stack[2] and list(part) == [stack[1], stack[2]]
    original([len(stack), repr(part), list(part.collect_params())])
    with pytest.raises(IndexError):
        stack[3]


def test_a_slice_of_branches_keeps_the_axis():
    assert holding("HybridConcatenate", 1)[0]()[:2].axis == 1


class Count(nn.Block):
    def forward(self, *args):
        return [array([len(args)]), array([0])]


@pytest.mark.parametrize("name", in_dialects(["Sequential"]))
def test_several_outputs_in_a_stack(name, original, request):
    use_dialect(request)
    stack = layer(name)()
    stack.add(Count(), Count())
    output = stack(array([1]))
    original([type(output).__name__, output])


@pytest.mark.parametrize("hybridize", [False, True])
@pytest.mark.parametrize("name", in_dialects(["HybridLambda"]))
def test_hybrid_lambda_takes_f_in_one_dialect(name, hybridize, request):
    use_dialect(request)
    numpy = mx.is_np_array()
    block = layer(name)((lambda x, y: mx.np.abs(x) + y * x.shape[0]) if numpy else (lambda F, x, y: F.abs(x) + y * 2))
    block.hybridize(hybridize)
    assert block(array([-1, 2]), array([1, 1])).asnumpy().tolist() == [3, 4]


@pytest.mark.parametrize("kind", ["Conv2D", "Conv2DTranspose"])
def test_channels_last_convolution(kind):
    first, last = layer(kind)(6, (3, 2), groups=2), layer(kind)(6, (3, 2), groups=2, layout="NHWC")
    x = array(normal(*IMAGE))
    first.initialize()
    expected = first(x)
    last.initialize()
    last(x.transpose((0, 2, 3, 1)))
    last.weight.set_data(first.weight.data().transpose((0, 2, 3, 1)))
    assert_same([last(x.transpose((0, 2, 3, 1))).transpose((0, 3, 1, 2))], [expected])


@pytest.mark.parametrize("hybridize", [False, True])
def test_modulation_scales_a_deformable_convolution(hybridize):
    plain, modulated = (layer(f"{kind}DeformableConvolution")(3, 2, use_bias=False) for kind in ("", "Modulated"))
    x = array(normal(*IMAGE))
    for block in (plain, modulated):
        block.initialize()
        block.hybridize(hybridize)
        block(x)
    offsets = np.linspace(-1, 1, 8)
    plain.offset_bias.set_data(offsets)
    modulated.offset_bias.set_data([*offsets, *[np.log(3)] * 4])  # whose sigmoid is 0.75
    modulated.deformable_conv_weight.set_data(plain.deformable_conv_weight.data())
    inner = np.s_[:, :, 1:-1, 1:-1]  # the two operators treat the border differently
    assert_same([modulated(x)[inner]], [plain(x)[inner] * 1.5])


def test_group_norm_loads_values_for_groups_into_channels(tmp_path):
    by_group, by_channel, x = nn.GroupNorm(2), nn.GroupNorm(2, in_channels=4), array(normal(*IMAGE))
    by_group.initialize()
    fill(by_group)
    by_group.save_parameters(tmp_path / "saved")
    by_channel.load_parameters(tmp_path / "saved")
    assert by_channel.gamma.shape == (4,)
    assert_same([by_channel(x)], [by_group(x)])


def test_shapes_before_the_first_call():
    deformable = nn.DeformableConvolution(6, 3, in_channels=4)
    assert nn.Conv2DTranspose(6, 3, groups=2).pre_infer() == (0, 3, 3, 3)
    assert (deformable.pre_infer_weight(), deformable.pre_infer_offset_weight()) == ((6, 4, 3, 3), (18, 4, 3, 3))


def test_batch_norm_stays_in_single_precision():
    net = nn.HybridSequential()
    net.add(nn.Conv1D(2, 2), nn.BatchNorm())
    net.initialize()
    net.cast("float16")
    assert net(array(normal(*LINE), "float16")).dtype == np.float16
    assert (net[0].weight.data().dtype, net[1].gamma.data().dtype) == (np.float16, np.float32)


def test_shared_and_copied_parameters():
    first = nn.Dense(2, in_units=3)
    second = nn.Dense(2, params=first.collect_params())
    first.initialize()
    copied, x = copy.deepcopy(first), array(normal(2, 3))
    assert second.weight is first.weight and copied.weight is not first.weight
    assert_same([second(x), copied(x)], [first(x)] * 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nn.Conv2D(2, (3, 3, 3)), "Conv2D: kernel_size"),
        (lambda: nn.Conv1D(2, 3, layout="NCHW"), "Conv1D: layout must be NCW or NWC"),
        (lambda: nn.Conv2D(3, 3, groups=2), "groups=2 must divide"),
        (lambda: nn.MaxPool1D(strides=(1, 1)), "MaxPool1D: strides"),
        (lambda: nn.LeakyReLU(-1), "alpha"),
        (lambda: nn.ReflectionPad2D((1, 1)), "padding"),
        (lambda: nn.Lambda("no_such_function"), "no_such_function"),
        (lambda: nn.HybridLambda(3), "takes a function"),
        (lambda: layer("DeformableConvolution")(2, adj=(1, 1)), "adj"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("name", in_dialects(["DeformableConvolution"]))
def test_a_graph_file_has_the_operator_name_of_its_dialect(name, request):
    operator = "_npx_deformable_convolution" if "2.0" in request.node.name else "_contrib_DeformableConvolution"
    assert f'"{operator}"' in layer(name)(2)(mx.sym.var("data")).tojson()


# 1.9 adds a row for the symbols with which it infers shapes.
@pytest.mark.parametrize("name", in_dialects(["HybridSequential"], {"HybridSequential": "2.0"}))
def test_summary_before_the_shapes_are_known(name, original, request, capsys):
    use_dialect(request)
    net = CASES[name][0]()
    net.initialize()
    net.summary(array(normal(*LINE)))
    original(capsys.readouterr().out)
