import pytest


@pytest.fixture(autouse=True)
def empty_workspace(tmp_path):
    from caffe2.python import workspace  # not at the top, as MXNet's interpreters load this file too

    workspace.SwitchWorkspace("default")
    workspace.ResetWorkspace(str(tmp_path))


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    is_table_of_cases = test.path.parent.name == "_ops" and test.get_closest_marker("parametrize")
    if is_table_of_cases and "original" in metafunc.fixturenames and "device" not in metafunc.fixturenames:
        metafunc.fixturenames.append("device")  # so that no family of operators is left out
    if "device" in metafunc.fixturenames:
        from caffe2.python import workspace

        gpu = workspace.has_gpu_support and not metafunc.config.getoption("--record")
        metafunc.parametrize("device", ["CPU", *[pytest.param("CUDA", marks=pytest.mark.gpu)] * gpu], indirect=True)


@pytest.fixture
def device(request):
    """Run the test once in the device scope of each kind of device that is present, against one recording."""
    from caffe2.proto import caffe2_pb2
    from caffe2.python import core

    if request.param == "CUDA":
        import torch

        torch.backends.cudnn.allow_tf32 = False
    option = core.DeviceOption(getattr(caffe2_pb2, request.param))
    with core.DeviceScope(option):
        yield option
