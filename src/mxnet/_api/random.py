"""Functions of ``mx.nd.random`` and ``mx.sym.random``."""

__all__: list[str] = []
