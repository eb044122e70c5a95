"""The kernels and types that a CPU has and a GPU lacks, and the kernels that make the host wait."""

import re
from functools import cache
from importlib.resources import files

import torch

INTEGERS = {torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64}
HALVES = {torch.float16, torch.bfloat16}
# Where `dtypes` and `dtypesIfCUDA` differ in PyTorch 2.13's `torch.testing._internal.common_methods_invocations`.
_REFUSED = {
    "mm bmm addmm addbmm baddbmm mv addmv dot vdot _trilinear convolution native_dropout_backward": INTEGERS,
    "max_pool2d_with_indices max_pool3d_with_indices avg_pool2d avg_pool3d": INTEGERS,
    "upsample_bilinear2d upsample_bicubic2d _upsample_bilinear2d_aa _upsample_bicubic2d_aa": INTEGERS,
    "igamma igammac angle histc": HALVES,
    "scatter_reduce": {torch.bool},
}
REFUSED_TYPES = {name: dtypes for names, dtypes in _REFUSED.items() for name in names.split()}

# The size of the result, or whether to raise, depends on values.
WAITING = {
    *("_local_scalar_dense", "equal", "nonzero", "masked_select", "bincount", "_linalg_check_errors"),
    *("_unique", "_unique2", "unique_dim", "unique_consecutive", "_coalesce", "_to_sparse"),
}
INDEXING = {"index", "index_put", "index_put_", "_index_put_impl_"}


@cache
def missing_kernels(kind):
    """Name the ATen operators that PyTorch's own table implements for a CPU, but not for this kind of device."""
    table = (files("torchgen") / "packaged/ATen/native/native_functions.yaml").read_text(encoding="utf-8")
    on_cpu, on_device = set(), set()
    for entry in re.sub("#.*", "", table).split("\n- func: ")[1:]:
        name = re.match(r"\w+", entry)[0].removesuffix("_")
        keys = {key for line in re.findall(r"^    ([\w, ]+):", entry, re.MULTILINE) for key in line.split(", ")}
        if "CPU" in keys:
            on_cpu.add(name)
        if kind.upper() in keys or "ufunc_inner_loop" in entry:
            on_device.add(name)
    # PyTorch's C++ code chooses these itself, having seen the real device.
    return {name for name in on_cpu - on_device if not re.search("mkldnn_rnn|_for_cpu", name)}


def refusal(kind, func, name, dtype):
    """Say why a kernel cannot run on a device with a first input of this type, if it cannot."""
    name = name.removesuffix("_")
    if func.namespace in ("mkldnn", "onednn", "quantized") or name in missing_kernels(kind):
        return f"Could not run '{func}' with arguments from the '{kind.upper()}' backend"
    if dtype in REFUSED_TYPES.get(name, ()):
        return f"\"{name}_{kind}\" not implemented for '{dtype}'"
    return None
