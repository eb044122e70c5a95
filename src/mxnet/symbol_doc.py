"""The helper that MXNet's examples use to show what shapes a symbol gives."""

from mixtape.core.attributes import Shape
from mxnet.symbol.symbol import Symbol


class SymbolDoc:
    """Holds ``get_output_shape``."""

    @staticmethod
    def get_output_shape(sym: Symbol, **input_shapes: Shape) -> dict[str, Shape]:
        """Return the shape of each output by its name, given the inputs' shapes by theirs."""
        return dict(zip(sym.list_outputs(), sym.infer_shape(**input_shapes)[1]))
