"""Every operator's values, gradients and updated inputs, against what the original computed."""

import numpy as np
import pytest
from op_calls import eager, params, run, semantics
from op_cases import all_cases


@pytest.mark.parametrize("case", params(case for case in all_cases() if not (case.reference or case.check)))
def test_equals_original(case, original):
    semantics(case)
    original.file = f"operators/{case.family}"
    values = case.arrays()
    outputs, grads, after = run(case, eager(case), values, case.record_gradient)
    changed = {
        i: new for i, (old, new) in enumerate(zip(values, after)) if not np.array_equal(old, new, equal_nan=True)
    }
    original([outputs, grads, changed], rtol=case.tolerance, atol=case.tolerance / 10)
