"""``mx.npx`` for arrays, as ``F.npx`` in a ``hybrid_forward``. ``mxnet._mirrors`` fills it."""
