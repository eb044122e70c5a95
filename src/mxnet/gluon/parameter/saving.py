"""Parameters to and from files."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch

from mixtape.core.context import CPU
from mixtape.core.errors import MXNetError
from mixtape.formats import npz, params
from mixtape.formats.files import PathLike
from mxnet._dialect import dialect
from mxnet.gluon.parameter.single import Contexts, Parameter, ParameterError
from mxnet.ndarray import utils
from mxnet.ndarray.ndarray import NDArray


def save(path: PathLike, values: Mapping[str, NDArray]) -> None:
    """Save arrays by name, in the format that the dialect's original writes."""
    tensors = {name: value._read() for name, value in values.items()}
    # MXNet 2.0 reads bfloat16 only from its own format.
    if dialect.saves_npz and not any(x.is_sparse or x.dtype is torch.bfloat16 for x in tensors.values()):
        npz.save(path, tensors)
    else:
        params.save(path, list(tensors.values()), list(tensors))


def load(path: PathLike) -> dict[str, NDArray]:
    """Load arrays by name, from either format."""
    loaded = utils.load(path)
    if loaded and not isinstance(loaded, dict):
        raise MXNetError(f"cannot load {path}: its arrays have no names, so it is not a parameter file")
    return dict(loaded)


def without_roles(values: Mapping[str, NDArray | np.ndarray]) -> dict[str, NDArray]:
    """Drop the ``arg:`` and ``aux:`` that checkpoints and exported models put before each name."""
    arrays = {name: x if isinstance(x, NDArray) else utils.array(x, CPU, x.dtype) for name, x in values.items()}
    return {name[4:] if name.startswith(("arg:", "aux:")) else name: value for name, value in arrays.items()}


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))


def assign(
    parameters: Mapping[str, Parameter],
    values: Mapping[str, NDArray],
    source: PathLike | None,
    ctx: Contexts,
    allow_missing: bool,
    ignore_extra: bool,
    cast_dtype: bool,
    dtype_source: str,
) -> None:
    """Give each parameter its value; or change nothing, and list all that stands in the way."""
    matched = {parameters[name]: name for name in values if name in parameters}
    problems = []
    if not allow_missing and (missing := [name for name, parameter in parameters.items() if parameter not in matched]):
        problems.append(f"Parameter {_listed(missing)} is missing (allow_missing=True skips such)")
    if not ignore_extra and (extra := [name for name in values if name not in parameters]):
        problems.append(f"Parameter {_listed(extra)} is not present in the block (ignore_extra=True skips such)")
    for parameter, name in matched.items():
        try:
            parameter._check_fits(values[name], cast_dtype, ctx)
        except ParameterError as error:
            problems.append(f"{name}: {error}")
    if problems:
        raise ParameterError(f"cannot load {source or 'the parameters'}:\n  " + "\n  ".join(problems))
    for parameter, name in matched.items():
        parameter._load_init(values[name], ctx, cast_dtype, dtype_source)
