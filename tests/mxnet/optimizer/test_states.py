"""Saved states name only what MXNet has, and hold all that its optimizers read."""

import io
import pickle

import numpy as np
import pytest

import mxnet as mx

SHARED = [
    "AdaDelta",
    "AdaGrad",
    "Adam",
    "Adamax",
    "DCASGD",
    "FTML",
    "Ftrl",
    "LAMB",
    "LARS",
    "NAG",
    "Nadam",
    "RMSProp",
    "SGD",
    "SGLD",
    "Signum",
]
NAMES = {"1.9": [*SHARED, "LBSGD"], "2.0": [*SHARED, "AdaBelief", "AdamW", "LANS"]}
UNREAD = {"weight_previous"}


class Plain:
    def __init__(self, *args):
        pass


def read_plainly(content):
    """Return what a pickle holds, as bare objects, and the names that it asks for."""
    names = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name) if module == "builtins" else Plain

    return Reader(io.BytesIO(content)).load(), names


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in NAMES])
def test_each_built_in_optimizer(original, api):
    for name in NAMES[api]:
        updater = mx.optimizer.get_updater(mx.optimizer.create(name, wd=np.float64(0.1)))
        theirs = original.keep(lambda updater=updater: " ".join(updater.optimizer.__getstate__())).split()
        if original.recording:
            continue
        updater(0, mx.nd.ones((2, 2)), mx.nd.ones((2, 2)))
        (_, optimizer), names = read_plainly(updater.get_states(dump_optimizer=True))
        assert names <= {f"mxnet.optimizer.{name}", "mxnet.ndarray.ndarray.NDArray", "builtins.bytearray"}
        assert set(theirs) - UNREAD <= set(vars(optimizer))
        assert name != "SGD" or optimizer.aggregate_num > 0


def test_a_trainers_extras_travel_inside_the_optimizer():
    updater = mx.optimizer.get_updater(mx.optimizer.SGD(momentum=0.5))
    updater(0, mx.nd.ones(1), mx.nd.ones(1))
    content = updater._dump({"loss_scale": 4})
    (states, _), _ = read_plainly(content)
    assert type(states[0].handle) is bytearray
    assert updater._restore(content, "the file") == {"loss_scale": 4}
    assert updater._restore(updater.get_states(True), "the file") == {}
    earlier = pickle.dumps((updater.states, updater.optimizer, {"loss_scale": 8}))
    assert updater._restore(earlier, "the file") == {"loss_scale": 8}


def test_states_from_python_2():
    record = bytes(mx.nd.array([3, -4]).__getstate__()["handle"]).decode("latin-1").encode("raw-unicode-escape")
    content = (
        b"((dI0\ncmxnet.ndarray.ndarray\nNDArray\n(NtR(dS'handle'\nc__builtin__\nbytearray\n(V%s\nS'latin-1'\ntRsbs"
        b"ccopy_reg\n_reconstructor\n(cmxnet.optimizer.optimizer\nSGD\nc__builtin__\nobject\nNtR"
        b"(dS'_index_update_count'\n(dsS'momentum'\nF0.5\nsbt."
    )
    updater = mx.optimizer.get_updater(mx.optimizer.Adam())
    updater.set_states(content % record)
    assert updater.states[0].asnumpy().tolist() == [3, -4] and updater.optimizer.momentum == 0.5


def own_schedule(update):
    return 0.5


class OwnSchedule:
    def __call__(self, update):
        return 0.5


@pytest.mark.parametrize(
    "module, name, schedule",
    [
        ("mxnet.lr_scheduler", "FactorScheduler", mx.lr_scheduler.FactorScheduler(1)),
        ("mxnet.optimizer", "SGD", None),
        ("numpy.core.multiarray", "scalar", None),
        (__name__, "own_schedule", own_schedule),
        (__name__, "OwnSchedule", OwnSchedule()),
    ],
)
def test_a_file_cannot_change_a_class_or_a_function(module, name, schedule):
    updater = mx.optimizer.get_updater(mx.optimizer.SGD(lr_scheduler=schedule))
    # Sets the attribute "changed" on what it names, drops that, and gives an empty dict.
    crafted = f"c{module}\n{name}\n(N(Vchanged\nI1\ndtb0(d.".encode()
    with pytest.raises(mx.MXNetError, match=r"tries to change|__setstate__"):
        updater.set_states(crafted)
    saved = updater.get_states(dump_optimizer=True)
    updater.set_states(saved)
    assert updater.get_states(dump_optimizer=True) == saved
