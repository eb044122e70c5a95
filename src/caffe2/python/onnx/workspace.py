"""A workspace as an object, with the functions of ``caffe2.python.workspace`` as its methods."""

import itertools
import weakref
from collections.abc import Callable
from typing import Any

from caffe2.python import workspace

_numbers = itertools.count()


class Workspace:
    """Has blobs and nets of its own, until it is freed. Each call switches to it, and back."""

    def __init__(self) -> None:
        self._name = f"onnx_workspace_{next(_numbers)}"
        weakref.finalize(self, workspace.C._workspaces.pop, self._name, None)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = getattr(workspace, name)

        def call(*args: object, **kwargs: object) -> object:
            with workspace.WorkspaceGuard(self._name):
                return function(*args, **kwargs)

        return call
