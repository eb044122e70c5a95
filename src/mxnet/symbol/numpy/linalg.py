"""``mx.np.linalg`` for symbols. ``mxnet._mirrors`` fills it."""
