"""Pickling an optimizer's states in the form that MXNet loads too, if the optimizer is one of its own."""

import copyreg
import io
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

from mixtape.core.array import Array
from mxnet.optimizer.builtin import UNFUSED
from mxnet.optimizer.optimizer import Optimizer

EXTRAS = "_mixtape_extras"  # an attribute of the pickled optimizer, which MXNet carries along
# What MXNet's optimizers read and ours do not keep. 1.9's never finish a step with an ``aggregate_num`` of 0.
_IN_1_9: dict[str, dict[str, object]] = {
    "SGD": {"aggregate_num": 4},
    "ccSGD": {"aggregate_num": 4},
    "LAMB": {"aggregate_num": 45},
    "LARS": {"aggregate_num": 4, "skip": 0},
    "LBSGD": {"lbmult": 1, "adaptive": False, "admult": 1},
}
# 2.0 has no fused step for these, and its LAMB follows our rule only for several weights at a time.
_IN_2_0: dict[str, dict[str, object]] = {"LAMB": {"aggregate_num": 4}}
_IN_2_0 |= {name: {"use_fused_step": False} for name in UNFUSED}
# Other names for attributes here, and those that start as a class's.
_ALSO_READ = "float_stable_eps", "eps", "gamma1", "gamma2", "m_schedule", "cur_lr", "last_lr"


def _is_built_in(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Optimizer) and kind.__module__.startswith("mxnet.optimizer.")


def _mxnet_attributes(optimizer: Optimizer) -> dict[str, object]:
    name = type(optimizer).__name__
    found = {key: getattr(optimizer, key) for key in _ALSO_READ if hasattr(optimizer, key)}
    if optimizer._revised:
        return found | _IN_2_0.get(name, {})
    return found | {key: vars(optimizer).get(key) or value for key, value in _IN_1_9.get(name, {}).items()}


class _Pickler(pickle._Pickler):
    """The one in Python, as only that lets a class be written under another module's name."""

    extras: Mapping[str, object]

    def save_global(self, obj: Any, name: str | None = None) -> None:
        if _is_built_in(obj):  # where every version has it
            module = "mxnet.optimizer" + ".contrib" * (obj.__name__ == "GroupAdaGrad")
            self.write(pickle.GLOBAL + f"{module}\n{obj.__name__}\n".encode())  # type: ignore[attr-defined]
            self.memoize(obj)  # type: ignore[attr-defined]
        else:
            super().save_global(obj, name)  # type: ignore[misc]

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        # NumPy 1 cannot read the numbers that NumPy 2 pickles.
        super().save(obj.item() if isinstance(obj, np.number) else obj, save_persistent_id)  # type: ignore[misc]

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Array):  # MXNet needs a buffer that it could write to
            reduced: Any = obj.__reduce__()
            return *reduced[:2], {**reduced[2], "handle": bytearray(reduced[2]["handle"])}
        if _is_built_in(type(obj)):
            state = obj.__getstate__() | _mxnet_attributes(obj) | ({EXTRAS: self.extras} if self.extras else {})
            return copyreg.__newobj__, (type(obj),), state  # type: ignore[attr-defined]
        return NotImplemented


def dumps(states: object, optimizer: Optimizer | None = None, extras: Mapping[str, object] | None = None) -> bytes:
    """Pickle states, alone or with their optimizer and any ``extras`` that a trainer has to remember."""
    pickler = _Pickler(file := io.BytesIO(), protocol=4)
    pickler.extras = extras or {}
    apart = [extras] if extras and not _is_built_in(type(optimizer)) else []
    pickler.dump(states if optimizer is None else (states, optimizer, *apart))
    return file.getvalue()
