"""Key-value stores, which sum gradients across devices and workers. This package is also ``mx.kv``."""

from mxnet.kvstore import base, distributed
from mxnet.kvstore.base import KVStoreBase, create
from mxnet.kvstore.kvstore import KVStore, TestStore

__all__ = ["KVStore", "KVStoreBase", "TestStore", "create"]

base.TestStore = TestStore  # type: ignore[attr-defined]  # where MXNet has it
