"""Looking a model's parts up in a MetaNetDef, by the names in ``predictor_constants``."""

from typing import Any

from caffe2.proto import caffe2_pb2, metanet_pb2


def _find(entries: Any, key: str) -> Any:
    return next((entry.value for entry in entries if entry.key == key), None)


def GetNet(meta_net_def: metanet_pb2.MetaNetDef, key: str) -> caffe2_pb2.NetDef | None:
    """Return a NetDef, or None."""
    return _find(meta_net_def.nets, key)


def GetPlan(meta_net_def: metanet_pb2.MetaNetDef, key: str) -> caffe2_pb2.PlanDef | None:
    """Return a PlanDef, or None."""
    return _find(meta_net_def.plans, key)


def GetBlobs(meta_net_def: metanet_pb2.MetaNetDef, key: str) -> list[str]:
    """List the blobs that have a role."""
    return list(_find(meta_net_def.blobs, key) or ())


def get_comp_name(string: str, name: str) -> str:
    """Name a part of the model called ``name``."""
    return f"{string}_{name}" if name else string
