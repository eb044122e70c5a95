import json

import numpy as np

from op_cases import Case, normal

_SCATTER = ["ScatterElements", "", ["x", "at", "new"], ["y"], [["axis", 1]]]
_AT = ["at", {"tensor": [{"type": "int64"}, [2, 1], [2, 0]]}]
_BODY = {"body": [["x", "new"], [_AT], [_SCATTER], ["y"], [["y", None, None]]]}


def scattered(x, new):
    result = x.copy()
    np.put_along_axis(result, np.array([[2], [0]]), new, 1)
    return result


CASES = [Case("_onnx", [normal(2, 3), normal(2, 1)], {"body": json.dumps(_BODY), "opset": 13}, reference=scattered)]
