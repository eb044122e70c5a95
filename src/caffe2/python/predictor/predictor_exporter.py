"""A trained model, with its nets and its parameters, in one database file."""

from collections.abc import Iterable, Mapping, Sequence

from caffe2._base import protos
from caffe2._compose.references import BlobKey, BlobName, unscoped_operator
from caffe2.proto import metanet_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef
from caffe2.python import core, workspace
from caffe2.python import predictor_constants as names
from caffe2.python.predictor.predictor_py_utils import (
    GetNet,
    create_predict_init_net,
    create_predict_net,
    get_comp_name,
)
from mixtape.core.errors import MXNetError
from mixtape.formats.files import PathLike

predictor_constants = names  # which programs reach through this module
_BLOB_KEYS = names.PARAMETERS_BLOB_TYPE, names.INPUTS_BLOB_TYPE, names.OUTPUTS_BLOB_TYPE
_NET_KEYS = names.PREDICT_INIT_NET_TYPE, names.GLOBAL_INIT_NET_TYPE, names.PREDICT_NET_TYPE


class PredictorExportMeta:
    """What to save: a net, and the names of its parameters, inputs and outputs.

    Loading fills each input and output with zeros, of its shape in ``shapes`` or else of that in the workspace.
    ``global_init_net`` then runs after the parameters are read, and ``extra_init_net`` after those fills.
    """

    trainer_prefix: str | None = None  # which version 1's pickles lack

    def __init__(
        self,
        predict_net: workspace.NetLike,
        parameters: Iterable[BlobName],
        inputs: Iterable[BlobName],
        outputs: Iterable[BlobName],
        shapes: Mapping[BlobKey, Sequence[int]] | None = None,
        name: str = "",
        extra_init_net: workspace.NetLike | None = None,
        global_init_net: workspace.NetLike | None = None,
        net_type: str | None = None,
        num_workers: int | None = None,
        trainer_prefix: str | None = None,
    ) -> None:
        self.predict_net = protos.parse(NetDef, predict_net, "the predict net")
        self.parameters, self.inputs, self.outputs = (list(map(str, x)) for x in (parameters, inputs, outputs))
        if both := set(self.parameters) & {*self.inputs, *self.outputs}:
            raise AssertionError(f"a parameter cannot be an input or an output too: {', '.join(sorted(both))}")
        self.shapes = {str(x): shape for x, shape in (shapes or {}).items()}
        self.name = name
        self.net_type = net_type
        self.num_workers = num_workers
        self.extra_init_net, self.global_init_net = extra_init_net, global_init_net
        self.trainer_prefix = trainer_prefix

    def inputs_name(self) -> str:
        """Give the key of the list of inputs."""
        return get_comp_name(names.INPUTS_BLOB_TYPE, self.name)

    def outputs_name(self) -> str:
        """Give the key of the list of outputs."""
        return get_comp_name(names.OUTPUTS_BLOB_TYPE, self.name)

    def parameters_name(self) -> str:
        """Give the key of the list of parameters."""
        return get_comp_name(names.PARAMETERS_BLOB_TYPE, self.name)

    def global_init_name(self) -> str:
        """Give the key of the net that loads the parameters."""
        return get_comp_name(names.GLOBAL_INIT_NET_TYPE, self.name)

    def predict_init_name(self) -> str:
        """Give the key of the net that fills the inputs and outputs."""
        return get_comp_name(names.PREDICT_INIT_NET_TYPE, self.name)

    def predict_net_name(self) -> str:
        """Give the key of the net itself."""
        return get_comp_name(names.PREDICT_NET_TYPE, self.name)

    def train_init_plan_name(self) -> str:
        """Give the key of the plan that prepares training, after ``trainer_prefix``."""
        return "_".join(filter(None, (self.trainer_prefix, get_comp_name(names.TRAIN_INIT_PLAN_TYPE, self.name))))

    def train_plan_name(self) -> str:
        """Give the key of the plan that trains, after ``trainer_prefix``."""
        return "_".join(filter(None, (self.trainer_prefix, get_comp_name(names.TRAIN_PLAN_TYPE, self.name))))


