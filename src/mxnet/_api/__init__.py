"""What ``mx.nd``, ``mx.sym``, ``mx.np`` and ``mx.npx`` share, so that each function is written once."""
