"""Making a model's parts, and looking them up in a MetaNetDef by the names in ``predictor_constants``."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from caffe2._base import protos
from caffe2._compose.references import unscoped_operator
from caffe2.proto import caffe2_pb2, metanet_pb2
from caffe2.python import scope, workspace

if TYPE_CHECKING:
    from caffe2.python.predictor.predictor_exporter import PredictorExportMeta


def create_predict_net(predictor_export_meta: PredictorExportMeta) -> caffe2_pb2.NetDef:
    """Copy a model's net, with the inputs, outputs and type that its description gives."""
    meta = predictor_export_meta
    return caffe2_pb2.NetDef(
        name=meta.predict_net.name or "predict",
        op=meta.predict_net.op,
        arg=meta.predict_net.arg,
        type=meta.net_type,
        num_workers=meta.num_workers,
        external_input=meta.inputs + meta.parameters,
        external_output=meta.outputs,
    )


def create_predict_init_net(ws: workspace.C.Workspace, predictor_export_meta: PredictorExportMeta) -> caffe2_pb2.NetDef:
    """Make the net that fills a model's inputs and outputs with zeros, in the shapes that they have in ``ws``."""
    meta = predictor_export_meta
    net = caffe2_pb2.NetDef(name="predict-init", external_input=dict.fromkeys(meta.inputs + meta.outputs))
    with scope.EmptyDeviceScope():  # so that whoever loads it can choose the device
        for name in net.external_input:
            shape = meta.shapes[name] if name in meta.shapes else ws.fetch_blob(name).shape
            net.op.append(unscoped_operator("ConstantFill", [], [name], shape=shape, value=0.0))
    if meta.extra_init_net is not None:
        net.op.extend(protos.parse(caffe2_pb2.NetDef, meta.extra_init_net, "extra_init_net").op)
    return net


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
