"""Property tests for operators: strategies for tensors and devices, and a test case with the checks.

Importing this module loads a hypothesis profile of ten examples, or the one that ``CAFFE2_HYPOTHESIS_PROFILE`` names:
``sandcastle`` (50, repeatable), ``dev`` or ``debug`` (1,000).
"""

import os
from collections.abc import Callable, Sequence
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies
from numpy.typing import DTypeLike

from caffe2._compose import trial
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, OperatorDef
from caffe2.python import core, device_checker, gradient_checker, test_util, workspace

Strategy = st.SearchStrategy[Any]
Arrays = Sequence[np.ndarray]
Options = trial.Options


def settings(*args: Any, **kwargs: Any) -> hypothesis.settings:
    """Make hypothesis settings. ``timeout`` and ``min_satisfying_examples``, which it has dropped, are accepted."""
    kept = {key: value for key, value in kwargs.items() if key not in ("timeout", "min_satisfying_examples")}
    return hypothesis.settings(*args, **kept)


for _name, _examples in {"sandcastle": 50, "dev": 10, "debug": 1000}.items():
    hypothesis.settings.register_profile(
        _name,
        max_examples=_examples,
        derandomize=_name == "sandcastle",
        database=None,
        deadline=None,
        # Tests were written for a hypothesis that drew otherwise, and let inherited ones run under several classes.
        suppress_health_check=list(hypothesis.HealthCheck),
    )
hypothesis.settings.load_profile(os.environ.get("CAFFE2_HYPOTHESIS_PROFILE", "dev"))


def is_sandcastle() -> bool:
    """Tell whether the environment is that of Facebook's test machines."""
    return os.environ.get("SANDCASTLE") == "1" or os.environ.get("TW_JOB_USER") == "sandcastle"


def is_travis() -> bool:
    """Tell whether the environment is that of Travis CI."""
    return "TRAVIS" in os.environ


def to_float32(x: float) -> float:
    """Round to the nearest float32."""
    return float(np.float32(x))


def floats(min_value: float | None = None, max_value: float | None = None, width: Any = 32, **kwargs: Any) -> Strategy:
    """Draw floats, by default ones that float32 holds exactly. The limits are rounded to that width."""
    low, high = (None if x is None else float(np.dtype(f"float{width}").type(x)) for x in (min_value, max_value))
    return st.floats(low, high, width=width, **kwargs)


def dims(min_value: int = 1, max_value: int = 5) -> Strategy:
    """Draw the length of an axis."""
    return st.integers(min_value, max_value)


def elements_of_type(dtype: DTypeLike = np.float32, filter_: Callable[[Any], bool] | None = None) -> Strategy:
    """Draw floats from [-1, 1], integers from zero up, or booleans."""
    kind = np.dtype(dtype)
    if kind.kind not in "fiub":
        raise ValueError(f"there are no default elements of type {kind}")
    if kind.kind == "f":
        elements = floats(-1, 1, 8 * kind.itemsize)
    else:
        elements = st.booleans() if kind.kind == "b" else st.integers(0, np.iinfo(kind.name).max)
    return elements.filter(filter_) if filter_ else elements


def arrays(
    dims: Any, dtype: DTypeLike = np.float32, elements: Strategy | None = None, unique: bool = False
) -> Strategy:
    """Draw an array of this shape. Elements are rounded to its type."""
    kind = np.dtype(dtype)
    drawn = elements_of_type(dtype) if elements is None else elements.map(kind.type) if kind.kind == "f" else elements
    shape = tuple(dims) if isinstance(dims, list) else dims
    return numpy_strategies.arrays(dtype, shape, elements=drawn, unique=unique)


def _shapes(min_dim: int, max_dim: int, **kwargs: int) -> Strategy:
    return st.lists(dims(**kwargs), min_size=min_dim, max_size=max_dim)


def tensor(
    min_dim: int = 1,
    max_dim: int = 4,
    dtype: DTypeLike = np.float32,
    elements: Strategy | None = None,
    unique: bool = False,
    **kwargs: int,
) -> Strategy:
    """Draw an array with ``min_dim`` to ``max_dim`` axes, each of ``min_value`` to ``max_value`` elements."""
    return _shapes(min_dim, max_dim, **kwargs).flatmap(lambda shape: arrays(shape, dtype, elements, unique))


