"""Clipping each dense gradient by itself."""

from collections.abc import Collection, Mapping

from caffe2._compose.backward import Gradient
from caffe2._compose.references import BlobName
from caffe2.proto.caffe2_pb2 import DeviceOption
from caffe2.python import core, scope
from caffe2.python.modeling.net_modifier import NetModifier


class GradientClipping(NetModifier):
    """Clips "by_value" to ``clip_min`` and ``clip_max``, or "by_norm" to ``clip_threshold``.

    With ``use_parameter_norm`` that is a multiple of the parameter's norm, and ``compute_norm_ratio`` keeps the two
    norms' ratio in ``<parameter>_norm_ratio``.
    """

    L1_NORM, L2_NORM, BY_NORM, BY_VALUE = "l1_norm", "l2_norm", "by_norm", "by_value"
    GRAD_CLIP_METHODS, CLIP_GRADIENT_NORM_TYPES = [BY_NORM, BY_VALUE], [L2_NORM, L1_NORM]

    def __init__(
        self,
        grad_clip_method: str,
        clip_norm_type: str = "l2_norm",
        clip_threshold: float = 0.1,
        use_parameter_norm: bool = False,
        compute_norm_ratio: bool = False,
        clip_max: float = 1,
        clip_min: float = -1,
        blobs_to_include: Collection[BlobName] | None = None,
        blobs_to_exclude: Collection[BlobName] | None = None,
    ) -> None:
        if grad_clip_method not in self.GRAD_CLIP_METHODS or clip_norm_type not in self.CLIP_GRADIENT_NORM_TYPES:
            raise AssertionError(f"there is no clipping {grad_clip_method!r} with {clip_norm_type!r}")
        self.grad_clip_method, self.clip_norm_type = grad_clip_method, clip_norm_type
        self.clip_threshold = clip_threshold
        self.use_parameter_norm, self.compute_norm_ratio = use_parameter_norm, compute_norm_ratio
        self.clip_max, self.clip_min = float(clip_max), float(clip_min)
        self.blobs_to_include, self.blobs_to_exclude = blobs_to_include, blobs_to_exclude

    def _norm(self, net: core.Net, blob: core.BlobReference) -> core.BlobReference:
        power = 1 if self.clip_norm_type == self.L1_NORM else 2
        total = net.LpNorm(blob, net.NextScopedBlob(f"{blob}_l{power}_norm"), p=power)
        return total if power == 1 else net.Pow(total, exponent=0.5)

    def _clip(self, net: core.Net, param: core.BlobReference, grad: core.BlobReference) -> None:
        if self.grad_clip_method == self.BY_VALUE:
            net.Clip(grad, grad, max=self.clip_max, min=self.clip_min)
            return
        norms = [self._norm(net, blob) for blob in (grad, param)[: 1 + self.use_parameter_norm]]
        if self.use_parameter_norm and self.compute_norm_ratio:
            net.Div(norms, net.NextScopedBlob(f"{param}_norm_ratio"))
        net.ClipTensorByScaling([grad, *norms], grad, threshold=float(self.clip_threshold))

    def modify_net(
        self,
        net: core.Net,
        init_net: core.Net | None = None,
        grad_map: Mapping[BlobName, Gradient] | None = None,
        blob_to_device: Mapping[str, DeviceOption] | None = None,
        modify_output_record: bool = False,
    ) -> None:
        if grad_map is None:
            raise AssertionError("clipping needs the grad_map")
        for param in grad_map if self.blobs_to_include is None else self.blobs_to_include:
            grad = grad_map[param]
            if param not in (self.blobs_to_exclude or ()) and not isinstance(grad, core.GradientSlice):
                device = (blob_to_device or {}).get(str(param)) or (blob_to_device or {}).get(str(grad))
                with scope.EmptyDeviceScope() if device is None else core.DeviceScope(device):
                    self._clip(net, core.BlobReference(param), grad)
