"""How parameters get their first values."""

from collections.abc import Sequence

from caffe2._compose.net import Net
from caffe2._compose.references import BlobName, references
from caffe2.proto.caffe2_pb2 import TensorProto
from caffe2.python.modeling.parameter_info import ParameterInfo

Fill = tuple[str, dict[str, object]]  # an operator, and its arguments
Shape = Sequence[int]


class Initializer:
    """Fills a parameter by an operator such as ``XavierFill``, with these arguments."""

    def __init__(self, operator_name: str | None = None, **kwargs: object) -> None:
        self.operator_name, self.operator_kwargs = operator_name, kwargs

    def update(self, operator_name: str, kwargs: dict[str, object]) -> None:
        """Choose the operator, if none is chosen yet."""
        if self.operator_name is not None:
            raise RuntimeError(f"the initializer already has the operator {self.operator_name}")
        self.operator_name, self.operator_kwargs = operator_name, kwargs

    def create_param(self, param_name: BlobName, init_net: Net, shape: Shape) -> ParameterInfo:
        """Add the fill to ``init_net``."""
        fill = getattr(init_net, str(self.operator_name))
        return ParameterInfo(None, fill([], param_name, shape=shape, **self.operator_kwargs), shape=shape)


class ExternalInitializer:
    """Leaves a parameter to be fed or loaded."""

    def create_param(self, param_name: BlobName, init_net: Net, shape: Shape) -> ParameterInfo:
        """Name the parameter, and add nothing to ``init_net``."""
        return ParameterInfo(None, references(param_name, init_net)[0], shape=shape)


class PseudoFP16Initializer(Initializer):
    """Makes a float16 parameter, beside the float32 copy ``<name>_fp32`` that is filled and updated."""

    def create_param(self, param_name: BlobName, init_net: Net, shape: Shape) -> ParameterInfo:
        exact = super().create_param(param_name + "_fp32", init_net, shape).blob  # type: ignore[operator]
        return ParameterInfo(
            None, init_net.FloatToHalf(exact, param_name), shape=shape, blob_copy={TensorProto.FLOAT: exact}
        )


class ReversePseudoFP16Initializer(Initializer):
    """Makes a float32 parameter, beside the float16 copy ``<name>_fp16``."""

    def create_param(self, param_name: BlobName, init_net: Net, shape: Shape) -> ParameterInfo:
        info = super().create_param(param_name, init_net, shape)
        info.blob_copy = {TensorProto.FLOAT16: init_net.FloatToHalf(info.blob, info.blob + "_fp16")}
        return info


def update_initializer(
    initializer_class: type[Initializer] | None,
    operator_name_and_kwargs: Fill | None,
    default_operator_name_and_kwargs: Fill,
) -> Initializer:
    """Make an initializer of a class, Initializer by default, from ``(operator, arguments)`` or else the default."""
    name, kwargs = operator_name_and_kwargs or default_operator_name_and_kwargs
    return (initializer_class or Initializer)(name, **kwargs)
