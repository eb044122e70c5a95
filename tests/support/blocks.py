"""Blocks made of a function ``(block, F, *inputs)``, in each of the two styles."""

from mxnet import gluon, nd


class _Holder(gluon.HybridBlock):
    def __init__(self, function, **children):
        super().__init__()
        self.function = function
        for name, child in children.items():
            setattr(self, name, child)


class Of(_Holder):
    def hybrid_forward(self, F, *inputs):
        return self.function(self, F, *inputs)


class Traced(_Holder):
    """Traced on arrays in either dialect, as it would be inside a hybridized parent."""

    def _keeps_forward_in_python(self):
        return False

    def forward(self, *inputs):
        return self.function(self, nd, *inputs)
