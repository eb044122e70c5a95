"""``mx.np.random`` for symbols. ``mxnet._mirrors`` fills it."""
