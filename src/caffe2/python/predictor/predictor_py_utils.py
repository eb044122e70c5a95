"""Looking a model's parts up in a MetaNetDef, by the names in ``predictor_constants``."""

from collections.abc import Iterable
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


GetNetOriginal, GetPlanOriginal = GetNet, GetPlan


def GetApplicationSpecificInfo(meta_net_def: metanet_pb2.MetaNetDef, key: str) -> str | None:
    """Return a note, or None."""
    return _find(meta_net_def.applicationSpecificInfo, key)


def GetBlobsByTypePrefix(meta_net_def: metanet_pb2.MetaNetDef, blob_type_prefix: str) -> list[str]:
    """List the blobs of all roles whose names start so."""
    return list(
        dict.fromkeys(x for each in meta_net_def.blobs if each.key.startswith(blob_type_prefix) for x in each.value)
    )


def AddBlobs(meta_net_def: metanet_pb2.MetaNetDef, blob_name: str, blob_def: Iterable[object]) -> None:
    """Give blobs the role ``blob_name``."""
    blobs = _find(meta_net_def.blobs, blob_name)
    (meta_net_def.blobs.add(key=blob_name).value if blobs is None else blobs).extend(map(str, blob_def))


def ReplaceBlobs(meta_net_def: metanet_pb2.MetaNetDef, blob_name: str, blob_def: Iterable[object]) -> None:
    """Give the role ``blob_name`` to these blobs alone."""
    if (blobs := _find(meta_net_def.blobs, blob_name)) is None:
        raise AssertionError(f"the model has no blobs of the role {blob_name!r}")
    blobs[:] = map(str, blob_def)


def AddNet(meta_net_def: metanet_pb2.MetaNetDef, net_name: str, net_def: caffe2_pb2.NetDef) -> None:
    """Add a net under a key."""
    meta_net_def.nets.add(key=net_name, value=net_def)


def AddPlan(meta_net_def: metanet_pb2.MetaNetDef, plan_name: str, plan_def: caffe2_pb2.PlanDef) -> None:
    """Add a plan under a key."""
    meta_net_def.plans.add(key=plan_name, value=plan_def)


def SetBlobsOrder(meta_net_def: metanet_pb2.MetaNetDef, blobs_order: Iterable[str]) -> None:
    """Note in which order the blobs are to be loaded."""
    meta_net_def.blobsOrder.extend(blobs_order)


def GetBlobsOrder(meta_net_def: metanet_pb2.MetaNetDef) -> list[str]:
    """Return the order in which the blobs are to be loaded."""
    return meta_net_def.blobsOrder


def SetPreLoadBlobs(meta_net_def: metanet_pb2.MetaNetDef, pre_load_blobs: Iterable[str]) -> None:
    """Note which blobs are to be loaded first."""
    meta_net_def.preLoadBlobs.extend(pre_load_blobs)


def GetArgumentByName(net_def: caffe2_pb2.NetDef, arg_name: str) -> caffe2_pb2.Argument | None:
    """Return one of a net's own arguments, or None."""
    return next((argument for argument in net_def.arg if argument.name == arg_name), None)


def AddModelIdArg(meta_net_def: metanet_pb2.MetaNetDef, net_def: caffe2_pb2.NetDef) -> None:
    """Give a net the model's id, if that is a number, as the argument ``model_id``."""
    if (number := meta_net_def.modelInfo.modelId).isdecimal():
        (GetArgumentByName(net_def, "model_id") or net_def.arg.add(name="model_id")).i = int(number)
