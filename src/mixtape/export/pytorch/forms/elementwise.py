"""Functions of one or two arrays, element by element."""

from collections.abc import Callable
from functools import reduce

import torch as real

from mixtape.core.registry import OPERATORS
from mixtape.export.pytorch.helpers import helper, tensors
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, F, attribute, infix, torch
from mixtape.export.pytorch.writer import Site, cast, translates

Form = Callable[..., Expr]


def _method(name: str) -> Form:
    return lambda x, *rest: attribute(x, name)(*rest)


_METHODS = """abs sign reciprocal square sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh floor ceil
trunc erf erfinv digamma i0 isnan isinf isposinf isneginf isfinite signbit"""
_RENAMED = {"absolute": "abs", "fix": "trunc", "degrees": "rad2deg", "radians": "deg2rad"}
_RENAMED |= {f"arc{name}{h}": f"a{name}{h}" for name in ("sin", "cos", "tan") for h in ("", "h")}
UNARY: dict[str, Form] = {name: _method(name) for name in _METHODS.split()}
UNARY |= {name: _method(method) for name, method in _RENAMED.items()}
UNARY |= {
    "negative": lambda x: -x,
    "bitwise_not": lambda x: ~x,
    "relu": F.relu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "log_sigmoid": F.logsigmoid,
    "mish": F.mish,
    "softsign": F.softsign,
    "softrelu": F.softplus,
    "cbrt": helper(tensors.cbrt),
    "rcbrt": lambda x: 1 / helper(tensors.cbrt)(x),
    "gammaln": helper(tensors.lgamma),
    "gamma": helper(tensors.gamma_function),
    "round": helper(tensors.round_half_away),
    "rint": helper(tensors.round_half_down),
}
_IN_NUMPY = {"_npi_rint": _method("round"), "_npi_sign": lambda x: torch.where(x.isnan(), x, x.sign())}
_WHOLE = ("floor", "ceil", "trunc", "fix", "round", "rint")
_OF_INTEGERS = ("abs", "absolute", "sign", "negative", "square", "relu", "bitwise_not")


def _define_unary(name: str, stem: str) -> None:
    form = _IN_NUMPY.get(name, UNARY[stem])

    @translates(name)
    def unary(a: Site, x: Value) -> Expr:
        if x.is_float or stem in _OF_INTEGERS or a.result.kind is real.bool:
            return form(x)
        return x if stem in _WHOLE else form(cast(x, a.result.kind)) if a.result.is_float else cast(form(x), x.kind)


for _stem in UNARY:
    for _name in (_stem, f"_npi_{_stem}"):
        if _name in OPERATORS and OPERATORS[_name].name == _name and OPERATORS[_name].has("elementwise"):
            _define_unary(_name, _stem)


def _symbol(symbol: str) -> Form:
    return lambda x, y: infix(x, symbol, y)


def _extreme(function: Callable[..., object], bound: str) -> Form:
    return lambda x, y: helper(function)(x, y) if isinstance(y, Expr) else x.clamp(**{bound: y})


def _of_tensors(name: str) -> Form:
    """These functions of PyTorch's take no numbers."""

    def form(x: Expr | float, y: Expr | float) -> Expr:
        operands = [
            each if isinstance(each, Expr) else torch.full_like(other, each) for each, other in ((x, y), (y, x))
        ]
        return attribute(torch, name)(*operands)

    return form


