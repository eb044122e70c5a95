"""``mx.np.random`` for arrays. ``mxnet._mirrors`` fills it."""
