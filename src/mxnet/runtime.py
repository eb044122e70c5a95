"""What this installation can do, under the names of MXNet's build flags."""

from collections import OrderedDict
from typing import ClassVar, NamedTuple

import torch

from mixtape.core.errors import MXNetError, suggestion
from mxnet._compat.refusals import refused

# Flags for what PyTorch does not report, or that stand for something this package lacks.
_OFF = """
    CUDA_RTC TENSORRT CUTENSOR CPU_SSE4A JEMALLOC BLAS_ATLAS CAFFE CXX14 SIGNAL_HANDLER DEBUG TVM_OP
"""
_X86 = "SSE CPU_SSE CPU_SSE2 CPU_SSE3 CPU_SSE4_1 CPU_SSE4_2 CPU_AVX CPU_AVX2 F16C"
_NO_BUILD = "there is no build of libmxnet to describe; `mixtape.__version__` names this release"

get_branch = refused("get_branch", _NO_BUILD)
get_commit_hash = refused("get_commit_hash", _NO_BUILD)


class Feature(NamedTuple):
    """One flag."""

    name: str
    enabled: bool

    def __repr__(self) -> str:
        return f"{'✔' if self.enabled else '✖'} {self.name}"


def feature_list() -> list[Feature]:
    """List every flag of both versions. ``OPENCV`` means that images decode, which they do through Pillow."""
    backends, build, distributed = torch.backends, torch.__config__.show(), torch.distributed.is_available()
    flags = {
        "CUDA": backends.cuda.is_built(),
        "CUDNN": backends.cudnn.is_available(),
        "NCCL": distributed and torch.distributed.is_nccl_available(),
        **dict.fromkeys(_X86.split(), backends.cpu.get_cpu_capability().startswith("AVX")),
        "OPENMP": backends.openmp.is_available(),
        "BLAS_OPEN": "BLAS_INFO=open" in build,
        "BLAS_APPLE": "BLAS_INFO=accelerate" in build,
        "BLAS_MKL": backends.mkl.is_available(),
        "LAPACK": torch._C.has_lapack,
        **dict.fromkeys(("MKLDNN", "ONEDNN"), backends.mkldnn.is_available()),
        "DIST_KVSTORE": distributed,
        **dict.fromkeys(("OPENCV", "PROFILER", "INT64_TENSOR_SIZE"), True),
        **dict.fromkeys(_OFF.split(), False),
    }
    return [Feature(name, bool(enabled)) for name, enabled in flags.items()]


class Features(OrderedDict[str, Feature]):
    """The flags by name. There is one instance."""

    instance: ClassVar["Features | None"] = None

    def __new__(cls) -> "Features":
        if cls.instance is None:
            cls.instance = super().__new__(cls)
        return cls.instance

    def __init__(self) -> None:
        super().__init__((feature.name, feature) for feature in feature_list())

    def __repr__(self) -> str:
        return str(list(self.values()))

    def is_enabled(self, feature_name: str) -> bool:
        """Look a flag up, in either case."""
        if (name := feature_name.upper()) not in self:
            raise MXNetError(f"there is no feature {feature_name!r}.{suggestion(name, self)}")
        return self[name].enabled
