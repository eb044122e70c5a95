"""Every operator's outputs have the names that the originals give them."""

import json
from contextlib import suppress

import pytest
from op_cases import all_cases

import mxnet as mx

# On purpose: rrelu's mask is hidden, as it is on arrays, and mx.np.average itself drops the second output.
FEWER_OR_MORE = {("LeakyReLU", 2), ("_npi_average", 1)}
# MXNet 2.0 numbers this one's outputs, and we keep 1.9's names. The others crash the originals.
LEFT_OUT = "_contrib_quantized_elemwise_mul", "multi_sgd_mom_update", "preloaded_multi_sgd_mom_update"


def original_names(op, count, attrs):
    from mxnet.symbol.register import _LIB, _make_symbol_function, ctypes

    handle = ctypes.c_void_p()
    if _LIB.NNGetOpHandle(op.encode(), ctypes.byref(handle)):
        return None
    variables = [mx.sym.var(f"v{i}") for i in range(count)]
    variables = [each.as_np_ndarray() for each in variables] if op.startswith("_np") else variables
    for given in (variables, []):
        with suppress(Exception):
            made = _make_symbol_function(handle, op, op)(*given, name="N", **attrs)
            return [name for each in (made if isinstance(made, list) else [made]) for name in each.list_outputs()]


def recorded_rows():
    """List a call for each operator and each set of names that its samples give."""
    rows = {}
    for case in all_cases():
        if not callable(case.attrs) and case.op not in LEFT_OUT:
            mx.npx.set_np() if case.op.startswith("_np") else mx.npx.reset_np()
            if names := original_names(case.op, len(case.inputs), case.attrs):
                attrs = {key: str(value) for key, value in case.attrs.items()}
                rows.setdefault((case.op, *names), [case.op, attrs, " ".join(name[2:] for name in names)])
    return json.dumps(list(rows.values()), separators=(",", ":"))


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_output_names(api, original):
    rows = json.loads(original.keep(recorded_rows))
    assert len(rows) > 400
    if original.recording:
        return
    from mixtape.core.registry import find

    wrong = []
    for name, attrs, text in rows:
        op, names = find(name), text.split()
        ours = list(op.output_names(op.parse(attrs)))
        if ours != names and (name, len(names)) not in FEWER_OR_MORE:
            wrong.append((name, ours, names))
    assert wrong == []


def test_a_graph_is_cut_by_such_a_name():
    inner = (mx.sym.make_loss(mx.sym.sort(mx.sym.var("x"), name="sorted"), name="total") * 2).get_internals()
    assert inner.list_outputs()[:3] == ["x", "sorted_output0", "total_loss"]
    assert inner["sorted_output0"].eval(x=mx.nd.array([2, 1]))[0].asnumpy().tolist() == [1, 2]
