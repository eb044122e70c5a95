"""Checking gradients against central differences."""

import importlib
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from caffe2._compose import trial
from caffe2._compose.backward import Gradient, GradientLike, Ops
from caffe2._compose.references import BlobKey, BlobName
from caffe2.proto.caffe2_pb2 import DeviceOption, OperatorDef
from caffe2.python import core, workspace


def getGradientForOp(op: OperatorDef) -> tuple[Ops, Sequence[GradientLike | None]]:
    """Return an operator's gradient operators and input gradients, given ``<output>_grad`` for each output."""
    return core.GradientRegistry.GetGradientForOp(op, [f"{name}_grad" for name in op.output])


def fetch_gradient(grad: GradientLike, like: np.ndarray) -> np.ndarray:
    """Fetch a gradient, as a dense array if it is a GradientSlice."""
    if not isinstance(grad, core.GradientSlice):
        return workspace.FetchBlob(grad)
    dense = np.zeros_like(like)
    np.add.at(dense, *workspace.FetchBlobs(grad))
    return dense


def _differences(loss: Callable[[np.ndarray], float], x: np.ndarray, step: float) -> np.ndarray:
    estimate = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        above, below = x.copy(), x.copy()
        above[index] += step
        below[index] -= step
        estimate[index] = (loss(above) - loss(below)) / (2 * step)
    return estimate


def _loss(op: OperatorDef, outputs: Sequence[int]) -> float:
    return sum(float(np.square(workspace.FetchBlob(op.output[at]), dtype=np.float64).sum()) for at in outputs) / 2


class GradientChecker:
    """Checks an operator's gradient of half the sum of its outputs' squares."""

    def __init__(
        self,
        stepsize: float,
        threshold: float,
        device_option: DeviceOption | None = None,
        workspace_name: str = "gradient_check",
        input_device_options: trial.Options = None,
    ) -> None:
        self._stepsize, self._threshold, self._workspace_name = stepsize, threshold, workspace_name
        self._device_option = device_option or DeviceOption()
        self._input_device_options = input_device_options

    def _gradient(
        self,
        op: OperatorDef,
        grad_ops: Sequence[OperatorDef],
        grad: GradientLike,
        outputs: Sequence[int],
        like: np.ndarray,
    ) -> np.ndarray:
        for output in (op.output[index] for index in outputs):
            workspace.FeedBlob(f"{output}_grad", workspace.FetchBlob(output), self._device_option)
        workspace.RunOperatorsOnce(trial.on_device(grad_op, self._device_option) for grad_op in grad_ops)
        return fetch_gradient(grad, like)

    def GetLossAndGrad(
        self,
        op: OperatorDef,
        grad_ops: Sequence[OperatorDef],
        inputs: Sequence[np.ndarray],
        input_names: Sequence[BlobName],
        input_to_check: int,
        grad_name: GradientLike,
        outputs_with_grads: Sequence[int],
    ) -> tuple[float, np.ndarray]:
        """Feed the ``inputs`` under their names, and return the loss and the gradient that ``grad_ops`` give one."""
        trial.feed(input_names, inputs, self._device_option, self._input_device_options)
        workspace.RunOperatorOnce(trial.on_device(op, self._device_option))
        loss = _loss(op, outputs_with_grads)
        return loss, self._gradient(op, grad_ops, grad_name, outputs_with_grads, inputs[input_to_check])

    def CheckSimple(
        self,
        op: OperatorDef,
        inputs: Sequence[np.ndarray],
        input_to_check: int,
        outputs_with_grads: Sequence[int],
        grad_ops: Sequence[OperatorDef] | None = None,
        input_device_options: trial.Options = None,
        ensure_outputs_are_inferred: bool = False,
    ) -> tuple[bool, np.ndarray, np.ndarray]:
        """Return whether the check passed, one input's gradient, and its estimate."""
        name, x = op.input[input_to_check], np.asarray(inputs[input_to_check])
        grad_name: GradientLike | None = f"{name}_grad"
        if grad_ops is None:
            given = [f"{y}_grad" if index in outputs_with_grads else None for index, y in enumerate(op.output)]
            grad_ops, grad_names = core.GradientRegistry.GetGradientForOp(op, given)
            grad_name = grad_names[input_to_check]
        if grad_name is None:
            raise AssertionError(f"{op.type} gives its input {name!r} no gradient")
        with trial.scratch_workspace(self._workspace_name):
            options = input_device_options or self._input_device_options
            run_with = trial.varying(op, inputs, name, self._device_option, options)

            def loss(value: np.ndarray) -> float:
                run_with(value)
                return _loss(op, outputs_with_grads)

            run_with(x)
            if ensure_outputs_are_inferred and (mismatch := trial.inference_mismatch(op, inputs)):
                raise AssertionError(mismatch)
            grad = self._gradient(op, grad_ops, grad_name, outputs_with_grads, x)
            if grad.shape != x.shape:
                raise AssertionError(f"the gradient of {name!r} has shape {grad.shape}, not {x.shape}")
            estimate = _differences(loss, x, self._stepsize)
        return bool(np.allclose(grad, estimate, self._threshold, self._threshold)), grad, estimate


