"""Automatic mixed precision: the one rule that says in which type an operator gets each input.

While a policy is active, an eager call casts its inputs by it, and a pass writes the same casts into each graph.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.core.attributes import as_text
from mixtape.core.errors import MXValueError
from mixtape.core.gradient import attach
from mixtape.core.mode import close_fast_paths
from mixtape.core.registry import OPERATORS, AnyOperator, Values, find

Condition = tuple[str, str, Sequence[Any]]  # an operator, an attribute, and the values that call for float32

HALVES = (torch.float16, torch.bfloat16)
MIXED = (*HALVES, torch.float32)

NARROW = ("Convolution", "Deconvolution", "FullyConnected", "RNN", "_npi_matmul", "_npi_einsum")
# They ignore the gradient that reaches them, and with it the loss scale.
LOSS_OUTPUTS = (
    "SoftmaxOutput", "LinearRegressionOutput", "LogisticRegressionOutput", "MAERegressionOutput", "SVMOutput",
    "MakeLoss", "make_loss",
)  # fmt: skip
# Whatever has a wide range, adds up many terms, or returns positions as floating numbers.
_ELEMENTWISE = "exp expm1 log log2 log10 log1p square reciprocal sinh cosh tan arcsin arccos arctanh"
_WIDE = """
    rsqrt rcbrt erfinv gamma gammaln digamma smooth_l1 broadcast_power _power _power_scalar _rpower_scalar _rdiv_scalar
    _npi_exp2 _npi_power _npi_power_scalar _npi_rpower_scalar _npi_rtrue_divide_scalar _npi_logaddexp _npi_ldexp
    sum nansum prod nanprod mean norm moments cumsum _square_sum multi_sum_sq khatri_rao
    _np_sum _np_prod _np_cumsum _np_trace _npi_cumprod _npi_mean _npi_average _npi_std _npi_var _npi_norm _npi_polyval
    softmax softmin log_softmax masked_softmax masked_log_softmax SoftmaxActivation softmax_cross_entropy
    LayerNorm InstanceNorm GroupNorm L2Normalization LRN CTCLoss Custom
    argmax argmin argmax_channel argsort topk _contrib_arange_like _contrib_fft _contrib_ifft _contrib_hawkesll
    _contrib_MultiBoxPrior _contrib_MultiBoxTarget _contrib_MultiBoxDetection _contrib_box_nms _contrib_box_iou
    _contrib_bipartite_matching _contrib_DeformableConvolution _contrib_ModulatedDeformableConvolution
    _npi_cholesky _npi_det _npi_slogdet _npi_inv _npi_pinv _npi_pinv_scalar_rcond _npi_solve _npi_lstsq _npi_qr _npi_svd
    _npi_svdvals _npi_eig _npi_eigh _npi_eigvals _npi_eigvalsh _npi_tensorinv _npi_tensorsolve _npi_matrix_rank
    _npi_matrix_rank_none_tol
"""
CONDITIONALLY_WIDE: tuple[Condition, ...] = (
    ("Activation", "act_type", ["softrelu"]),
    ("LeakyReLU", "act_type", ["elu", "selu"]),
)
# Their further inputs are positions or shapes, whose type has no bearing on the first one's.
_INDEXED = """
    Embedding _contrib_SparseEmbedding take batch_take pick gather_nd scatter_nd SequenceLast SequenceMask
    SequenceReverse reshape_like slice_like broadcast_like _contrib_boolean_mask _subscript _sparse_retain amp_multicast
"""


def wide_names() -> list[str]:
    """List the operators that run in float32 by default."""
    elementwise = [prefix + name for prefix in ("", "_npi_") for name in _ELEMENTWISE.split()]
    return [*elementwise, *_WIDE.split(), *LOSS_OUTPUTS, *[name for name in OPERATORS if name.startswith("_linalg_")]]


class Policy:
    """``narrow`` operators run in ``dtype``, ``wide`` ones in float32, and others in the widest of their inputs' types.

    The arguments add to the defaults and overrule them. Inputs of other types, such as float64, are left alone.
    """

    def __init__(
        self,
        dtype: torch.dtype,
        narrow: Iterable[str] = (),
        wide: Iterable[str] = (),
        conditional: Iterable[Condition] = (),
    ) -> None:
        self.dtype = dtype
        narrowed, widened = set(map(find, narrow)), set(map(find, wide))
        if both := narrowed & widened:
            raise MXValueError(f"{both.pop().name} cannot run both in reduced precision and in float32")
        self.narrow = set(map(find, NARROW)) - widened | narrowed
        self.wide = set(map(find, wide_names())) - narrowed | widened
        self._conditions: dict[AnyOperator, list[tuple[str, set[str]]]] = {}
        for name, attribute, values in (*[c for c in CONDITIONALLY_WIDE if find(c[0]) not in narrowed], *conditional):
            op = find(name)
            if attribute not in op.attributes:
                raise MXValueError(f"{name} has no attribute {attribute!r}")
            parsed = {as_text(op.attributes[attribute].parse(value)) for value in values}
            self._conditions.setdefault(op, []).append((attribute, parsed))
        joins = {op for op in OPERATORS.values() if (op.variadic or len(op.parameters) > 1) and not op.writes}
        self.widest = joins - set(map(find, _INDEXED.split())) - self.narrow - self.wide
        self.losses = set(map(find, LOSS_OUTPUTS))
        self.operators = {*self.narrow, *self.wide, *self.widest, *self._conditions, *self.losses}

    def input_types(
        self, op: AnyOperator, attrs: Values, types: Sequence[torch.dtype | None], sparse: bool = False
    ) -> list[torch.dtype | None]:
        """Choose the type of each input. A call with a ``sparse`` input is never narrowed."""
        conditions = self._conditions.get(op, ())
        if op in self.wide or any(as_text(getattr(op.view(attrs), name)) in values for name, values in conditions):
            wanted = torch.float32
        elif op in self.narrow and not sparse:
            wanted = self.dtype
        elif (op in self.widest or op in self.narrow) and len({*types}.intersection(MIXED)) > 1:
            wanted = torch.float32
        else:
            return list(types)
        kept = [*op.written_positions(attrs, len(types))] if op.writes else []
        if attrs.get("use_sequence_length"):
            kept.append(len(types) - 1)  # bfloat16 counts only to 256
        return [wanted if dtype in MIXED and i not in kept else dtype for i, dtype in enumerate(types)]

    def cast(self, op: AnyOperator, attrs: Values, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
        """Convert a call's inputs."""
        if op not in self.operators:
            return inputs
        types = self.input_types(op, attrs, [x.dtype for x in inputs], any(x.is_sparse for x in inputs))
        cast = [x if x.is_sparse else x.to(dtype) for x, dtype in zip(inputs, types)]
        if op in self.losses and cast[0].requires_grad:
            cast[0] = attach(cast[:1], cast[:1], lambda backward: [backward.grads[0] * loss_scale])[0]
        return cast


active: Policy | None = None
loss_scale = 1.0  # of the backward pass in hand


def activate(policy: Policy | None) -> None:
    """Apply a policy in every thread from now on, or with None turn mixed precision off."""
    global active, loss_scale
    close_fast_paths(__name__, policy is not None)  # they would skip the casts
    active, loss_scale = policy, 1.0


def are_alike(first: torch.dtype, second: torch.dtype) -> bool:
    """Tell whether two types are the same, but for what an active policy may have done."""
    return first is second or (active is not None and first in MIXED and second in MIXED)
