"""Where an array lives."""

from __future__ import annotations

import re
import threading
from contextlib import AbstractContextManager
from functools import cached_property
from typing import ClassVar

import torch

from mixtape.core import gpus
from mixtape.core.errors import MXNetError
from mixtape.core.gpus import num_gpus
from mixtape.core.mode import mode, switch


class _Outer(threading.local):
    def __init__(self) -> None:
        self.contexts: list[Context | None] = []


_outer = _Outer()


class _WithDefault(type):
    """Lets programs from before ``current_context`` read and set ``Context.default_ctx``."""

    @property
    def default_ctx(cls) -> Context:
        return current_context()

    @default_ctx.setter
    def default_ctx(cls, ctx: Context) -> None:
        switch(context=Context.parse(ctx))


class Context(metaclass=_WithDefault):
    """A device, such as ``cpu(0)`` or ``gpu(1)``. In a ``with`` block it is this thread's default."""

    devtype2str = {1: "cpu", 2: "gpu", 3: "cpu_pinned", 5: "cpu_shared"}
    devstr2type = {name: code for code, name in devtype2str.items()}
    _public: ClassVar[type[Context] | None] = None

    def __init_subclass__(cls, public: bool = False) -> None:
        """Have every context be of a front end's ``public`` class, by whose name files and pickles know it."""
        if public:
            Context._public = CPU.__class__ = cls

    def __new__(cls, *args: object, **kwargs: object) -> Context:
        return super().__new__(cls._public if cls is Context and cls._public else cls)

    def __init__(self, device_type: str | Context, device_id: int = 0) -> None:
        if isinstance(device_type, Context):
            device_id, device_type = device_type.device_id, device_type.device_type
        if device_type not in self.devstr2type:
            raise ValueError(f"unknown device type {device_type!r}; there are {', '.join(self.devstr2type)}")
        self.device_type: str = device_type
        self.device_typeid: int = self.devstr2type[device_type]
        self.device_id: int = int(device_id)
        # Pinned and shared memory do not pass on to an operator's results.
        self.plain: Context = self if device_type in ("cpu", "gpu") else Context("cpu", device_id)

    @classmethod
    def parse(cls, value: object) -> Context:
        """Take a Context, or its text as graph files hold it."""
        if isinstance(value, Context):
            return value
        match = re.fullmatch(r"(\w+)(?:\((\d+)\))?", value) if isinstance(value, str) else None
        if not match:
            raise TypeError(f"expected a context such as cpu() or gpu(0), got {value!r}")
        return cls(match[1], int(match[2] or 0))

    @cached_property
    def torch_device(self) -> torch.device:
        """PyTorch's device for this context, which must exist."""
        if self.device_type != "gpu":
            return torch.device("cpu")
        if not 0 <= self.device_id < num_gpus():
            build = "" if torch.version.cuda else " (this PyTorch is a CPU build)"
            raise MXNetError(f"{self} is not available: PyTorch finds {num_gpus()} GPUs{build}")
        return gpus.take(self.device_id)

    def same_random_state(self) -> AbstractContextManager[None]:
        """Put this device's random generator back as it was, at the end of a ``with`` block."""
        return gpus.same_random_states([self.torch_device])

    def empty_cache(self) -> None:
        """Hand a GPU's unused memory back to its driver."""
        if self.device_type == "gpu":
            gpus.empty_cache(self.torch_device)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Context)
            and self.device_typeid == other.device_typeid
            and self.device_id == other.device_id
        )

    def __hash__(self) -> int:
        return hash((self.device_typeid, self.device_id))

    def __repr__(self) -> str:
        return f"{self.device_type}({self.device_id})"

    def __reduce__(self) -> tuple[type[Context], tuple[str, int]]:
        return Context._public or Context, (self.device_type, self.device_id)

    def __enter__(self) -> Context:
        _outer.contexts.append(mode.context)
        mode.context = self
        return self

    def __exit__(self, *exception: object) -> None:
        mode.context = _outer.contexts.pop()


CPU = Context("cpu")


def current_context() -> Context:
    """Return this thread's default context."""
    return mode.context or CPU


def context_of(tensor: torch.Tensor) -> Context:
    """Return the context of a bare tensor: the default one if that is the same device."""
    if tensor.is_cuda or tensor.is_mps:
        return Context("gpu", tensor.device.index)
    default = current_context()
    return CPU if default.device_type == "gpu" else default.plain
