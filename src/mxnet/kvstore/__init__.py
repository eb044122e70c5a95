"""Key-value stores, which sum gradients across devices and hand weights back. This package is also ``mx.kv``."""

from mxnet.kvstore.base import KVStoreBase, create
from mxnet.kvstore.kvstore import KVStore, TestStore

__all__ = ["KVStore", "KVStoreBase", "TestStore", "create"]
