import numpy as np

from op_cases import Case

COUNTS, EDGES = np.histogram(np.random.RandomState(0).laplace(size=3000), 101, (-9, 9))
INPUTS = [COUNTS.astype("float32"), EDGES.astype("float32")]
CASES = [
    Case("_contrib_calibrate_entropy", INPUTS, {"num_quantized_bins": 15}, record_gradient=False, differentiable=())
]
