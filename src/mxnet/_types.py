"""The types in which the front end is written."""

from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

if TYPE_CHECKING:  # their members are made at import
    from mxnet._stubs.namespace import Namespace as Namespace
    from mxnet._stubs.operand import Operand as Operand
else:
    Namespace = ModuleType  # ``F``, which is ``mx.nd`` or ``mx.sym``

    class Operand:
        """An array or a symbol, with MXNet's semantics or with NumPy's."""

        __slots__ = ()


OperandT = TypeVar("OperandT", bound=Operand)  # where a result is of its argument's class
Number: TypeAlias = float | np.generic
ArrayLike: TypeAlias = Operand | npt.ArrayLike | Sequence["ArrayLike"]
ShapeLike: TypeAlias = int | Sequence[int]
AxesLike: TypeAlias = int | Sequence[int] | None
