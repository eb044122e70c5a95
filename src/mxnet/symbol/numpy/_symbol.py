"""The home of ``_Symbol`` in MXNet. ``mxnet._mirrors`` fills it."""
