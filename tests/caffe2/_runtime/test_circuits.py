"""Small created nets, which become circuits of native calls, against the same operators run one by one."""

import numpy as np
import pytest
import torch

from caffe2._runtime import boards
from caffe2.python import core, workspace

ROWS, WIDTH, BATCH = 7, 19, 3


@pytest.fixture(autouse=True)
def soon(monkeypatch):
    monkeypatch.setattr(boards, "HOT_OPERATORS", 0)
    monkeypatch.setattr(boards, "FEWEST_RUNS", 4)


class Pair:
    """A created net, and a workspace in which its operators run one by one."""

    def __init__(self, net, **blobs):
        self.net, self.ours, self.reference = net, workspace.C.Workspace(), workspace.C.Workspace()
        self.feed(**blobs)
        self.created = self.ours.create_net(net)

    def feed(self, **blobs):
        for name, value in blobs.items():
            self.ours.feed_blob(name, value), self.reference.feed_blob(name, value)

    def run(self, **blobs):
        self.feed(**blobs)
        self.created.run(), self.reference.run(self.net)
        self.compare()

    def compare(self):
        for name in self.reference.names():
            np.testing.assert_allclose(
                self.ours.fetch_blob(name), self.reference.fetch_blob(name), 1e-4, 1e-5, err_msg=name, strict=True
            )

    def wired(self):
        """List the lengths of the circuits."""
        found = [part for step in self.created.steps for part in getattr(step, "parts", ()) or [step]]
        return [len(each.operators) for each in found if getattr(each, "circuits", None)]


def floats(rng, *shape):
    return rng.uniform(0.1, 1, shape).astype("float32")


def bags(rng, most=4, dtype="int64"):
    lengths = rng.randint(0, most + 1, BATCH).astype("int32")
    return {"lengths": lengths, "ids": rng.randint(0, ROWS, lengths.sum()).astype(dtype)}


def recommender(kind, update, dtype="int64"):
    rng, net = np.random.RandomState(0), core.Net("recommender")
    weights = [net.Gather(["trust", "ids"], "shares")] if kind == "WeightedSum" else []
    args = {"grad_on_weights": 1} if weights else {}
    pooled = getattr(net, f"SparseLengths{kind}")(["table", *weights, "ids", "lengths"], "pooled", **args)
    grads = net.AddGradientOperators([net.FC([pooled, "w", "b"], "y").Tanh([], "y").AveragedLoss([], "loss")])
    net.LearningRate(net.Iter("t", "t"), "rate", base_lr=-0.1, policy="inv", gamma=0.1, power=1.0)
    net.WeightedSum(["w", "one", grads["w"], "rate"], "w")
    net.Adagrad(["b", "b_sums", grads["b"], "rate"], ["b", "b_sums"])
    ids, rows = grads["table"]
    if update == "ScatterWeightedSum":
        net.ScatterWeightedSum(["table", "one", ids, rows, "rate"], "table")
    else:
        if update == "SparseAdagrad":
            ids, places = net.Unique(ids, ["distinct", "places"])
            rows = net.UnsortedSegmentSum([rows, places], "summed")
        getattr(net, update)(["table", "sums", ids, rows, "rate"], ["table", "sums"], weight_decay=0.1)
    shapes = {"table": (ROWS, WIDTH), "trust": (ROWS,), "w": (2, WIDTH), "b": (2,), "b_sums": (2,)}
    shapes["sums"] = shapes["table"][: 1 if update.startswith("RowWise") else 2]
    blobs = {name: floats(rng, *shape) / 4 for name, shape in shapes.items()}
    pair = Pair(net, **blobs, **bags(rng, dtype=dtype), one=np.float32([1]), t=np.int64([0]))
    for _ in range(6):
        pair.run(**bags(rng, dtype=dtype))
    assert pair.wired() == [len(net.Proto().op)]
    return pair, rng


@pytest.mark.parametrize(
    ("kind", "update", "dtype"),
    [("Mean", "SparseAdagrad", "int32"), ("WeightedSum", "RowWiseSparseAdagrad", "int64")],
)
def test_one_circuit_serves_any_number_of_ids(kind, update, dtype):
    pair, rng = recommender(kind, update, dtype)
    for most in (0, 40, 1, 200, 3):
        pair.run(**bags(rng, most, dtype))
    assert pair.created.steps[0]._lead == 6


