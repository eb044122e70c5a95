"""Fixtures for every test. The originals' interpreters import this too, to record, and they lack mixtape."""

import gc
import importlib.util
import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from oracle import Original, Recordings, recorded_name

ON_MIXTAPE = importlib.util.find_spec("mixtape") is not None
COLLECTED = pytest.StashKey()
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# A GPU is compared with the CPU, on many small shapes.
os.environ.update(MXNET_CUDA_ALLOW_TENSOR_CORE="0", MXNET_CUDNN_AUTOTUNE_DEFAULT="0")


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="store an original's values in tests/recorded")
    parser.addoption("--simulate-gpu", action="store_true", help="run the tests marked gpu, on simulated CUDA devices")
    parser.addoption("--simulate-mps", action="store_true", help="the same on a simulated Apple GPU")


def pytest_configure(config):
    if config.getoption("--record") and ON_MIXTAPE:
        raise pytest.UsageError("--record needs an interpreter that holds an original, and not mixtape")
    config.addinivalue_line("markers", "gpu: the test runs on a GPU, real or simulated")
    config.addinivalue_line("markers", "real_gpu: the simulated GPU cannot answer this test, or is too slow for it")
    if config.getoption("--simulate-gpu") or config.getoption("--simulate-mps"):
        import simulated_gpu

        simulated_gpu.install("mps" if config.getoption("--simulate-mps") else "cuda")
        config.option.markexpr = config.option.markexpr or "gpu and not real_gpu"


def api_of(item):
    marker = item.get_closest_marker("api")
    return marker.args[0] if marker else "1.9"


def module_of(item):
    return item.path.relative_to(Path(__file__).parent).with_suffix("").as_posix()


def installed_api():
    if importlib.util.find_spec("mxnet") is None:
        return "1.9"  # Caffe2, whose tests have no dialect
    import mxnet

    return mxnet.__version__[:3]


@pytest.hookimpl(tryfirst=True)  # before -k and -m leave any out
def pytest_collection_modifyitems(config, items):
    if not (config.getoption("lf", False) or any("::" in argument for argument in config.args)):
        collected = config.stash[COLLECTED] = {module_of(item): set() for item in items}
        for item in items:
            if "original" in item.fixturenames:
                collected[module_of(item)].add(recorded_name(item.name))
    if config.getoption("--record"):
        items[:] = [item for item in items if "original" in item.fixturenames and api_of(item) == installed_api()]


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would walk all tests and modules


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        result = yield
    except Exception as error:
        if re.search("MPS framework doesn't support float64|implemented for the MPS device|'MPS' backend", str(error)):
            pytest.skip(f"Apple's GPU lacks a type or a kernel: {error}")
        raise
    if "original" in item.fixturenames:
        item.funcargs["original"].check_consumed()
    return result


@pytest.fixture
def collected(pytestconfig):
    """For each module that this run collected whole, its tests that take ``original``."""
    return pytestconfig.stash.get(COLLECTED, {})


@pytest.fixture(scope="session")
def recordings(pytestconfig):
    recordings = Recordings(pytestconfig.getoption("--record"))
    yield recordings
    if recordings.recording:
        recordings.save()


@pytest.fixture
def original(request, recordings):
    """``original(value)`` checks arrays, or containers of them, against what the original gave in this test."""
    return Original(recordings, module_of(request.node), request.node.name)


@pytest.fixture(autouse=True)
def fresh_state(request):
    """Start each test seeded, in its dialect, with no switch on and every automatic name at zero."""
    random.seed(0)
    np.random.seed(0)
    if importlib.util.find_spec("mxnet") is None:
        yield
        return
    import mxnet

    if ON_MIXTAPE:
        import torch

        from mixtape.compile import pipeline
        from mixtape.core.mode import mode, start_with_numpy
        from mxnet._dialect import DIALECTS, dialect

        vars(dialect).update(vars(DIALECTS[api_of(request.node)]))
        start_with_numpy(dialect.numpy_at_import)
        mode.__init__()
        pipeline.linting = True
        torch.default_generator.manual_seed(0)
    else:
        mxnet.npx.set_np() if api_of(request.node) == "2.0" else mxnet.npx.reset_np()
    with mxnet.name.NameManager():
        yield


def devices():
    from mixtape.core.gpus import num_gpus

    return ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)] if num_gpus() else ["cpu"]


def pytest_generate_tests(metafunc):
    if "ctx" in metafunc.fixturenames:
        metafunc.parametrize("ctx", devices() if ON_MIXTAPE else ["cpu"], indirect=True)


@pytest.fixture
def ctx(request):
    """Run the test once on each kind of device that is present, as the default context."""
    import mxnet

    with mxnet.Context(request.param) as context:
        yield context


@pytest.fixture
def simulator():
    """The package ``simulated_gpu``, for a test that is marked ``gpu`` and means nothing on any other device."""
    import simulated_gpu

    if simulated_gpu.machine.kind != "cuda":
        pytest.skip("it needs --simulate-gpu")
    return simulated_gpu