def get_meta_net_def(
    predictor_export_meta: PredictorExportMeta, ws: workspace.C.Workspace | None = None, db_type: str | None = None
) -> metanet_pb2.MetaNetDef:
    """Describe a model whose blobs are in ``ws``, by default the current workspace. Any ``db_type`` loads alike."""
    meta, ws = predictor_export_meta, ws or workspace.C.Workspace.current
    global_init = NetDef(
        name="global-init", op=[unscoped_operator("Load", [names.PREDICTOR_DBREADER], meta.parameters)]
    )
    global_init.external_input[:], global_init.external_output[:] = [names.PREDICTOR_DBREADER], meta.parameters
    if meta.global_init_net is not None:
        global_init.op.extend(protos.parse(NetDef, meta.global_init_net, "global_init_net").op)
    nets = create_predict_init_net(ws, meta), global_init, create_predict_net(meta)

    def entries(keys: Sequence[str], *parts: object) -> list[dict[str, object]]:
        return [{"key": get_comp_name(key, meta.name), "value": part} for key, part in zip(keys, parts)]

    blobs = entries(_BLOB_KEYS, meta.parameters, meta.inputs, meta.outputs)
    return metanet_pb2.MetaNetDef(blobs=blobs, nets=entries(_NET_KEYS, *nets))


def set_model_info(meta_net_def: metanet_pb2.MetaNetDef, project_str: str, model_class_str: str, version: str) -> None:
    """Note in a model's description what it is."""
    meta_net_def.modelInfo.MergeFrom(
        metanet_pb2.ModelInfo(project=project_str, modelClass=model_class_str, version=version)
    )


def get_predictor_exporter_helper(submodelNetName: str) -> PredictorExportMeta:
    """Describe an empty model, which serves to name the parts of a saved one that has this name."""
    return PredictorExportMeta(core.Net(submodelNetName), [], [], [], name=submodelNetName)


def save_to_db(
    db_type: str,
    db_destination: PathLike,
    predictor_export_meta: PredictorExportMeta,
    use_ideep: bool = False,
    **kwargs: object,
) -> None:
    """Write a model, with its parameters from the current workspace. IDEEP's blobs are as any others here."""
    scratch = workspace.C.Workspace.current.child()
    scratch.feed_blob(names.META_NET_DEF, get_meta_net_def(predictor_export_meta).SerializeToString())
    blobs = [names.META_NET_DEF, *predictor_export_meta.parameters]
    scratch.run(unscoped_operator("Save", blobs, [], db=db_destination, db_type=db_type, absolute_path=True, **kwargs))


def load_from_db(
    filename: PathLike, db_type: str, device_option: DeviceOption | None = None, **kwargs: object
) -> metanet_pb2.MetaNetDef:
    """Read a model's nets, placed on the given device or that of the device scope, and open the file for them."""
    workspace.RunOperatorOnce(
        unscoped_operator("CreateDB", [], [names.PREDICTOR_DBREADER], db=filename, db_type=db_type, **kwargs)
    )
    workspace.RunOperatorOnce(unscoped_operator("Load", [names.PREDICTOR_DBREADER], [names.META_NET_DEF]))
    meta = protos.parse(metanet_pb2.MetaNetDef, workspace.FetchBlob(names.META_NET_DEF), f"the nets in {filename}")
    if (option := core.scope.CurrentDeviceScope() if device_option is None else device_option) is not None:
        for entry in meta.nets:
            for op in entry.value.op:
                op.device_option.CopyFrom(option)
    return meta


def prepare_prediction_net(filename: PathLike, db_type: str, device_option: DeviceOption | None = None) -> core.Net:
    """Load a model into the current workspace, and return its net, ready for ``RunNet``."""
    meta = load_from_db(filename, db_type, device_option)
    predict_init, global_init, predict = (GetNet(meta, key) for key in _NET_KEYS)
    if None in (predict_init, global_init, predict):
        raise MXNetError(f"{filename} has no unnamed model; its nets are {', '.join(x.key for x in meta.nets)}")
    for init in (global_init, predict_init):
        workspace.RunNetOnce(init)
    net = core.Net(predict)
    workspace.CreateNet(net)
    return net
