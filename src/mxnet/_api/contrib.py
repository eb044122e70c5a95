"""Functions of ``mx.nd.contrib`` and ``mx.sym.contrib`` that are more than one operator."""

__all__: list[str] = []
