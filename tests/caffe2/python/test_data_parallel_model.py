"""Several devices and processes train as one."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from caffe2.proto import caffe2_pb2
from caffe2.python import brew, core, data_parallel_model, model_helper, muji, optimizer, utils, workspace

RNG = np.random.RandomState(0)
X, Y, IDS = RNG.randn(8, 2, 2, 2).astype("f"), RNG.randn(8, 3).astype("f"), np.int32([0, 1, 2, 0, 3, 3, 1, 0])


def given(*shape):
    return "GivenTensorFill", {"values": np.random.RandomState(len(shape)).randn(*shape).astype("f")}


def normalized(model, loss_scale):
    x = brew.conv(model, "x", "conv", 2, 2, 1, weight_init=given(2, 2, 1, 1), no_bias=True)
    for name in ("first", "second"):
        x = brew.relu(model, brew.spatial_bn(model, x, name, 2, is_test=False), name)
    return scored(model, x, loss_scale)


def scored(model, x, loss_scale):
    distance = model.SquaredL2Distance([brew.fc(model, x, "out", 8, 3, weight_init=given(3, 8)), "y"], "distance")
    return [model.Scale(model.AveragedLoss(distance, "mean"), "loss", scale=loss_scale)]


def looked_up(model, loss_scale):
    model.params.append(table := model.param_init_net.GivenTensorFill([], "table", shape=[4, 8], **given(4, 8)[1]))
    return scored(model, model.net.Gather([table, "ids"], "rows"), loss_scale)


def plain(model, loss_scale):
    return scored(model, "x", loss_scale)


def descend(model):
    return optimizer.build_sgd(model, 0.1, momentum=0.5)


def built(devices, forward, **options):
    model, options = model_helper.ModelHelper("parallel"), {"optimizer_builder_fun": descend, **options}
    data_parallel_model.Parallelize_CPU(model, lambda _: None, forward, devices=devices, **options)
    return model


def feed(ws, devices, start=0, count=None):
    for at, device in enumerate(devices, start):
        for name, value in {"x": X, "y": Y, "ids": IDS}.items():
            ws.create_blob(f"cpu_{device}/{name}").feed(value[at :: count or len(devices)].copy())


def trained(devices, forward, **options):
    workspace.ResetWorkspace()
    model = built(devices, forward, **options)
    feed(workspace.C.Workspace.current, devices)
    data_parallel_model.RunInitNet(model)
    data_parallel_model.RunNet(model, 3)
    last = devices[0] if options.get("shared_model") else devices[-1]
    return model, {name: workspace.FetchBlob(f"cpu_{last}/{name}") for name in model._param_names}


@pytest.mark.parametrize(
    ("forward", "options"),
    [
        (normalized, {"combine_spatial_bn": True, "optimize_gradient_memory": True}),
        (normalized, {"combine_spatial_bn": True, "shared_model": True, "dynamic_memory_management": True}),
        (looked_up, {"optimizer_builder_fun": lambda model: optimizer.build_sgd(model, 0.1)}),
    ],
)
def test_two_devices_take_the_steps_of_one(forward, options):
    expected = trained([0], forward, **options)[1]
    model, found = trained([2, 1], forward, **options)
    for name in (name for name in expected if not name.endswith("_riv")):  # Caffe2's combined variance is biased
        np.testing.assert_allclose(found[name], expected[name], atol=2e-5, err_msg=name)
    assert {"cpu_2/out_w", "optimizer_iteration"} <= set(map(str, data_parallel_model.GetCheckpointParams(model)))


def test_a_checkpoint_reaches_every_device():
    model, _ = trained([0, 1], plain)
    workspace.FeedBlob("cpu_0/out_w_momentum", np.ones((3, 8), "f"))
    data_parallel_model.FinalizeAfterCheckpoint(model)
    assert workspace.FetchBlob("cpu_1/out_w_momentum").sum() == 24
    assert workspace.FetchBlob(data_parallel_model.GetLearningRateBlobNames(model)[0]) == np.float32(0.1)
    net, params = data_parallel_model.ExtractPredictorNet(model, ["x"], ["out"], None)
    assert ([op.type for op in net.Proto().op], params) == (["FC"], ["cpu_0/out_b", "cpu_0/out_w"])


@pytest.mark.parametrize("nesterov", [False, True])
def test_block_updates(nesterov, original):
    def update(model):
        for param in model.GetParams():
            model.net.Sub([param, model.net.Scale(model.param_to_grad[param], scale=0.1)], param)

    model = model_helper.ModelHelper("blocks")
    settings = {"devices": [0, 1], "nesterov": nesterov, "block_learning_rate": 0.8}
    data_parallel_model.Parallelize_CPU_BMUF(model, lambda _: None, plain, update, **settings)
    feed(workspace.C.Workspace.current, [0, 1])
    data_parallel_model.RunInitNet(model)
    for _ in range(2):
        data_parallel_model.RunNet(model, 2)
    original(workspace.FetchBlobs(["cpu_1/out_w", "cpu_0/out_b_v"]))


def test_two_shards_of_two_devices_take_the_steps_of_one(tmp_path):
    expected = trained([0], plain)[1]
    meeting = {"kv_handler": "store", "num_shards": 2, "engine": "GLOO", "interface": "lo", "exit_nets": None}
    models = [built([0, 1], plain, rendezvous={**meeting, "shard_id": at}, barrier_net_timeout_sec=30) for at in (0, 1)]

    def shard(number):
        ws = workspace.C.Workspace()
        ws.run(core.CreateOperator("FileStoreHandlerCreate", [], "store", path=tmp_path, prefix="job"))
        feed(ws, [0, 1], 2 * number, 4)
        for net in (models[number].param_init_net, *[models[number].net] * 3):
            ws.run(net)
        return ws.fetch_blob("cpu_1/out_w")

    with ThreadPoolExecutor(2) as pool:
        for found in pool.map(shard, [0, 1]):
            np.testing.assert_allclose(found, expected["out_w"], atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("Allreduce", [4, 6]), ("Broadcast", [1, 2]), ("AllGather", [[1, 2], [3, 4]]), ("ReduceScatter", 6)],
)
def test_collectives_of_one_process(kind, expected):
    workspace.FeedBlob("a", np.float32([1, 2]))
    workspace.FeedBlob("b", np.float32([3, 4]))
    workspace.RunOperatorOnce(core.CreateOperator(f"NCCL{kind}", ["a", "b"], ["a", "b"]))
    assert workspace.FetchBlob("b").tolist() == expected


def layout(net):
    return [[op.type, list(op.input), list(op.output), op.device_option.device_id] for op in net.Proto().op]


def test_muji_adds_on_the_first_gpu():
    muji.Allreduce(net := core.Net("sums"), ["a", "b"], "", [2, 3])
    assert layout(net) == [["Sum", ["a", "b"], ["a"], 2], ["Copy", ["a"], ["b"], 3]]


def test_copies_between_devices(original):
    init, net = core.Net("init"), core.Net("main")
    cpu, first, second = core.DeviceOption(caffe2_pb2.CPU), muji.OnGPU(0), muji.OnGPU(1)
    init.ConstantFill([], "w", device_option=cpu)
    net.Relu(net.Mul(["x", "w"], "y", device_option=first), "y", device_option=first)
    net.Concat(["y", "w"], ["z", "sizes"], device_option=second)
    net.Relu(net.Sum(["z", "y", "sizes"], "total", device_option=cpu), "total", device_option=cpu)
    nets, homes = core.InjectDeviceCopiesAmongNets([init, net], {"x": cpu})
    original([layout(nets[1]), {name: [home.device_type, home.device_id] for name, home in homes.items()}])


def test_a_wait_for_the_other_shards_has_its_own_timeout(monkeypatch):
    model, nets = built([0], plain, rendezvous={"kv_handler": "store", "num_shards": 2, "shard_id": 0}), []
    monkeypatch.setattr(workspace, "RunNetOnce", nets.append)
    data_parallel_model.Synchronize(model, timeout_sec=900)
    meet, wait = nets[0].Proto().op
    assert utils.ArgsToDict(meet.arg)["timeout_ms"] == 900_000 and (wait.type, wait.input) == ("Barrier", meet.output)