def tensor1d(
    min_len: int = 1, max_len: int = 64, dtype: DTypeLike = np.float32, elements: Strategy | None = None
) -> Strategy:
    """Draw a vector."""
    return tensor(1, 1, dtype, elements, min_value=min_len, max_value=max_len)


def tensors(
    n: int,
    min_dim: int = 1,
    max_dim: int = 4,
    dtype: DTypeLike = np.float32,
    elements: Strategy | None = None,
    **kwargs: int,
) -> Strategy:
    """Draw a list of ``n`` arrays of one shape."""
    shapes = _shapes(min_dim, max_dim, **kwargs)
    return shapes.flatmap(lambda shape: st.lists(arrays(shape, dtype, elements), min_size=n, max_size=n))


def tensors1d(
    n: int, min_len: int = 1, max_len: int = 64, dtype: DTypeLike = np.float32, elements: Strategy | None = None
) -> Strategy:
    """Draw a list of ``n`` vectors of one length."""
    return tensors(n, 1, 1, dtype, elements, min_value=min_len, max_value=max_len)


def segment_ids(size: int, is_sorted: bool) -> Strategy:
    """Draw a segment's number for each of ``size`` rows. Sorted ones start at zero and skip none."""
    if is_sorted:
        return arrays([size], bool).map(lambda steps: np.cumsum(steps, dtype=np.int32) - steps[:1].sum(dtype=np.int32))
    return arrays([size], np.int32, st.integers(0, 2 * size))


def lengths(size: int, min_segments: int | None = None, max_segments: int | None = None, **kwargs: object) -> Strategy:
    """Draw the lengths of segments that add up to ``size``."""
    least, most = max(min_segments or 0, 1), size if max_segments is None else max_segments
    if size == 0 and not min_segments:
        return st.just(np.empty(0, np.int32))
    cuts = st.lists(st.integers(0, size), min_size=least - 1, max_size=max(most, least) - 1)
    return cuts.map(lambda inner: np.diff([0, *sorted(inner), size]).astype(np.int32))


def segmented_tensor(
    min_dim: int = 1,
    max_dim: int = 4,
    dtype: DTypeLike = np.float32,
    is_sorted: bool = True,
    elements: Strategy | None = None,
    segment_generator: Callable[..., Strategy] = segment_ids,
    allow_empty: bool = False,
    **kwargs: Any,
) -> Strategy:
    """Draw an array, and segments for its rows."""
    data = tensor(min_dim, max_dim, dtype, elements, **kwargs)
    data = data | data.map(lambda x: x[:0]) if allow_empty else data
    return data.flatmap(lambda x: st.tuples(st.just(x), segment_generator(len(x), is_sorted=is_sorted)))


def lengths_tensor(
    min_segments: int | None = None, max_segments: int | None = None, *args: Any, **kwargs: Any
) -> Strategy:
    """Draw an array, and the lengths of its segments."""
    kwargs["segment_generator"] = lambda size, is_sorted: lengths(size, min_segments, max_segments)
    return segmented_tensor(*args, **kwargs)


def sparse_segmented_tensor(
    min_dim: int = 1,
    max_dim: int = 4,
    dtype: DTypeLike = np.float32,
    is_sorted: bool = True,
    elements: Strategy | None = None,
    allow_empty: bool = False,
    segment_generator: Callable[..., Strategy] = segment_ids,
    itype: DTypeLike = np.int64,
    **kwargs: Any,
) -> Strategy:
    """Draw an array, indices of its rows, and segments for the indices."""

    def complete(drawn: tuple[np.ndarray, int]) -> Strategy:
        x, count = drawn
        indices = arrays([count], itype, st.integers(0, len(x) - 1))
        return st.tuples(st.just(x), indices, segment_generator(count, is_sorted=is_sorted))

    counts = st.integers(0 if allow_empty else 1, 10)
    return st.tuples(tensor(min_dim, max_dim, dtype, elements, **kwargs), counts).flatmap(complete)


