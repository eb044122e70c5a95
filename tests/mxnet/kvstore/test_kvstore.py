import numpy as np
import pytest

import mxnet as mx


def arrays(count):
    return [mx.nd.array(np.random.standard_normal((3, 2)), mx.cpu(i)) for i in range(count)]


@pytest.mark.parametrize("kind", ["local", "device"])
@pytest.mark.parametrize("keys", [[3, 5], ["a", "b"]])
def test_sums_and_updates(kind, keys, original, tmp_path):
    store, out = mx.kv.create(kind), [arrays(2), arrays(2)]
    store.init(keys[0], arrays(1)[0])
    store.broadcast(keys[1], arrays(1)[0], out[1])
    original([out, store.type, store.rank, store.num_workers])
    store.push([*keys, keys[0]], arrays(3))
    store.pull(keys, out)
    original(out)
    store = mx.kv.create(kind)  # after a plain push, the original's next one overwrites what it stored
    store.init(keys, arrays(2))
    store._set_updater(lambda key, pushed, stored: stored.__iadd__(pushed * 2))
    store.pushpull(keys, [arrays(2), arrays(2)], out)
    original(out)
    store.set_optimizer(mx.optimizer.SGD(momentum=0.5, learning_rate=1))
    for _ in range(2):
        store.pushpull(keys[0], out[0])
        store.save_optimizer_states(str(tmp_path / "states"))
        store.load_optimizer_states(str(tmp_path / "states"))
    original(out)


def test_row_sparse(original):
    store, out = mx.kv.create(), [mx.nd.zeros((3, 2), stype="row_sparse") for _ in range(2)]
    store.init(0, arrays(1)[0].tostype("row_sparse"))
    for _ in range(2):
        store.row_sparse_pull(0, out, row_ids=[mx.nd.array([2, 0, 2]), mx.nd.array([[1]])])
        original([out, [array.indices for array in out]])
        store.push(0, [mx.nd.array([[0, 0], [0, 0], [1, 2]]).tostype("row_sparse")] * 2)


@pytest.mark.parametrize("kind", ["2bit", pytest.param("1bit", marks=pytest.mark.api("2.0"))])
def test_compression_carries_the_error_over(kind, original):
    store, out = mx.kv.create("device"), arrays(1)[0]
    store.set_gradient_compression({"type": kind, "threshold": 0.7})
    store.init(0, out)
    for _ in range(3):
        store.push(0, arrays(2))
        store.pull(0, out)
        original(out)


def test_errors():
    store = mx.kv.create()
    store.init("w", mx.nd.ones(2))
    for action, message in [
        (lambda: mx.kv.create("dist_async"), "'dist_async' is not supported"),
        (lambda: mx.kv.create("dist_snyc"), "Did you mean 'dist_sync'"),
        (lambda: store.init("w", mx.nd.ones(2)), "already"),
        (lambda: store.push("v", mx.nd.ones(2)), "'v' has not been initialized"),
        (lambda: store.push("w", mx.nd.ones(3)), r"shape \(2,\), not \(3,\)"),
        (lambda: store.row_sparse_pull("w", mx.nd.zeros(2, stype="row_sparse"), 0, mx.nd.array([2])), r"\[0, 2\)"),
    ]:
        with pytest.raises(mx.MXNetError, match=message):
            action()
