"""``mx.np`` for arrays, as ``F.np`` in a ``hybrid_forward``. ``mxnet._mirrors`` fills it."""
