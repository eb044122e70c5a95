"""``mx.npx.random`` for arrays. ``mxnet._mirrors`` fills it."""