def sparse_lengths_tensor(**kwargs: Any) -> Strategy:
    """Draw an array, indices of its rows, and the lengths of their segments."""
    return sparse_segmented_tensor(segment_generator=lengths, **kwargs)


cpu_do = DeviceOption()
gpu_do = cuda_do = DeviceOption(device_type=caffe2_pb2.CUDA)
hip_do = DeviceOption(device_type=caffe2_pb2.HIP)
_gpus = [gpu_do] if workspace.has_gpu_support else []
device_options = _device_options_no_hip = [cpu_do, *_gpus]
expanded_device_options = [cpu_do, *[core.DeviceOption(caffe2_pb2.CUDA, i) for i in range(workspace.NumGpuDevices())]]


def device_checker_device_options() -> Strategy:
    """Give the list of devices."""
    return st.just(device_options)


def gradient_checker_device_option() -> Strategy:
    """Draw a device."""
    return st.sampled_from(device_options)


# For @given(**gcs): `gc` is a device for a gradient check, and `dc` the list for a device check.
gcs = gcs_no_hip = {"gc": gradient_checker_device_option(), "dc": device_checker_device_options()}
gcs_cpu_only = {"gc": st.just(cpu_do), "dc": st.just([cpu_do])}
gcs_gpu_only = gcs_cuda_only = {"gc": st.sampled_from(_gpus) if _gpus else st.nothing(), "dc": st.just(_gpus)}

temp_workspace = trial.scratch_workspace


def runOpOnInput(
    device_option: DeviceOption, op: OperatorDef, inputs: Arrays, input_device_options: Options = None
) -> list[np.ndarray]:
    """Run an operator on arrays, and return its outputs."""
    with temp_workspace():
        trial.run(op, inputs, device_option, input_device_options)
        return workspace.FetchBlobs(op.output)


def runOpBenchmark(
    device_option: DeviceOption,
    op: OperatorDef,
    inputs: Arrays,
    input_device_options: Options = None,
    iterations: int = 10,
) -> list[float]:
    """Time an operator over ``iterations`` runs, and return what ``workspace.BenchmarkNet`` does."""
    net = caffe2_pb2.NetDef(name=op.name or "test", op=[trial.on_device(op, device_option)])
    with temp_workspace():
        trial.feed(op.input, inputs, device_option, input_device_options)
        workspace.CreateNet(net)
        return workspace.BenchmarkNet(net.name, 1, iterations, True)


