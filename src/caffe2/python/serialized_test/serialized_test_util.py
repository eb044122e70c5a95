"""Reference checks that can store an example, and later check that the operator still gives the same for it.

``python my_test.py -G -o FOLDER`` stores an example for each test that has this module's ``given``, if the script ends
in ``testWithArgs()``. Without ``-G``, a test that has an example in that folder is also compared with it.
"""

import argparse
import functools
import inspect
import io
import sys
import unittest
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np

from caffe2._base import protos
from caffe2._compose import trial
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef, TensorProtos
from caffe2.python import gradient_checker, utils
from caffe2.python import hypothesis_test_util as hu
from mixtape.core.errors import MXNetError
from mixtape.formats import files

operator_test_type, DATA_SUFFIX = "operator_test", "data"
TOP_DIR = str(Path(__file__).parent)
DATA_DIR = str(Path(TOP_DIR, DATA_SUFFIX))
_options = argparse.Namespace(generate=False, compare=True, output=DATA_DIR)


def given(*given_args: Any, **given_kwargs: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Like hypothesis's ``given``, with a fixed seed. The test's first reference check is the one that is stored."""

    def decorate(test: Callable[..., None]) -> Callable[..., None]:
        drawn = hypothesis.seed(0)(hypothesis.given(*given_args, **given_kwargs)(test))

        @functools.wraps(drawn)
        def run(self: "SerializedTestCase", *args: object, **kwargs: object) -> None:
            self.should_serialize = True
            vars(drawn).update(vars(run))  # where a ``settings`` above this one has left its own
            drawn(self, *args, **kwargs)

        del run.__wrapped__
        return run

    return decorate


def _packed(arrays: hu.Arrays) -> bytes:
    return TensorProtos(protos=[utils.NumpyArrayToCaffe2Tensor(x) for x in arrays]).SerializeToString()


def _gradient_ops(op: OperatorDef) -> list[OperatorDef]:
    try:
        return gradient_checker.getGradientForOp(trial.on_device(op, None))[0]
    except MXNetError:  # it has none
        return []


class SerializedTestCase(hu.HypothesisTestCase):
    """A test case whose reference checks store an example, or compare with a stored one."""

    should_serialize = False

    def get_output_dir(self) -> str:
        """Name the folder of the examples."""
        return str(Path(_options.output, operator_test_type))

    def get_output_filename(self) -> str:
        """Name this test's example, after its file and its method."""
        return f"{Path(inspect.getfile(type(self))).stem}.{self.id().rpartition('.')[2]}"

    def _path(self) -> Path:
        return Path(self.get_output_dir(), f"{self.get_output_filename()}.zip")

    def serialize_test(
        self,
        inputs: hu.Arrays,
        outputs: hu.Arrays,
        grad_ops: Sequence[OperatorDef],
        op: OperatorDef,
        device_option: DeviceOption,
    ) -> None:
        """Store an operator on its device, with its inputs, its outputs and its gradient operators."""
        content, net = io.BytesIO(), NetDef(op=[trial.on_device(op, device_option), *grad_ops])
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("net.pb", net.SerializeToString())
            archive.writestr("inputs.pb", _packed(inputs))
            archive.writestr("outputs.pb", _packed(outputs))
        self._path().parent.mkdir(parents=True, exist_ok=True)
        files.write(self._path(), content.getvalue())

    def compare_test(
        self,
        inputs: hu.Arrays,
        outputs: hu.Arrays,
        grad_ops: Sequence[OperatorDef],
        atol: float = 1e-7,
        rtol: float = 1e-7,
    ) -> None:
        """Assert that the stored operator still gives the stored outputs and gradient operators.

        It is run on its stored inputs, whatever has been drawn this time.
        """
        with zipfile.ZipFile(self._path()) as archive:
            if "net.pb" not in archive.namelist():
                self.fail(f"{self._path()} is in Caffe2's format, which holds pickles; store it anew with -G")
            op, *stored_ops = protos.parse(NetDef, archive.read("net.pb"), str(self._path())).op
            inputs, expected = (
                list(map(utils.Caffe2TensorToNumpyArray, TensorProtos.FromString(archive.read(name)).protos))
                for name in ("inputs.pb", "outputs.pb")
            )
        for name, found, wanted in zip(op.output, hu.runOpOnInput(op.device_option, op, inputs), expected):
            trial.assert_close(found, wanted, rtol, atol, f"output {name} differs from the stored one")
        self.assertEqual(_gradient_ops(op), stored_ops, "the gradient operators differ from the stored ones")

    def assertSerializedOperatorChecks(
        self,
        inputs: hu.Arrays,
        outputs: hu.Arrays,
        gradient_operator: Sequence[OperatorDef],
        op: OperatorDef,
        device_option: DeviceOption,
        atol: float = 1e-7,
        rtol: float = 1e-7,
    ) -> None:
        """Store the example or compare with the stored one, as the command line asks, once in a test."""
        if self.should_serialize and _options.generate:
            self.serialize_test(inputs, outputs, gradient_operator, op, device_option)
        elif self.should_serialize and _options.compare and self._path().exists():
            self.compare_test(inputs, outputs, gradient_operator, atol, rtol)
        self.should_serialize = False

    def assertReferenceChecks(
        self,
        device_option: DeviceOption,
        op: OperatorDef,
        inputs: hu.Arrays,
        reference: Callable[..., hu.Arrays],
        input_device_options: trial.Options = None,
        threshold: float = 1e-4,
        output_to_grad: str | None = None,
        grad_reference: Callable[..., hu.Arrays] | None = None,
        atol: float | None = None,
        outputs_to_check: Sequence[int] | None = None,
        ensure_outputs_are_inferred: bool = False,
    ) -> list[np.ndarray]:
        """Check as ``HypothesisTestCase`` does, and then against the stored example."""
        rest = output_to_grad, grad_reference, atol, outputs_to_check, ensure_outputs_are_inferred
        checked = super().assertReferenceChecks(
            device_option, op, inputs, reference, input_device_options, threshold, *rest
        )
        if self.should_serialize:
            stores_all = _options.generate and outputs_to_check
            outputs = hu.runOpOnInput(device_option, op, inputs, input_device_options) if stores_all else checked
            tolerances = threshold if atol is None else atol, threshold
            grad_ops = _gradient_ops(trial.on_device(op, device_option))
            self.assertSerializedOperatorChecks(inputs, outputs, grad_ops, op, device_option, *tolerances)
        return checked


def testWithArgs() -> None:
    """Read this module's flags from the command line, and run the script's tests with the rest."""
    parser = argparse.ArgumentParser()
    parser.add_argument("-G", "--generate-serialized", dest="generate", action="store_true", help="store examples")
    parser.add_argument("-D", "--disable-serialized_check", dest="compare", action="store_false", help="ignore them")
    parser.add_argument("-o", "--output", default=DATA_DIR, help="their folder")
    parser.add_argument("-C", "--disable-gen-coverage", action="store_true", help="no report is written in any case")
    unittest.main(argv=[sys.argv[0], *parser.parse_known_args(namespace=_options)[1]])
