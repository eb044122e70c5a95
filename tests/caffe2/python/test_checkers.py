"""The tools with which users test their own operators."""

import unittest

import hypothesis
import numpy as np
import pytest

from caffe2.python import core, gradient_checker, test_util
from caffe2.python import hypothesis_test_util as hu
from caffe2.python.serialized_test import serialized_test_util as serial


def outcome(case):
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromTestCase(case).run(result)
    return result


def test_a_stored_example_catches_a_change_that_the_reference_shares(tmp_path, monkeypatch):
    factor, runs = [2], []

    def scale(inputs, outputs):
        outputs[0].feed(inputs[0].data * factor[0] + 1)

    op = core.CreatePythonOperator(scale, "x", "y")

    class Case(serial.SerializedTestCase):
        @hypothesis.settings(max_examples=2, deadline=None, phases=[hypothesis.Phase.generate])
        @serial.given(x=hu.tensor(elements=hu.floats(1, 2)), **hu.gcs_cpu_only)
        def test_scale(self, x, gc, dc):
            runs.append(x)
            self.assertReferenceChecks(gc, op, [x], lambda x: [x * factor[0] + 1])

    monkeypatch.setattr(serial._options, "output", tmp_path)
    monkeypatch.setattr(serial._options, "generate", True)
    assert outcome(Case).wasSuccessful() and len(runs) == 2
    assert [path.name for path in tmp_path.glob("operator_test/*")] == ["test_checkers.test_scale.zip"]
    monkeypatch.setattr(serial._options, "generate", False)
    assert outcome(Case).wasSuccessful()
    factor[0] = 3
    assert "differs from the stored one" in outcome(Case).failures[0][1]


@pytest.mark.parametrize("mode", ["0", "1"])
def test_flaky_tests_run_apart(mode, monkeypatch):
    class Case(test_util.TestCase):
        test_flaky = test_util.caffe2_flaky(lambda self: None)
        test_sound = lambda self: None  # noqa: E731

    monkeypatch.setenv("CAFFE2_RUN_FLAKY_TESTS", mode)
    ((skipped, _),) = outcome(Case).skipped
    assert skipped.id().endswith("sound" if mode == "1" else "flaky")


def test_a_check_feeds_again_what_the_operator_overwrites_and_draws_alike():
    x, checker = np.float32([1, 2, 3, 4]), gradient_checker.GradientChecker(0.01, 0.01)
    assert checker.CheckSimple(core.CreateOperator("Add", ["a", "b"], "a"), [x, x], 1, [0])[0]
    seeded = core.DeviceOption(0, random_seed=3)
    assert checker.CheckSimple(core.CreateOperator("Dropout", "x", ["y", "m"], device_option=seeded), [x], 0, [0])[0]


def test_loss_gradient_and_benchmark():
    op, x = core.CreateOperator("Scale", "x", "y", scale=2.0), np.float32([1, 2])
    grad_ops, (grad,) = gradient_checker.getGradientForOp(op)
    loss, found = gradient_checker.GradientChecker(1, 1).GetLossAndGrad(op, grad_ops, [x], ["x"], 0, grad, [0])
    assert (loss, found.tolist()) == (10, [4, 8])
    assert len(hu.runOpBenchmark(hu.cpu_do, op, [x], iterations=2)) == 2