class HypothesisTestCase(test_util.TestCase):
    """A test case with checks for one operator on given inputs."""

    def assertDeviceChecks(
        self,
        device_options: Sequence[DeviceOption],
        op: OperatorDef,
        inputs: Arrays,
        outputs_to_check: Sequence[int],
        input_device_options: Options = None,
        threshold: float = 0.01,
    ) -> None:
        """Assert that the outputs at these positions are the same on every device."""
        checker = device_checker.DeviceChecker(threshold, device_options)
        self.assertTrue(checker.CheckSimple(op, inputs, outputs_to_check, input_device_options), "the devices disagree")

    def assertGradientChecks(
        self,
        device_option: DeviceOption,
        op: OperatorDef,
        inputs: Arrays,
        outputs_to_check: int,
        outputs_with_grads: Sequence[int],
        grad_ops: Sequence[OperatorDef] | None = None,
        threshold: float = 0.005,
        stepsize: float = 0.05,
        input_device_options: Options = None,
        ensure_outputs_are_inferred: bool = False,
    ) -> None:
        """Assert that the gradient of the *input* at ``outputs_to_check`` matches central differences."""
        checker = gradient_checker.GradientChecker(stepsize, threshold, device_option, str(device_option))
        options = grad_ops, input_device_options, ensure_outputs_are_inferred
        passed, grad, estimate = checker.CheckSimple(op, inputs, outputs_to_check, outputs_with_grads, *options)
        if not passed:
            self.fail(f"Gradient check failed for input {op.input[outputs_to_check]}:\n{grad}\nestimated:\n{estimate}")

    def assertReferenceChecks(
        self,
        device_option: DeviceOption,
        op: OperatorDef,
        inputs: Arrays,
        reference: Callable[..., Arrays],
        input_device_options: Options = None,
        threshold: float = 1e-4,
        output_to_grad: str | None = None,
        grad_reference: Callable[..., Arrays] | None = None,
        atol: float | None = None,
        outputs_to_check: Sequence[int] | None = None,
        ensure_outputs_are_inferred: bool = False,
    ) -> list[np.ndarray]:
        """Assert that the outputs equal ``reference(*inputs)``, and return them.

        ``grad_reference(output_gradient, outputs, inputs)`` gives the inputs' gradients for the output
        ``output_to_grad``, whose own value serves as its gradient.
        """
        names = [op.output[index] for index in outputs_to_check] if outputs_to_check else list(op.output)
        with temp_workspace():
            trial.run(op, inputs, device_option, input_device_options)
            outputs, expected = workspace.FetchBlobs(names), reference(*inputs)
            if not isinstance(expected, tuple | list):
                raise RuntimeError("the reference must return a tuple or a list, with an item for each output")
            if not outputs_to_check:
                self.assertEqual(len(expected), len(names), "the reference gives another number of outputs")
            for name, output, wanted in zip(names, outputs, expected):
                tolerances = threshold, threshold if atol is None else atol
                trial.assert_close(output, wanted, *tolerances, f"output {name} differs from the reference")
            if ensure_outputs_are_inferred:
                self.assertIsNone(trial.inference_mismatch(op, inputs))
            if grad_reference is not None:
                self.assertIsNotNone(output_to_grad, "grad_reference needs output_to_grad")
                wanted_grads = grad_reference(workspace.FetchBlob(str(output_to_grad)), expected, inputs)
                self._assert_gradients(trial.on_device(op, device_option), str(output_to_grad), wanted_grads, threshold)
        return outputs

    def _assert_gradients(self, op: OperatorDef, output: str, expected: Arrays, threshold: float) -> None:
        workspace.FeedBlob(f"{output}_grad", workspace.FetchBlob(output), op.device_option)
        ops, grads = core.GradientRegistry.GetBackwardPass([op], {output: f"{output}_grad"})
        workspace.RunOperatorsOnce(ops)
        self.assertEqual(len(expected), len(op.input), "grad_reference must give an item for each input")
        for name, wanted in zip(op.input, expected):
            grad = grads.get(name)
            if grad is None:
                self.assertIsNone(wanted, f"{name} has no gradient")
            elif wanted is not None:
                blobs = [grad.values, grad.indices] if isinstance(grad, core.GradientSlice) else [grad]
                for blob, part in zip(blobs, [wanted] if isinstance(wanted, np.ndarray) else wanted):
                    message = f"the gradient of {name} differs from the reference"
                    trial.assert_close(workspace.FetchBlob(blob), part, threshold, threshold, message)

    def assertValidationChecks(
        self,
        device_option: DeviceOption,
        op: OperatorDef,
        inputs: Arrays,
        validator: Callable[..., object],
        input_device_options: Options = None,
        as_kwargs: bool = True,
        init_net: core.Net | None = None,
    ) -> None:
        """Pass the inputs and outputs to ``validator``: by their names, or as ``inputs`` and ``outputs``."""
        with temp_workspace():
            trial.feed(op.input[: len(inputs)], inputs, device_option, input_device_options)
            if init_net is not None:
                workspace.RunNetOnce(init_net)
            workspace.RunOperatorOnce(trial.on_device(op, device_option))
            outputs = workspace.FetchBlobs(op.output)
            named = dict(zip([*op.input, *op.output], [*inputs, *outputs]))
            validator(**(named if as_kwargs else {"inputs": inputs, "outputs": outputs}))

    def assertRunOpRaises(
        self,
        device_option: DeviceOption,
        op: OperatorDef,
        inputs: Arrays,
        input_device_options: Options = None,
        exception: type[BaseException] | tuple[type[BaseException], ...] = (Exception,),
        regexp: str | None = None,
    ) -> None:
        """Assert that running the operator raises, with a message that matches."""
        with temp_workspace():
            trial.feed(op.input, inputs, device_option, input_device_options)
            with self.assertRaisesRegex(exception, regexp or ""):
                workspace.RunOperatorOnce(trial.on_device(op, device_option))
