"""A plugin for `make lowest`. It gives NumPy 1's assertions the argument ``strict``, which the tests use."""

import numpy as np


def with_strict(check):
    def checked(actual, desired, *args, strict=False, **kwargs):
        if strict:
            first, second = np.asanyarray(actual), np.asanyarray(desired)
            assert (first.shape, first.dtype) == (second.shape, second.dtype)
        check(actual, desired, *args, **kwargs)

    return checked


assert np.__version__.startswith("1."), "the lowest versions are not first on the path"
for name in ("assert_allclose", "assert_array_equal"):
    setattr(np.testing, name, with_strict(getattr(np.testing, name)))
