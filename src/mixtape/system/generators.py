"""A program's own random generators, such as a dataset's, across workers that are forked anew for every pass.

A fork copies them, so every worker of every pass would draw the same numbers. So all workers but one branch off to
streams of their own, and each sends back how far it has come.
"""

import gc
import pickle
import random
from collections.abc import Iterator, Sequence
from itertools import compress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import torch

Generator = random.Random | np.random.RandomState | np.random.Generator | torch.Generator
# Containers that are longer than this hold samples, and are not searched.
_LONGEST_SEARCHED = 100
_LIBRARIES = {"mxnet", "mixtape", "torch", "numpy", "builtins", "collections", "functools", "pathlib", "_thread"}


def _family(kind: type) -> set[type]:
    return {kind}.union(*map(_family, kind.__subclasses__()))


def _held_by(root: object) -> Iterator[object]:
    seen, pending = set(), [root]
    while pending:
        if id(value := pending.pop()) in seen:
            continue
        seen.add(id(value))
        yield value
        if not issubclass(type(value), type | ModuleType):
            held = [value.__closure__, value.__defaults__] if type(value) is FunctionType else gc.get_referents(value)
            pending += held if len(held) <= _LONGEST_SEARCHED else set(map(type, held))


def _is_users_code(value: Any) -> bool:
    """Tell whether a value could run code that knows the program's global variables."""
    if value is FunctionType or issubclass(type(value), ModuleType):
        return True
    owner = value if type(value) is FunctionType or issubclass(type(value), type) else type(value)
    module = owner.__globals__.get("__name__") if type(owner) is FunctionType else owner.__module__
    return str(module).partition(".")[0] not in _LIBRARIES


def _on_cpu(generator: object) -> bool:
    return not isinstance(generator, torch.Generator) or generator.device.type == "cpu"


def _state(generator: Generator) -> bytes:
    if isinstance(generator, random.Random):
        return pickle.dumps(generator.getstate())
    if isinstance(generator, np.random.RandomState):
        return pickle.dumps(generator.get_state(legacy=False))
    if isinstance(generator, np.random.Generator):
        return pickle.dumps(generator.bit_generator.state)
    return pickle.dumps(generator.get_state().numpy())


def _restore(generator: Any, state: bytes) -> None:
    value = pickle.loads(state)
    if isinstance(generator, random.Random):
        generator.setstate(value)
    elif isinstance(generator, np.random.Generator):
        generator.bit_generator.state = value
    else:
        generator.set_state(torch.from_numpy(value) if isinstance(generator, torch.Generator) else value)


def _branch(generator: Generator, salt: Sequence[int]) -> None:
    if isinstance(generator, random.Random):
        generator.seed(f"{generator.getrandbits(128)} {salt}")
    elif isinstance(generator, np.random.RandomState):
        generator.seed([*generator.randint(2**31, size=4).tolist(), *salt])
    elif isinstance(generator, np.random.Generator):
        bits: Any = generator.bit_generator
        bits.state = type(bits)([*generator.integers(2**31, size=4).tolist(), *salt]).state
    else:
        entropy = [int(torch.randint(2**62, (), generator=generator)), *salt]
        generator.manual_seed(int(np.random.SeedSequence(entropy).generate_state(1)[0]))


class OwnGenerators:
    """The generators that exist now, apart from the global ones. Make this before the fork, and use it on each side."""

    def __init__(self, function: object) -> None:
        kinds = _family(random.Random) | _family(np.random.RandomState) | _family(np.random.Generator)
        kinds -= _family(random.SystemRandom)
        held = list(_held_by(function))
        objects = gc.get_objects() if any(map(_is_users_code, held)) else []  # which takes 50 ms
        found: dict[int, Any] = {id(x): x for x in compress(objects, map(kinds.__contains__, map(type, objects)))}
        # The collector does not list PyTorch's generators, nor anything that was frozen.
        kinds.add(torch.Generator)
        found |= {id(x): x for x in held if type(x) in kinds and _on_cpu(x)}
        for shared in (vars(random)["_inst"], vars(np.random.mtrand)["_rand"], torch.default_generator):
            found.pop(id(shared), None)
        self._generators = list(found.values())
        self._states = list(map(_state, self._generators))

    def branch(self, salt: Sequence[int]) -> None:
        """In a worker, move each to a stream that follows from its state and the salt."""
        for generator in self._generators:
            _branch(generator, salt)
        self._states = list(map(_state, self._generators))

    def progress(self) -> dict[int, bytes]:
        """In a worker, return the states that changed since the last call."""
        before, self._states = self._states, list(map(_state, self._generators))
        return {number: state for number, state in enumerate(self._states) if state != before[number]}

    def follow(self, progress: dict[int, bytes]) -> None:
        """In the parent, take over a worker's states. A generator that was used here meanwhile is not wound back."""
        for number, state in progress.items():
            if _state(generator := self._generators[number]) == self._states[number]:
                _restore(generator, state)
                self._states[number] = _state(generator)