def test_whatever_happens_between_runs():
    pair, rng = recommender("Sum", "ScatterWeightedSum")
    kept = pair.ours.blobs["y"].to_torch()
    before = kept.clone()
    for _ in range(3):
        pair.run(**bags(rng))
    assert torch.equal(kept, before)
    held = [ws.blobs["w"].to_torch() for ws in (pair.ours, pair.reference)]
    for change in (torch.Tensor.neg_, torch.Tensor.share_memory_):
        list(map(change, held))
        pair.run(), pair.run()
        torch.testing.assert_close(*held)
    pair.run(lengths=np.int32([1, 1]), ids=np.int64([0, 6]))
    pair.run(**bags(rng, dtype="int32"))
    pair.run(**bags(rng), one=np.float32([0.5]))
    torch.testing.assert_close(*held)
    pair.run(one=np.float32([1]), table=floats(rng, ROWS + 2, WIDTH))
    for ids, lengths, cause in [
        ([0, ROWS + 2], [1, 1, 0], "index 9 is out of range"),
        ([-1, 0], [1, 1, 0], "index -1 is out of range"),
        ([0, 1], [1, 1, 1], "adds up to 2"),
        ([0, 1], [3, -1, 0], "adds up to 2"),
        ([0, 1], [1, 0, 0], "adds up to 2"),
    ]:
        pair.feed(ids=np.int64(ids), lengths=np.int32(lengths))
        with pytest.raises(RuntimeError, match=f"SparseLengthsSum.*{cause}"):
            pair.created.run()
        pair.compare()
    pair.run(**bags(rng))


def test_an_update_with_a_bad_index_changes_nothing():
    net = core.Net("update")
    net.ScatterWeightedSum(["table", "one", "ids", net.Negative("rows", "steps"), "one"], "table")
    pair = Pair(net, table=np.ones((3, 2), "f"), one=np.float32([1]), ids=np.int64([0, 1]), rows=np.ones((2, 2), "f"))
    for _ in range(6):
        pair.run()
    assert pair.wired() == [2]
    pair.feed(ids=np.int64([0, 3]), rows=np.full((2, 2), 5, "f"))
    for run in (pair.created.run, lambda: pair.reference.run(net)):
        with pytest.raises(RuntimeError, match=r"ScatterWeightedSum.*index 3 is out of range"):
            run()
    pair.compare()
    for _ in range(10):  # which only the definition takes
        pair.run(ids=np.int64([0, -1]))
    assert pair.wired() == []


def test_a_predictor_follows_its_weights_and_leaves_out_what_varies():
    rng, net = np.random.RandomState(0), core.Net("predictor")
    net.Sum([net.FC(["x", "w", "b"], "y"), "y"], "z")
    net.Negative("ragged", "negated")
    pair = Pair(net, x=floats(rng, 4, 32), w=floats(rng, 32, 32), b=floats(rng, 32), ragged=floats(rng, 1))
    for count in range(1, 12):
        pair.run(x=floats(rng, 4, 32), ragged=floats(rng, count))
    assert pair.wired() == [2]
    pair.run(w=floats(rng, 32, 32))
    pair.feed(one=np.float32([1]), step=floats(rng, 32, 32))
    for ws in (pair.ours, pair.reference):
        ws.run(core.CreateOperator("WeightedSum", ["w", "one", "step", "one"], "w"))
    pair.run()
    views = [ws.blobs["w"].tensor().data for ws in (pair.ours, pair.reference)]
    for _ in range(2):
        for view in views:
            view *= 0.5
        pair.run()


@pytest.mark.parametrize("nesterov", [0, 1])
def test_momentum_in_place_is_the_rule_that_makes_new_blobs(nesterov):
    rng, net = np.random.RandomState(0), core.Net("momentum")
    net.AtomicIter(["mutex", "t"], "t")
    net.MomentumSGDUpdate(["g", "m", "rate", "w"], ["new_g", "new_m", "new_w"], momentum=0.9, nesterov=nesterov)
    net.MomentumSGDUpdate(["g", "m", "rate", "w"], ["g", "m", "w"], momentum=0.9, nesterov=nesterov)
    pair = Pair(net, **{x: floats(rng, 2, WIDTH) for x in "gmw"}, rate=floats(rng, 1), t=np.int64([0]), mutex="")
    for ws in (pair.ours, pair.reference):
        ws.run(core.CreateOperator("CreateMutex", [], "mutex"))
    for _ in range(7):
        pair.created.run()
        for name in "gmw":
            np.testing.assert_allclose(pair.ours.fetch_blob(name), pair.ours.fetch_blob(f"new_{name}"), 1e-5, 1e-6)
    assert pair.wired() == [3] and pair.ours.fetch_blob("t") == 7
