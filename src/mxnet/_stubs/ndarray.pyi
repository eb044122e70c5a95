# Written by tools/write_stubs.py.
from .operators import *
from mxnet._calls.functions import full as full, ones as ones
