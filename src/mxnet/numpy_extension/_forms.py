"""The functions to which MXNet 2.0 gave other parameter names, defaults or orders than their operators have."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from mixtape.core.errors import ArgumentTypeError, MXTypeError
from mixtape.core.mode import mode
from mixtape.core.registry import OPERATORS
from mxnet._calls.keywords import renamed
from mxnet._calls.operators import call, function, is_symbolic
from mxnet._dialect import dialect
from mxnet._types import ArrayLike
from mxnet.numpy._calls import NpArray


class _Form(NamedTuple):
    order: str = ""  # the leading positional parameters, where the dialects' orders conflict
    defaults: dict[str, object] = {}
    names: dict[str, str] = {}  # further keywords, and the operator's for each


_FORMS = {
    "activation": _Form(defaults={"act_type": "relu"}),
    "arange_like": _Form("data start step repeat ctx axis"),
    "batch_dot": _Form(names={"a": "lhs", "b": "rhs"}),
    "batch_norm": _Form(names={"x": "data", "running_mean": "moving_mean", "running_var": "moving_var"}),
    "convolution": _Form(defaults={"num_filter": 1}),
    "deconvolution": _Form(defaults={"num_filter": 1, "no_bias": False}),
    "group_norm": _Form(defaults={"eps": 1e-3}),
    "log_softmax": _Form("data axis length temperature use_length dtype"),
    "nonzero": _Form(names={"a": "x"}),
    "constraint_check": _Form(names={"x": "input"}),
    "one_hot": _Form(names={"data": "indices"}),
    "pick": _Form("data index axis mode keepdims"),
    "pooling": _Form(
        "data kernel stride pad pool_type pooling_convention global_pool cudnn_off p_value count_include_pad layout"
    ),
    "rnn": _Form(
        "data parameters state state_cell sequence_length mode state_size num_layers bidirectional state_outputs p"
        " use_sequence_length projection_size lstm_state_clip_min lstm_state_clip_max lstm_state_clip_nan"
    ),
    "softmax": _Form("data length axis temperature use_length dtype"),
}


def _has_own_signature() -> bool:
    """``mx.sym.npx`` has the bare operators. A block's ``F.npx`` must mean on symbols what it does on arrays."""
    return dialect.npx_own_signatures and (not mode.symbolic or mode.capture is not None)


def _in_form(name: str, form: _Form) -> Callable[..., NpArray]:
    plain, op, order = function(f"_npx_{name}"), OPERATORS[f"_npx_{name}"], form.order.split()
    own_order = (*op.parameters, *op.public_attributes)

    @functools.wraps(plain)
    def adapted(*args: object, **kwargs: object) -> NpArray:
        if not _has_own_signature():
            return plain(*args, **kwargs)
        names = order or own_order
        if len(args) > len(names) or not kwargs.keys().isdisjoint(names[: len(args)]):
            raise MXTypeError(f"{name}: too many positional arguments; it takes {', '.join(names)}")
        given = {key: value for key, value in (*zip(names, args), *kwargs.items()) if value is not None}
        return plain(**form.defaults | given)

    return renamed(**form.names)(adapted) if form.names else adapted


@renamed(data="x")
def fully_connected(
    x: ArrayLike | None = None,
    weight: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    num_hidden: int | None = None,
    no_bias: bool | None = None,
    flatten: bool = True,
    **kwargs: object,
) -> NpArray:
    """``x @ weight.T + bias``. With ``no_bias``, the default in the 2.0 dialect, a bias that is given goes unused."""
    no_bias = dialect.fully_connected_no_bias and _has_own_signature() if no_bias is None else no_bias
    if num_hidden is None:
        raise ArgumentTypeError("fully_connected: num_hidden is required")
    if bias is None and not no_bias and not is_symbolic(x):
        raise ArgumentTypeError("fully_connected: bias is missing; give one, or no_bias=True")
    attrs = {"num_hidden": num_hidden, "no_bias": no_bias, "flatten": flatten}
    return call("_npx_fully_connected", data=x, weight=weight, bias=None if no_bias else bias, **attrs, **kwargs)


FUNCTIONS = {name: _in_form(name, form) for name, form in _FORMS.items()}
FUNCTIONS["fully_connected"] = fully_connected
