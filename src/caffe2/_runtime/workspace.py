"""A workspace: blobs and the nets that are bound to them."""

from __future__ import annotations

from typing import Any, ClassVar

from caffe2._base import protos
from caffe2._base.blob import Blob, fed
from caffe2._runtime import recurrent  # noqa: F401  (defines operators)
from caffe2._runtime.executors import Net, create_net
from caffe2._runtime.operators import bind
from caffe2._runtime.plans import run_plan
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from mixtape.core.errors import MXNetError, MXValueError, suggestion


def as_plan(source: Any) -> caffe2_pb2.PlanDef:
    """Read a plan, or make one of a single step."""
    plan = source.as_plan() if hasattr(type(source), "as_plan") else source
    return protos.parse(caffe2_pb2.PlanDef, plan, "the plan")


class Workspace:
    """Holds blobs and nets by name. A child also sees and writes its parent's blobs, and keeps new ones to itself."""

    current: ClassVar[Workspace]

    def __init__(self, parent: Workspace | None = None, root_folder: str | None = None) -> None:
        self._parent = parent
        self._blobs: dict[str, Blob] = {}
        self.nets: dict[str, Net] = {}
        self.root_folder: str = root_folder or (parent.root_folder if parent else ".")

    @property
    def blobs(self) -> dict[str, Blob]:
        """This workspace's own blobs. References serve as keys too."""
        return dict(sorted(self._blobs.items()))

    def names(self) -> list[str]:
        """List the blobs that can be seen from here."""
        return [*sorted(self._blobs), *(self._parent.names() if self._parent else ())]

    def find(self, name: str) -> Blob | None:
        """Look a blob up, here and in the ancestors."""
        return self._blobs.get(name) or (self._parent.find(name) if self._parent else None)

    def blob(self, name: object) -> Blob:
        """Look up a blob that must exist."""
        name = protos.text(name)
        found = self.find(name)
        if found is None:
            raise MXNetError(f"Can't find blob: {name}.{suggestion(name, self.names())}")
        return found

    def has_blob(self, name: object) -> bool:
        """Tell whether a blob exists."""
        return self.find(protos.text(name)) is not None

    def create_blob(self, name: object) -> Blob:
        """Return a blob, making an empty one if there is none."""
        name = protos.text(name)
        return self.find(name) or self._blobs.setdefault(name, Blob(name))

    def share(self, name: str, blob: Blob) -> None:
        """Make another workspace's blob known here."""
        self._blobs[name] = blob

    def remove_blob(self, name: object) -> bool:
        """Forget one of this workspace's own blobs, and tell whether there was one."""
        return self._blobs.pop(protos.text(name), None) is not None

    def feed_blob(self, name: object, arr: object, device_option: DeviceOption | None = None) -> bool:
        """Copy an array or a string into a blob."""
        name = name if type(name) is str else protos.text(name)
        content = fed(name, arr, device_option)  # first, so that a refused value leaves no blob behind
        (self._blobs.get(name) or self.create_blob(name)).content = content
        return True

    def fetch_blob(self, name: object) -> Any:
        """Copy a blob's content out."""
        return self.blob(name).fetch()

    def bind_net(self, proto: NetDef, once: bool = False) -> Net:
        """Bind a net to the blobs, without keeping it."""
        return create_net(proto, self, once)

    def create_net(self, net: object, overwrite: bool = False) -> Net:
        """Bind a net to the blobs, and keep it under its name."""
        proto = protos.parse(NetDef, net, "the net")
        if not proto.HasField("name"):
            raise MXNetError("a net needs a name to be created")
        if proto.name in self.nets and not overwrite:
            raise MXNetError(f"net {proto.name!r} already exists; pass overwrite=True to replace it")
        created = self.nets[proto.name] = self.bind_net(proto)
        return created

    def created_net(self, name: str) -> Net:
        """Look up the net that was created under a ``name``."""
        if name not in self.nets:
            raise MXNetError(f"Can't find net {name}: pass it to CreateNet first.{suggestion(name, self.nets)}")
        return self.nets[name]

    def run(self, obj: Any) -> bool:
        """Run an operator, a net, a step or a plan once."""
        proto = obj.Proto() if hasattr(type(obj), "Proto") else obj
        if isinstance(proto, OperatorDef):
            bind(proto, self).run()
        elif isinstance(proto, NetDef):
            self.bind_net(proto, once=True).run()
        elif isinstance(proto, caffe2_pb2.PlanDef | caffe2_pb2.ExecutionStep):
            run_plan(as_plan(obj), self)
        else:
            raise MXValueError(f"cannot run {type(obj).__name__}: give an operator, a net, a step or a plan")
        return True

    def child(self) -> Workspace:
        """Make a workspace that has this one as its parent."""
        return Workspace(self)


Workspace.current = Workspace()
