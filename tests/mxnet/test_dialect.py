"""The engine learns the dialect's choices from the front end."""

import inspect
import threading

import pytest

import mxnet as mx
from mixtape.core.registry import OPERATORS
from mxnet._dialect import CHOICES, DIALECTS


def test_each_choice_is_a_field_and_in_no_signature():
    choices = {(op.name, name) for op in OPERATORS.values() for name in op.choices}
    assert ("GroupNorm", "group_norm_per_channel") in choices
    for op, name in choices:
        assert name in CHOICES
        assert name not in inspect.signature(getattr(mx.nd._internal if op[0] == "_" else mx.nd, op)).parameters
        assert name not in mx.operator.get_operator_arguments(op).names


@pytest.mark.api("2.0")
def test_a_file_holds_no_choice_and_gets_the_readers():
    def gamma_shape(net):
        return net.infer_shape(data=(1, 6, 3))[0][1]

    net = mx.sym.GroupNorm(mx.sym.var("data"), num_groups=2, name="norm")
    text = net.tojson()
    assert "per_channel" not in text + str(net.attr_dict())
    assert gamma_shape(net) == gamma_shape(mx.sym.load_json(text)) == (6,)
    CHOICES.update(vars(DIALECTS["1.9"]))
    assert gamma_shape(mx.sym.load_json(text)) == (2,)


@pytest.mark.api("2.0")
def test_a_new_thread_starts_as_the_first_did():
    seen = []
    thread = threading.Thread(target=lambda: seen.extend([mx.is_np_shape(), mx.is_np_array()]))
    thread.start()
    thread.join()
    assert seen == [True, True]