class NetGradientChecker:
    """Checks the gradients of whole nets."""

    @staticmethod
    def _backward(
        net: core.Net, outputs: Sequence[BlobName], values: Mapping[BlobKey, np.ndarray]
    ) -> dict[BlobName, Gradient]:
        ops, grads = core.GradientRegistry.GetBackwardPass(net.Proto().op, {y: f"{y!s}_ones" for y in outputs})
        trial.feed(values, list(values.values()), None)
        workspace.RunNetOnce(net)
        for y in outputs:
            workspace.FeedBlob(f"{y!s}_ones", np.ones_like(workspace.FetchBlob(y)))
        workspace.RunOperatorsOnce(ops)
        return grads

    @staticmethod
    def Check(
        net: core.Net,
        outputs_with_grad: Sequence[BlobName],
        input_values: Mapping[BlobKey, np.ndarray],
        input_to_check: BlobKey,
        step_size: float = 1e-4,
        threshold: float = 0.05,
        print_net: bool = True,
    ) -> None:
        """Assert that the gradient of the outputs' sum is right for one input."""
        x, grads = input_values[input_to_check], NetGradientChecker._backward(net, outputs_with_grad, input_values)
        grad = fetch_gradient(grads[input_to_check], x)

        def loss(value: np.ndarray) -> float:
            trial.feed([*input_values, input_to_check], [*input_values.values(), value], None)
            workspace.RunNetOnce(net)
            return sum(float(y.sum(dtype=np.float64)) for y in workspace.FetchBlobs(outputs_with_grad))

        message = f"the gradient of {input_to_check!s} is wrong" + (f" in\n{net.Proto()}" if print_net else "")
        np.testing.assert_allclose(grad, _differences(loss, x, step_size), threshold, threshold, err_msg=message)

    @staticmethod
    def CompareNets(
        nets: Sequence[core.Net],
        outputs: Sequence[Sequence[BlobName]],
        outputs_with_grad_ids: Sequence[int],
        inputs_with_grads: Sequence[BlobName],
        input_values: Mapping[BlobKey, np.ndarray] | None = None,
        threshold: float = 1e-7,
        print_net_images: bool = False,
    ) -> None:
        """Assert that nets agree in their outputs and in their inputs' gradients.

        ``print_net_images`` draws each in the current folder, as ``caffe2_net_forward_0<name>.png`` and so on.
        """
        for number, net in enumerate(nets if print_net_images else ()):
            drawer = importlib.import_module("caffe2.python.net_drawer")  # which needs pydot
            drawer.GetPydotGraph(net).write_png(f"caffe2_net_forward_{number}{net.Name()}.png")
        results = []
        for net, names in zip(nets, outputs):
            grads = NetGradientChecker._backward(net, [names[i] for i in outputs_with_grad_ids], input_values or {})
            found = [fetch_gradient(grads[name], workspace.FetchBlob(name)) for name in inputs_with_grads]
            results.append(workspace.FetchBlobs(names) + found)
        for other in results[1:]:
            for ours, first in zip(other, results[0], strict=True):
                np.testing.assert_allclose(ours, first, threshold, threshold)
