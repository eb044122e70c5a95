"""MXNet's private names that real projects lean on, each as a thin layer over the real thing.

Importing this package puts them where MXNet has them. Nothing in mixtape itself uses them.
"""

from mxnet._private import estimator, members, modules, pickled, shared_memory, side_effects, transforms, version1
