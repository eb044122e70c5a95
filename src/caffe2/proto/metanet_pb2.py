"""A model's nets and the roles of its blobs, as ``predictor_exporter`` stores them."""

from typing import TYPE_CHECKING, Any

from caffe2.proto import caffe2_pb2
from caffe2.proto._schema import define

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


_MESSAGES = {
    "ModelInfo": """1 project: string, 2 modelClass: string, 3 version: string,
        4 predictorType: string = SINGLE_PREDICTOR, 5 modelId: string""",
    "BlobsMap": "1 key: string!, 2 value: string[]",
    "NetsMap": "1 key: string!, 2 value: NetDef!",
    "PlansMap": "1 key: string!, 2 value: PlanDef!",
    "StringMap": "1 key: string!, 2 value: string!",
    "MetaNetDef": """1 blobs: BlobsMap[], 2 nets: NetsMap[], 3 modelInfo: ModelInfo, 4 plans: PlansMap[],
        5 applicationSpecificInfo: StringMap[], 6 blobsOrder: string[], 7 preLoadBlobs: string[],
        8 tensorBoundShapes: TensorBoundShapes, 9 requestOnlyEmbeddings: string[], 10 aotConfig: AOTConfig""",
}

define(globals(), _MESSAGES, {}, uses=[caffe2_pb2.DESCRIPTOR.name])
