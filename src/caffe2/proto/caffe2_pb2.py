"""Nets, operators, plans and tensors, compatible with Caffe2's files in binary and as text."""

from typing import TYPE_CHECKING, Any

from caffe2.proto._schema import define

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


_MESSAGES = {
    "ExternalDataProto": """1 source_type: ExternalDataProto.SourceType = INLINE_CONTAINER, 2 record_id: string,
        3 offset: int64 = 0, 4 strides: int64[], 5 record_size: uint64""",
    "TensorProto": """1 dims: int64[], 2 data_type: TensorProto.DataType = FLOAT, 3 float_data: float[packed],
        4 int32_data: int32[packed], 5 byte_data: bytes, 6 string_data: bytes[], 7 name: string,
        8 device_detail: DeviceOption, 9 double_data: double[packed], 10 int64_data: int64[packed],
        11 segment: TensorProto.Segment, 12 storage_type: TensorProto.StorageType = TYPED, 13 raw_data: bytes,
        14 external_data: ExternalDataProto""",
    "TensorProto.Segment": "1 begin: int64!, 2 end: int64!",
    "QTensorProto": """1 dims: int64[], 2 precision: int32!, 3 scale: double!, 4 bias: double!, 5 is_signed: bool!,
        6 data: int32[packed], 7 name: string, 8 data_type: TensorProto.DataType = INT32, 9 scales: double[],
        10 biases: double[], 11 axis: int32, 12 is_multiparam: bool = false""",
    "TensorProtos": "1 protos: TensorProto[]",
    "TensorShape": """1 dims: int64[], 2 data_type: TensorProto.DataType = FLOAT, 3 unknown_dims: int32[],
        4 unknown_shape: bool = false, 5 name: string""",
    "TensorShapes": "1 shapes: TensorShape[]",
    "TensorBoundShape": """1 shape: TensorShape, 2 dim_type: TensorBoundShape.DimType[], 3 name: string,
        4 shape_is_final: bool""",
    "TensorBoundShapes": "1 shapes: TensorBoundShape[], 2 max_batch_size: int64, 3 max_feature_len: int64",
    "AOTConfig": "1 max_batch_size: int64!, 2 max_seq_size: int64!, 3 in_batch_broadcast: bool!",
    "Argument": """1 name: string, 2 f: float, 3 i: int64, 4 s: bytes, 5 floats: float[], 6 ints: int64[],
        7 strings: bytes[], 8 n: NetDef, 9 nets: NetDef[], 10 t: TensorProto, 11 tensors: TensorProto[],
        12 qtensors: QTensorProto[]""",
    "DeviceOption": """1 device_type: int32 = 0, 2 device_id: int32, 3 random_seed: uint32, 4 node_name: string,
        5 numa_node_id: int32, 6 extra_info: string[]""",
    "OperatorDef": """1 input: string[], 2 output: string[], 3 name: string, 4 type: string, 5 arg: Argument[],
        6 device_option: DeviceOption, 7 engine: string, 8 control_input: string[], 9 is_gradient_op: bool = false,
        10 debug_info: string, 11 domain: string, 12 op_version: int64""",
    "MapFieldEntry": "1 key: string!, 2 val: string!",
    "BackendOptions": "1 backend_name: string!, 2 option: MapFieldEntry[]",
    "PartitionInfo": "1 name: string!, 2 device_id: int32[], 3 extra_info: string, 4 backend_options: BackendOptions[]",
    "NetDef": """1 name: string, 2 op: OperatorDef[], 3 type: string, 4 num_workers: int32,
        5 device_option: DeviceOption, 6 arg: Argument[], 7 external_input: string[], 8 external_output: string[],
        9 partition_info: PartitionInfo[]""",
    "ExecutionStep": """1 name: string, 2 substep: ExecutionStep[], 3 network: string[], 4 num_iter: int64,
        5 criteria_network: string, 6 concurrent_substeps: bool, 7 report_net: string, 8 report_interval: int32,
        9 should_stop_blob: string, 10 only_once: bool, 11 run_every_ms: int64, 12 create_workspace: bool,
        13 num_concurrent_instances: int32""",
    "PlanDef": "1 name: string, 2 network: NetDef[], 3 execution_step: ExecutionStep[]",
    "BlobProto": """1 name: string, 2 type: string, 3 tensor: TensorProto, 4 content: bytes, 5 qtensor: QTensorProto,
        6 content_num_chunks: int32, 7 content_chunk_id: int32""",
    "DBReaderProto": "1 name: string, 2 source: string, 3 db_type: string, 4 key: string",
}
_DEVICES = "CPU CUDA MKLDNN OPENGL OPENCL IDEEP HIP FPGA MSNPU XLA COMPILE_TIME_MAX_DEVICE_TYPES"
_ENUMS = {
    "DeviceTypeProto": " ".join(f"PROTO_{name}" for name in _DEVICES.split()),
    "ExternalDataProto.SourceType": "INLINE_CONTAINER SIMPLE_FILE",
    "TensorProto.DataType": """UNDEFINED FLOAT INT32 BYTE STRING BOOL UINT8 INT8 UINT16 INT16 INT64 - FLOAT16 DOUBLE
        ZERO_COLLISION_HASH""",
    "TensorProto.StorageType": "- TYPED RAW EXTERNAL NO_CONTENT",
    "TensorBoundShape.DimType": """UNKNOWN CONSTANT BATCH BATCH_OF_FEATURE_MAX BATCH_OF_FEATURE_MAX_DEFAULT FEATURE_MAX
        FEATURE_MAX_DEFAULT""",
}

define(globals(), _MESSAGES, _ENUMS)
globals().update({name: number for number, name in enumerate(_DEVICES.split())})
