from op_cases import Case, integers, normal


def assigned(x, value, rows):
    x = x.copy()
    x[rows, ::-2] = value
    return x


CASES = [
    Case("_subscript", [normal(3, 4, 2)], {"key": "1, None, ::-1"}, reference=lambda x: x[1, None, ::-1]),
    Case("_subscript", [normal(3, 4, 2), integers(0, 2, 5)], {"key": "1, :, @"}, reference=lambda x, i: x[1, :, i]),
    Case("_subscript_assign", [normal(3, 4), normal(2), [2, 0]], {"key": "@, ::-2"}, reference=assigned),
]
