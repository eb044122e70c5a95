"""Names of blobs, and the operators that are made from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from caffe2._base.protos import make_argument, text
from caffe2._help.operators import ON_BLOB, OperatorMethod
from caffe2._ops import DEFINITIONS
from caffe2.proto import caffe2_pb2
from caffe2.python import scope
from mixtape.core.errors import suggestion

if TYPE_CHECKING:
    from caffe2._compose.net import Net


on_new_operator: list[Callable[[caffe2_pb2.OperatorDef], object]] = []  # for immediate mode


lazy_imports: list[Callable[[], object]] = []


def import_lazily() -> None:
    """Do what waits for an operator to be needed."""
    for function in lazy_imports:
        function()


def check_operator(name: str) -> None:
    """Raise the AttributeError for a method that is no operator."""
    import_lazily()
    if name not in DEFINITIONS:
        hint = "" if name.startswith("_") else suggestion(name, DEFINITIONS)
        raise AttributeError(f"Method {name} is not a registered operator.{hint}")


class BlobReference:
    """A blob's full name, which no name scope changes. With a net, it has the operators as methods."""

    def __init__(self, name: object, net: Net | None = None) -> None:
        self._name = text(name)
        self._from_net = net
        self.meta: dict[object, object] = {}

    def __hash__(self) -> int:
        return hash(self._name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str | bytes | BlobReference) and self._name == text(other)

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f'BlobReference("{self._name}")'

    def __add__(self, other: str) -> BlobReference:
        if not isinstance(other, str):
            raise RuntimeError(f"only a string can be added to a BlobReference, not {type(other).__name__}")
        return BlobReference(self._name + other, self._from_net)

    def __radd__(self, other: str) -> BlobReference:
        return BlobReference(str(BlobReference("") + other) + self._name, self._from_net)

    def Net(self) -> Net | None:
        """Return the net that the blob comes from, if any."""
        return self._from_net

    def GetNameScope(self) -> str:
        """Return the name up to and including its last slash."""
        return self._name[: self._name.rfind("/") + 1]

    def GetUnscopedName(self) -> str:
        """Return the name after its last slash."""
        return self._name.rpartition("/")[2]

    def __getattr__(self, op_type: str) -> OperatorMethod:
        check_operator(op_type)
        if self._from_net is None:
            raise AttributeError(f"{self!r} belongs to no net, so {op_type} must be called on a net instead")
        method = getattr(self._from_net, op_type)

        def add(inputs: Blobs = None, *args: object, **kwargs: object) -> object:
            return method([self, *listed(inputs)], *args, **kwargs)

        return OperatorMethod(op_type, ON_BLOB, add)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *DEFINITIONS})


BlobName = str | bytes | BlobReference
Blobs = BlobName | Iterable[BlobName] | None
BlobKey = TypeVar("BlobKey", bound=BlobName)  # for a mapping's keys, which may be of any one of those types


def listed(blobs: object) -> list[Any]:
    """Read nothing, one blob or several as a list."""
    if blobs is None:
        return []
    return list(blobs) if isinstance(blobs, Iterable) and not isinstance(blobs, str | bytes) else [blobs]


def ScopedName(name: object) -> str:
    """Put the current name scope before a name."""
    return scope.CurrentNameScope() + text(name)


def ScopedBlobReference(name: BlobName, net: Net | None = None) -> BlobReference:
    """Refer to a name in the current name scope."""
    return BlobReference(ScopedName(name), net)


def references(blobs: Blobs, net: Net | None = None) -> list[BlobReference]:
    """Read one blob or several. Strings take the current name scope; references are already whole."""
    found = []
    for position, blob in enumerate(listed(blobs)):
        if not isinstance(blob, str | bytes | BlobReference):
            raise TypeError(f"blob {position} must be a string or a BlobReference, not {type(blob).__name__}")
        found.append(blob if isinstance(blob, BlobReference) else ScopedBlobReference(blob, net))
    return found


def CreateOperator(
    operator_type: str,
    inputs: Blobs,
    outputs: Blobs,
    name: str = "",
    control_input: Blobs = None,
    device_option: caffe2_pb2.DeviceOption | None = None,
    arg: Iterable[caffe2_pb2.Argument] | None = None,
    engine: str | None = None,
    debug_info: str | None = None,
    **kwargs: object,
) -> caffe2_pb2.OperatorDef:
    """Make an OperatorDef, in the current name and device scopes. Keywords that are not None become arguments."""
    import_lazily()
    blobs = {"input": inputs, "output": outputs, "control_input": control_input}
    op = caffe2_pb2.OperatorDef(
        type=operator_type,
        name=name,
        device_option=scope.CurrentDeviceScope() if device_option is None else device_option,
        engine=engine,
        debug_info=debug_info,
        arg=arg,
        **{field: map(str, references(names)) for field, names in blobs.items()},
    )
    if (seed := kwargs.pop("random_seed", None)) is not None:
        op.device_option.random_seed = seed
    op.arg.extend([make_argument(key, value) for key, value in kwargs.items() if value is not None])
    for hook in on_new_operator:
        hook(op)
    return op


def unscoped_operator(
    kind: str, inputs: Iterable[BlobName], outputs: Iterable[BlobName], **args: Any
) -> caffe2_pb2.OperatorDef:
    """As ``CreateOperator``, for names that are already whole."""
    return CreateOperator(kind, map(BlobReference, inputs), map(BlobReference, outputs), **args)
