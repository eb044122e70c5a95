# Written by tools/write_stubs.py.
from mxnet.numpy._symbol import _Symbol as _Symbol
