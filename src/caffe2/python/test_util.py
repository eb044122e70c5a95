"""A base for unit tests, and random blobs."""

import unittest
from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike

from caffe2._base.protos import text
from caffe2._compose.net import Net
from caffe2._compose.references import BlobName
from caffe2.python import workspace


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


class TestCase(unittest.TestCase):
    """Starts each test with an empty current workspace, and another as ``self.ws``."""

    def setUp(self) -> None:
        """Make both workspaces empty."""
        self.ws = workspace.C.Workspace()
        workspace.ResetWorkspace()

    def tearDown(self) -> None:
        """Free the current workspace's blobs."""
        workspace.ResetWorkspace()
