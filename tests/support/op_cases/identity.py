from op_cases import Case, normal

CASES = [
    Case("_copy", [normal(2, 3)]),
    Case("BlockGrad", [normal(2, 3)], differentiable=()),
    Case("Cast", [normal(2, 3)], {"dtype": "float64"}),
    Case("Cast", [normal(2, 3)], {"dtype": "float32"}),
    Case("Cast", [normal(2, 3)], {"dtype": "int32"}),
    Case("_CrossDeviceCopy", [normal(2, 3)], reference=lambda x: x),
    Case("cast_storage", [normal(2, 3)], {"stype": "default"}, reference=lambda x: x),
]