_SYMBOLS = {"add": "+", "subtract": "-", "multiply": "*", "true_divide": "/", "floor_divide": "//", "mod": "%"}
_SYMBOLS |= {"power": "**", "bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "^"}
_SYMBOLS |= {"bitwise_left_shift": "<<", "bitwise_right_shift": ">>"}
_BINARY = {name: _symbol(symbol) for name, symbol in _SYMBOLS.items()}
_FUNCTIONS = "hypot", "fmod", "copysign", "logaddexp", "fmax", "fmin", "gcd", "lcm", "heaviside"
_BINARY |= {name: _of_tensors(name) for name in _FUNCTIONS}
_BINARY |= {"maximum": _extreme(tensors.maximum, "min"), "minimum": _extreme(tensors.minimum, "max")}
_BINARY |= {"arctan2": _of_tensors("atan2"), "ldexp": lambda x, y: x * 2**y}
_BINARY["heaviside"] = lambda x, y: torch.where(infix(x, "==", 0), y, x.sign().relu()) if isinstance(x, Expr) else (
    y + 0 if x == 0 else torch.full_like(y, int(x > 0))
)  # fmt: skip
_TESTS = {"equal": "==", "not_equal": "!=", "greater": ">", "greater_equal": ">=", "less": "<", "less_equal": "<="}
_TESTS |= {"logical_and": "&", "logical_or": "|", "logical_xor": "^"}
_IN_ND = {"add": "add plus", "subtract": "sub minus", "multiply": "mul", "true_divide": "div"}
_IN_ND |= {"less": "lesser", "less_equal": "lesser_equal"}


def _compute(a: Site, stem: str, *operands: Value | float) -> Expr:
    kind = a.result.kind
    x, y = (cast(each, kind) if isinstance(each, Value) and each.kind else each for each in operands)
    x, y = (each if isinstance(each, Expr) else a.number(each, kind) for each in (x, y))
    if stem == "mod" and not isinstance(x, Expr):  # for which PyTorch has no gradient
        x = torch.full_like(y, x)
    if stem in ("mod", "fmod", "floor_divide") and not (a.result.is_float and a.op.name.startswith("_npi_")):
        if isinstance(y, Expr):  # by zero, these give zero
            y = a.let(y)
            return _BINARY[stem](x, y.masked_fill(infix(y, "==", 0), 1)).masked_fill(infix(y, "==", 0), 0)
        if y == 0:
            return torch.zeros_like(x)
    if a.result.is_float:
        is_idle = not isinstance(y, Expr) and y == {"add": 0, "subtract": 0, "multiply": 1, "true_divide": 1}.get(stem)
        return x if is_idle and isinstance(x, Expr) else _BINARY[stem](x, y)
    if stem == "hypot":
        return cast((x * x + y * y).sqrt(), kind)  # type: ignore[union-attr]
    return torch.div(x, y, rounding_mode="trunc") if stem == "true_divide" else _BINARY[stem](x, y)


def _test(a: Site, stem: str, x: Value, y: Value | float) -> Expr:
    if stem.startswith("logical"):
        found = infix(cast(x, real.bool), _TESTS[stem], cast(y, real.bool) if isinstance(y, Value) else bool(y))
    else:
        kind = None if a.op.name.startswith("_npi_") and x.kind is not real.float64 else x.kind
        found = infix(x, _TESTS[stem], y if isinstance(y, Value) else a.number(y, kind))
    return a.counted(found, real.bool, x)


def _define_binary(stem: str) -> None:
    form: Callable[..., Expr] = _test if stem in _TESTS else _compute
    short = _IN_ND.get(stem, stem).split()

    def known(*patterns: str) -> list[str]:
        names = [pattern.format(each) for pattern in patterns for each in ([stem] if "npi" in pattern else short)]
        return [name for name in names if name in OPERATORS]

    translates(*known("broadcast_{}", "_{}", "_npi_{}"))(lambda a, x, y: form(a, stem, x, y))
    translates(*known("_{}_scalar", "_npi_{}_scalar"))(lambda a, x: form(a, stem, x, a.scalar))
    translates(*known("_r{}_scalar", "_npi_r{}_scalar"))(lambda a, x: form(a, stem, a.scalar, x))


for _stem in (*_BINARY, *_TESTS):
    _define_binary(_stem)

translates("_scatter_plus_scalar")(lambda a, x: _compute(a, "add", x, a.scalar))
translates("_scatter_minus_scalar")(lambda a, x: _compute(a, "subtract", x, a.scalar))
translates("_scatter_elemwise_div")(lambda a, x, y: x / y)
translates("add_n")(lambda a, *xs: reduce(Expr.__add__, xs))
translates("logical_not", "_npi_logical_not")(lambda a, x: a.counted(~cast(x, real.bool), real.bool, x))
translates("hard_sigmoid")(lambda a, x: F.hardtanh(x * a.number(a.alpha, x.kind) + a.number(a.beta, x.kind), 0.0, 1.0))
translates("_contrib_quadratic")(lambda a, x: x * (x * a.a + a.b) + a.c)
translates("_contrib_div_sqrt_dim")(lambda a, x: x / x.shape[-1] ** 0.5)
translates("_contrib_gradientmultiplier")(lambda a, x: helper(tensors.scale_gradient)(x, a.scalar))
translates("_contrib_round_ste")(lambda a, x: UNARY["round"](x.detach()) + (x - x.detach()))
translates("_contrib_sign_ste")(lambda a, x: x.detach().sign() + (x - x.detach()))
translates("_npi_nan_to_num")(lambda a, x: x.nan_to_num(a.nan, a.posinf, a.neginf) if x.is_float else x)
translates("BlockGrad")(lambda a, x: x.detach())
translates("_copy", "_CrossDeviceCopy", "cast_storage", "_identity_with_attr_like_rhs")(lambda a, x, *_: x)
translates("Cast")(lambda a, x: cast(x, a.dtype))
translates("amp_cast")(lambda a, x: cast(x, a.dtype) if x.is_float else x)
translates("amp_multicast")(lambda a, *xs: [cast(x, result.kind) for x, result in zip(xs, a.results)])


@translates("clip")
def _clip(a: Site, x: Value) -> Expr:
    info = real.finfo(x.kind or real.float32) if x.is_float else real.iinfo(x.kind)  # type: ignore[arg-type]
    low, high = (a.number(n, x.kind) if info.min <= n <= info.max else None for n in (a.a_min, a.a_max))
    if low is None or high is None:
        return x if low is high else x.clamp(min=low, max=high)
    return x.clamp(low, high)


@translates("smooth_l1")
def _smooth_l1(a: Site, x: Value) -> Expr:
    return F.smooth_l1_loss(x, torch.zeros_like(x), reduction="none", beta=1 / a.scalar**2)


@translates("_npi_around")
def _around(a: Site, x: Value) -> Expr:
    if x.is_float:
        return x.round(decimals=a.decimals or None)
    return x if a.decimals >= 0 else cast(x.double().round(decimals=a.decimals), x.kind)


@translates("where")
def _where_by_rows(a: Site, condition: Value, x: Value, y: Value) -> Expr:
    mask, missing = cast(condition, real.bool), x.rank - condition.rank
    return torch.where(mask[(slice(None), *[None] * missing)] if missing else mask, x, y)


@translates("_npi_where", "_npi_where_lscalar", "_npi_where_rscalar")
def _where(a: Site, condition: Value, *arrays: Value) -> Expr:
    choices: list[object] = [cast(x, a.result.kind) for x in arrays]
    if len(choices) == 1:
        choices.insert(a.op.name.endswith("rscalar"), a.number(a.scalar, a.result.kind))
    return torch.where(cast(condition, real.bool), *choices)


translates("_npi_where_scalar2")(lambda a, condition: torch.where(cast(condition, real.bool), float(a.x), float(a.y)))


@translates("all_finite", "multi_all_finite")
def _all_finite(a: Site, *xs: Value) -> Expr:
    return torch.stack([x.isfinite().all() for x in xs]).all().float().reshape(1)
