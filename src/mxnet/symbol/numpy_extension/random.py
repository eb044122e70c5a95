"""``mx.npx.random`` for symbols. ``mxnet._mirrors`` fills it."""
