"""``mx.np`` for symbols, as ``F.np`` in a ``hybrid_forward``. ``mxnet._mirrors`` fills it."""
