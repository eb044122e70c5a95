"""A base for unit tests, and random blobs."""

import os
import unittest
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from caffe2._base.protos import text
from caffe2._compose.net import Net
from caffe2._compose.references import BlobName
from caffe2.python import workspace

Test = TypeVar("Test", bound=Callable[..., object])


def rand_array(*dims: int) -> np.ndarray:
    """Draw float32 numbers from [-0.5, 0.5)."""
    return np.asarray(np.random.uniform(-0.5, 0.5, dims), np.float32)


def randBlob(name: BlobName, type: DTypeLike, *dims: int, offset: float = 0.0) -> None:
    """Feed a blob with numbers from [offset, offset + 1)."""
    workspace.FeedBlob(name, np.random.random_sample(dims).astype(type) + offset)


def randBlobFloat32(name: BlobName, *dims: int, **kwargs: float) -> None:
    """Do as ``randBlob``, in float32."""
    randBlob(name, np.float32, *dims, **kwargs)


def randBlobsFloat32(names: Iterable[BlobName], *dims: int, **kwargs: float) -> None:
    """Do as ``randBlobFloat32`` for each name."""
    for name in names:
        randBlobFloat32(name, *dims, **kwargs)


def numOps(net: Net) -> int:
    """Count a net's operators."""
    return len(net.Proto().op)


def str_compare(a: str | bytes, b: str | bytes, encoding: str = "utf8") -> bool:
    """Compare two texts, either of which may be bytes."""
    first, second = (x.decode(encoding) if isinstance(x, bytes) else text(x) for x in (a, b))
    return first == second


def get_default_test_flags() -> list[str]:
    """List the flags that tests pass to ``GlobalInit``."""
    return ["caffe2", "--caffe2_log_level=0"]


def caffe2_flaky(test_method: Test) -> Test:
    """Mark a test of a ``TestCase`` as unreliable, so that it runs only in ``is_flaky_test_mode``."""
    vars(test_method)["__caffe2_flaky__"] = True
    return test_method


def is_flaky_test_mode() -> bool:
    """Tell whether ``CAFFE2_RUN_FLAKY_TESTS=1`` asks for the unreliable tests, and for those alone."""
    return os.environ.get("CAFFE2_RUN_FLAKY_TESTS") == "1"


class TestCase(unittest.TestCase):
    """Starts each test with an empty current workspace, and another as ``self.ws``."""

    def setUp(self) -> None:
        """Make both workspaces empty."""
        if hasattr(getattr(self, self._testMethodName, None), "__caffe2_flaky__") != is_flaky_test_mode():
            self.skipTest("flaky tests run apart from the others, under CAFFE2_RUN_FLAKY_TESTS=1")
        self.ws = workspace.C.Workspace()
        workspace.ResetWorkspace()

    def tearDown(self) -> None:
        """Free the current workspace's blobs."""
        workspace.ResetWorkspace()
