import inspect
import pickle
import sys

from scripts import run_script

import mxnet as mx


def test_every_function_of_every_namespace_pickles_by_reference():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("mxnet.")]
    members = [x for module in modules for name, x in vars(module).items() if not name.startswith("__")]
    functions = {x for x in members if inspect.isfunction(x)}
    assert len(functions) > 3000 and {mx.nd._internal._plus_scalar, mx.sym.np._internal.add, mx.npx.relu} <= functions
    assert [x for x in functions if pickle.loads(pickle.dumps(x)) is not x] == []


def test_a_pickle_names_the_namespace_and_opens_in_another_process(tmp_path):
    assert (mx.nd.contrib.box_nms.__module__, mx.sym.relu.__module__) == ("mxnet.ndarray.contrib", "mxnet.symbol")
    (tmp_path / "held").write_bytes(pickle.dumps([mx.npx.relu, mx.sym.random.uniform, mx.nd.maximum]))
    program = """import pickle
relu, uniform, maximum = pickle.load(open("held", "rb"))
import mxnet as mx
print(relu(mx.np.array([-1, 2])).tolist(), type(uniform(shape=2)).__name__, maximum(1, 2))"""
    assert run_script("-c", program, folder=tmp_path).strip() == "[0.0, 2.0] Symbol 2"
