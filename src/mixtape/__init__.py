"""The engine under ``mxnet`` and ``caffe2``. Only the names in ``__all__`` are public."""

from mixtape.errors import EagerFallbackWarning, MXNetError, StorageFallbackWarning

__version__ = "0.1.0"
__all__ = ["EagerFallbackWarning", "MXNetError", "StorageFallbackWarning", "__version__"]
