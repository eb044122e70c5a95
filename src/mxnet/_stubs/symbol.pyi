# Written by tools/write_stubs.py.
from .operators import *
