"""``mx.np.linalg`` for arrays. ``mxnet._mirrors`` fills it."""
