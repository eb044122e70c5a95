from op_cases import Case, floats, integers, normal

TABLE = {"input_dim": 5, "output_dim": 3}

CASES = [
    Case("FullyConnected", [normal(2, 3, 2), normal(4, 6), normal(4)], {"num_hidden": 4}),
    Case("FullyConnected", [normal(2, 3, 2), normal(4, 2), normal(4)], {"num_hidden": 4, "flatten": False}),
    Case("FullyConnected", [normal(3), normal(2, 1)], {"num_hidden": 2, "no_bias": True}),
    Case(
        "FullyConnected",
        [normal(3), normal(2, 3)],
        {"num_hidden": 2, "no_bias": True, "flatten": False},
        reference=lambda x, w: w @ x,
    ),
    Case(
        "FullyConnected",
        [normal(2, 3, dtype="float16"), normal(2, 3, dtype="float16")],
        {"num_hidden": 2, "no_bias": True},
        reference=lambda x, w: x @ w.T,
        tolerance=1e-2,
    ),
    Case("Embedding", [floats([[0, 4, 2.7], [-3, 9, 2]]), normal(5, 3)], TABLE, differentiable=(1,), constant=(0,)),
    Case("Embedding", [integers(0, 5, 4), normal(5, 3, dtype="float64")], {**TABLE, "dtype": "float64"}),
    Case("Embedding", [integers(0, 5, 6), normal(5, 3)], {**TABLE, "sparse_grad": True}, reference=lambda i, w: w[i]),
    Case("_contrib_SparseEmbedding", [integers(0, 5, 6), normal(5, 3)], TABLE, reference=lambda i, w: w[i]),
]
