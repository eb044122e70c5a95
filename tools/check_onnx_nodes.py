"""Run the node tests of the package ``onnx`` through the importer, and list each that gives a wrong value or fails.

Each runs with all its inputs fed, and again with all but the first stored in the model, since the importer translates
a constant setting in another way than a computed one. An argument is a pattern for the tests' names.
"""

import re
import sys
import warnings
from collections import Counter
from typing import Any

import numpy as np
import onnx
import torch
from onnx.backend.test.case.node import collect_testcases

from mixtape.core import dtypes
from mixtape.formats.onnx import import_model
from mixtape.graph.evaluate import evaluate


def array(value: Any) -> np.ndarray:
    """Read a test's input or output."""
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def tensor(value: Any) -> torch.Tensor:
    """Convert one, which may be of the bfloat16 that NumPy itself lacks."""
    x = array(value)
    return torch.tensor(x.astype("float32")).bfloat16() if x.dtype.name == "bfloat16" else dtypes.tensor_from(x)


def outcome(case: Any, stores: bool) -> str:
    """Say how a test goes: it is refused, it passes, or it draws numbers and has the right shapes and types."""
    model, (inputs, expected) = onnx.load_from_string(case.model.SerializeToString()), case.data_sets[0]
    given = dict(zip([value.name for value in model.graph.input], inputs))
    try:
        imported = import_model(model)
        if stores:
            model.graph.initializer.extend(onnx.numpy_helper.from_array(array(given[x]), x) for x in list(given)[1:])
            imported = import_model(model)
        values = {name: tensor(x) for name, x in given.items()} | imported.weights
        results = evaluate(imported.graph, [values[node.name] for node in imported.graph.inputs], torch.device("cpu"))
    except NotImplementedError:
        return "refused"
    draws = any(node.op_type.startswith("Random") for node in model.graph.node)
    for result, wanted in zip(results, map(tensor, expected), strict=True):
        step = torch.finfo(wanted.dtype).eps * 2 if wanted.is_floating_point() else 0
        tolerance = {"rtol": max(case.rtol, step), "atol": np.inf if draws else max(case.atol, step, 1e-6)}
        np.testing.assert_allclose(*map(dtypes.numpy_view, (result, wanted)), **tolerance, strict=True)
    return "random" if draws else "passed"


def main(pattern: str = "") -> int:
    """Print the counts, and return 1 if any test went wrong."""
    warnings.simplefilter("ignore")
    cases = [case for case in collect_testcases(None) if re.search(pattern, case.name)]
    wrong = 0
    for stores in (False, True):
        counts = Counter[str]()
        for case in (case for case in cases if not stores or len(case.model.graph.input) > 1):
            try:
                counts[outcome(case, stores)] += 1
            except Exception as error:
                counts["wrong"] += 1
                print(case.name, " ".join(str(error).split())[:200])
        print("With stored inputs:" if stores else "As they are:", dict(counts))
        wrong += counts["wrong"]
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
