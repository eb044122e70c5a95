"""``mx.npx.image`` for symbols. ``mxnet._mirrors`` fills it."""
