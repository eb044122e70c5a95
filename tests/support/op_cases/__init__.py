"""Sample calls for every operator: a module for each file of ``mixtape/ops``, holding ``CASES``.

These modules import NumPy alone, so that the originals' interpreters can record from them.
"""

import importlib
import pkgutil
import zlib
from collections import Counter
from dataclasses import dataclass, field

import numpy as np


@dataclass
class Case:
    """One call. Its value is checked against ``reference``, or with its gradient against the original's recording."""

    op: str
    inputs: list  # arrays, or functions from a RandomState to one
    attrs: dict = field(default_factory=dict)  # or, with a reference, a function that makes them
    reference: object = None  # a function of the NumPy inputs, for what the original lacks or gets wrong
    check: object = None  # for a random operator: a function of the NumPy outputs that asserts their distribution
    api: str = "1.9"  # the original that has the operator
    train: bool = False
    # The inputs whose gradient is the mathematical one, for finite differences. None: all of floating type.
    differentiable: tuple = None
    record_gradient: bool = True  # False where the original has no gradient, or a wrong one
    constant: tuple = ()  # the inputs whose gradient the original refuses to compute or leaves undefined
    static_shape: bool = True  # False if the values decide the output's shape
    tolerance: float = 1e-4
    family: str = ""
    id: str = ""

    def arrays(self):
        rng = np.random.RandomState(zlib.crc32(self.op.encode()))
        return [np.array(make(rng) if callable(make) else make) for make in self.inputs]


def normal(*shape, dtype="float32"):
    return lambda rng: rng.standard_normal(shape).astype(dtype)


def uniform(low, high, *shape, dtype="float32"):
    return lambda rng: rng.uniform(low, high, shape).astype(dtype)


def positive(*shape, dtype="float32"):
    return uniform(0.5, 2, *shape, dtype=dtype)


def integers(low, high, *shape, dtype="int32"):
    return lambda rng: rng.randint(low, high, shape).astype(dtype)


def floats(values):
    return np.array(values, dtype="float32")


def all_cases():
    cases = []
    for module in pkgutil.iter_modules(__path__):
        counts = Counter()
        for case in importlib.import_module(f"{__name__}.{module.name}").CASES:
            case.family, case.id = module.name, f"{module.name}-{case.op}-{counts[case.op]}"
            counts[case.op] += 1
            cases.append(case)
    return cases
