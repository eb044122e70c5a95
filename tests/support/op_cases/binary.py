from op_cases import Case, floats, integers, normal, positive

TESTS = "equal not_equal greater greater_equal lesser lesser_equal logical_and logical_or logical_xor"
SMALL = integers(0, 3, 2, 4, dtype="float32")
SIGNED = floats([7, -7, 7, -7, 3]), floats([2, 2, -2, -2, 0])

CASES = [
    *[
        Case(f"broadcast_{name}", [positive(2, 1, 3), positive(4, 1)])
        for name in ("add", "sub", "mul", "div", "mod", "power", "maximum", "minimum", "hypot")
    ],
    *[Case(f"elemwise_{name}", [normal(2, 3), positive(2, 3)]) for name in ("add", "sub", "mul", "div")],
    *[Case(f"_{name}", [positive(2, 3), positive(2, 3)]) for name in ("mod", "power", "maximum", "minimum", "hypot")],
    *[
        Case(f"_{name}_scalar", [positive(2, 3)], {"scalar": 1.25})
        for name in "plus minus rminus mul div rdiv mod rmod power rpower maximum minimum hypot".split()  # noqa: SIM905
    ],
    *[Case(f"broadcast_{name}", [SMALL, floats([0, 1, 2, 1])], differentiable=()) for name in TESTS.split()],
    *[Case(f"_{name}", [SMALL, SMALL], differentiable=()) for name in TESTS.split()],
    *[Case(f"_{name}_scalar", [SMALL], {"scalar": 1}, differentiable=()) for name in TESTS.split()],
    *[Case(name, [SMALL, SMALL], differentiable=()) for name in ("broadcast_maximum", "broadcast_minimum")],
    Case("broadcast_mod", list(SIGNED), differentiable=(), record_gradient=False),
    Case("broadcast_mod", [x.astype("int32") for x in SIGNED]),
    Case("broadcast_div", [x[:4].astype("int32") for x in SIGNED]),
    Case("_mul_scalar", [integers(-9, 9, 5)], {"scalar": 2.5}),
    Case("add_n", [normal(2, 3)] * 3),
    Case("add_n", [normal(2, 3)]),
]
