"""``mx.npx.image`` for arrays. ``mxnet._mirrors`` fills it."""
