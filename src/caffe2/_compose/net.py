"""A net under construction."""

from __future__ import annotations

import copy
import itertools
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe2._base.protos import UniqueNames, make_argument, raw, text
from caffe2._compose import cloning, fields
from caffe2._compose.backward import Gradient, GradientRegistry, Heads
from caffe2._compose.cloning import Remaps
from caffe2._compose.references import (
    BlobKey,
    BlobName,
    BlobReference,
    Blobs,
    CreateOperator,
    ScopedBlobReference,
    ScopedName,
    check_operator,
    references,
)
from caffe2._help.operators import ON_NET, OperatorMethod
from caffe2._ops import DEFINITIONS, functions, python
from caffe2._ops.gradients import GradientSlice
from caffe2._runtime.executors import Net as CreatedNet
from caffe2._runtime.observers import Observer
from caffe2._runtime.workspace import Workspace
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import scope


class _Builders(threading.local):
    def __init__(self) -> None:
        self.stack: list = []


# The NetBuilders whose blocks this thread is in. The innermost one's name goes before those of new nets.
builders = _Builders()
_net_names = UniqueNames()
_FILLS = {"int32": "Int", "int64": "Int64", "bool": "Bool"}


class Net(functions.Owner):
    """Builds a NetDef. Every operator is a method: ``net.Relu(inputs, outputs, **arguments)``.

    ``outputs`` may be names, a count or left out. A net whose name is taken gets a number after it.
    """

    # On the class, since version 1's pickles lack them.
    _input_record: fields.Field | None = None
    _output_record: fields.Field | None = None

    def __init__(self, name_or_proto: str | NetDef) -> None:
        self._net = NetDef()
        if isinstance(name_or_proto, NetDef):
            self._net.CopyFrom(name_or_proto)
        name = self._net.name if isinstance(name_or_proto, NetDef) else name_or_proto
        self._net.name = _net_names.claim("/".join(filter(None, (self.current_prefix(), name))))
        self._defined: set[str] | None = None  # forgotten whenever the proto is handed out, as it may be changed
        self._tried: dict[tuple[str, str], int] = {}  # where the search for each made-up name got to
        self._reserved: set[str] = set()
        self._blob_count = 0
        self._attributes: dict[str, list[object]] = defaultdict(list)

    @staticmethod
    def current_prefix() -> str:
        """Return the name of the NetBuilder whose block this is."""
        return builders.stack[-1].name if builders.stack else ""

    def Proto(self) -> NetDef:
        """Return the NetDef itself, which may be changed."""
        self._defined, self._tried = None, {}
        return self._net

    def Name(self) -> str:
        """Return the net's name."""
        return self._net.name

    __str__ = Name

    def add_attribute(self, name: str, obj: object) -> None:
        """Attach a Python object, which is not saved."""
        self._attributes[name].append(obj)

    def get_attributes(self, name: str) -> list[Any]:
        """Return the objects attached under a name."""
        return self._attributes.get(name, [])

    def AddArgument(self, arg_name: str, arg_value: object) -> None:
        """Give the net itself an argument."""
        self._net.arg.append(make_argument(arg_name, arg_value))

    # Observers, which watch the net of this name in the current workspace.

    def _created(self) -> CreatedNet:
        return Workspace.current.created_net(self.Name())

    def AddObserver(self, observer_type: str) -> Observer:
        """Start to watch the created net's runs. ``observer_type`` is ``TimeObserver`` or ``RunCountObserver``."""
        net = self._created()
        net.observers.append(observer := Observer(observer_type, len(net.operators)))
        return observer

    def RemoveObserver(self, observer: Observer) -> None:
        """Stop an ``observer``."""
        self._created().observers.remove(observer)

    def NumObservers(self) -> int:
        """Count the observers."""
        return len(self._created().observers)

    # Blobs.

    def _known(self) -> set[str]:
        if self._defined is None:
            self._defined = {*self._net.external_input, *(name for op in self._net.op for name in op.output)}
        return self._defined

    def BlobIsDefined(self, blob: BlobName) -> bool:
        """Tell whether a blob is an external input or some operator's output."""
        return text(blob) in self._known()

    def UsedBlobNames(self) -> set[str]:
        """Collect every name in the net."""
        return {*self._known(), *self._net.external_output, *(name for op in self._net.op for name in op.input)}

    def UsesBlob(self, blob: BlobName) -> bool:
        """Tell whether a blob is an external input or some operator's input."""
        return self.is_external_input(blob) or any(text(blob) in op.input for op in self._net.op)

    def is_external_input(self, blob: BlobName) -> bool:
        """Tell whether a blob is an external input."""
        return text(blob) in self._net.external_input

    def GetBlobRef(self, blob_name: BlobName) -> BlobReference:
        """Refer to a blob that the net defines."""
        if not self.BlobIsDefined(blob_name):
            raise KeyError(f"net {self.Name()!r} does not define the blob {text(blob_name)!r}")
        return BlobReference(blob_name, self)

    def NextName(self, prefix: str | None = None, output_id: int | None = None) -> str:
        """Make up a name, without the name scope, that no blob of the net has."""
        if not prefix:
            names = (f"{self.Name()}_blob_{count}" for count in itertools.count(self._blob_count))
            self._blob_count += 1
            return next(name for name in names if not self.BlobIsDefined(ScopedName(name)))
        end = "" if output_id is None else f":{output_id}"
        series = (ScopedName(prefix), end)
        count = self._tried.get(series, 1)
        while self.BlobIsDefined(ScopedName(name := f"{self.Name()}/{prefix}{f'_{count}' if count > 1 else ''}{end}")):
            count += 1
        self._tried[series] = count
        return name

    def NextBlob(self, prefix: BlobName = "unnamed") -> BlobReference:
        """Reserve ``prefix`` as a name, with a number if it is taken."""
        names = itertools.chain([text(prefix)], (f"{text(prefix)}_auto_{count}" for count in itertools.count()))
        name = next(name for name in names if name not in self._reserved and not self.BlobIsDefined(name))
        self._reserved.add(name)
        return BlobReference(name)

    def NextScopedBlob(self, prefix: str = "unnamed") -> BlobReference:
        """Reserve a name in the current name scope."""
        return self.NextBlob(ScopedName(prefix))

    def AddExternalInput(self, *inputs: BlobName) -> Any:
        """Declare blobs that come from outside, and return their references."""
        names = [text(blob) for blob in inputs]
        for name in names:
            if self.BlobIsDefined(name) and self.is_external_input(name):
                raise AssertionError(f"net {self.Name()!r} already has the input {name!r}")
            self._net.external_input.append(name)
            self._known().add(name)
        found = [BlobReference(name, self) for name in names]
        return found[0] if len(found) == 1 else found

    def AddExternalOutput(self, *outputs: BlobName) -> None:
        """Declare blobs as the net's results."""
        self._net.external_output.extend(self._output_names(outputs))

    def _output_names(self, outputs: Sequence[BlobName]) -> list[str]:
        for blob in itertools.filterfalse(self.BlobIsDefined, outputs):
            raise AssertionError(f"net {self.Name()!r} does not define the output {text(blob)!r}")
        return list(map(text, outputs))

    AddExternalInputs, AddExternalOutputs = AddExternalInput, AddExternalOutput

    def AddScopedExternalInputs(self, *inputs: BlobName) -> list[BlobReference]:
        """Declare inputs in the current name scope."""
        found = self.AddExternalInput(*map(ScopedBlobReference, inputs))
        return found if isinstance(found, list) else [found]

    def AddScopedExternalOutputs(self, *outputs: BlobName) -> None:
        """Declare outputs in the current name scope."""
        self.AddExternalOutput(*map(ScopedBlobReference, outputs))

    @property
    def external_inputs(self) -> list[BlobReference]:
        """The blobs that come from outside."""
        return [BlobReference(name, self) for name in self._net.external_input]

    @property
    def external_outputs(self) -> list[BlobReference]:
        """The net's results."""
        return [BlobReference(name, self) for name in self._net.external_output]

    # Records, which say what the external inputs and outputs mean.

    def set_input_record(self, input_record: fields.Field) -> fields.Field:
        """Declare a record's blobs as inputs, making up any that it lacks, and return it."""
        if self._input_record is not None and set(input_record.field_blobs()) != set(self._input_record.field_blobs()):
            raise AssertionError(f"net {self.Name()!r} already has an input record")
        with scope.NameScope(self.Name()):
            self._input_record = input_record if input_record.has_blobs() else fields.NewRecord(self, input_record)
        self.AddExternalInput(
            *dict.fromkeys(x for x in self._input_record.field_blobs() if not self.is_external_input(x))
        )
        return self._input_record

    def set_output_record(self, record: fields.Field) -> None:
        """Declare a record's blobs as the outputs."""
        if self._output_record is not None and set(record.field_blobs()) != set(self._output_record.field_blobs()):
            raise AssertionError(f"net {self.Name()!r} already has an output record")
        self._declare_outputs(record)
        self._output_record = record

    def _declare_outputs(self, record: fields.Field) -> None:
        self.AddExternalOutput(*dict.fromkeys(x for x in record.field_blobs() if x not in self.external_outputs))

    def AppendOutputRecordField(self, field_name: str, record: fields.Field) -> None:
        """Add a field to the output record."""
        if not isinstance(self._output_record, fields.Struct):
            raise AssertionError(f"net {self.Name()!r} has no struct as its output record, to add to")
        self._declare_outputs(record)
        self._output_record += fields.Struct((field_name, record))

    def input_record(self) -> fields.Field | None:
        """Return the input record, or None."""
        return self._input_record

    def output_record(self) -> fields.Field | None:
        """Return the output record, or None."""
        return self._output_record

    def _recovered(self, names: Sequence[str], prefix: str) -> fields.Field | None:
        names = [name for name in names if name.startswith(prefix)]
        blobs = [BlobReference(name, self) for name in names]
        return (
            fields.from_column_list([name.removeprefix(prefix) for name in names], col_blobs=blobs) if names else None
        )

    def recover_input_record_by_prefix(self, prefix: str) -> None:
        """Make the input record of the external inputs whose names start so."""
        if (record := self._recovered(self._net.external_input, prefix)) is not None:
            self.set_input_record(record)

    def recover_output_record_by_prefix(self, prefix: str) -> None:
        """Make the output record of the external outputs whose names start so."""
        if (record := self._recovered(self._net.external_output, prefix)) is not None:
            self.set_output_record(record)

    # Operators.

    def __getattr__(self, op_type: str) -> OperatorMethod:
        check_operator(op_type)
        return OperatorMethod(op_type, ON_NET, partial(self._CreateAndAddToSelf, op_type))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *DEFINITIONS})

    def _CreateAndAddToSelf(self, op_type: str, inputs: Blobs, outputs: Blobs | int = None, **kwargs: Any) -> Any:
        inputs = references(inputs)
        if outputs is None:
            outputs = self.NextName(op_type)
        elif isinstance(outputs, int):
            outputs = [self.NextName(op_type, index) for index in range(outputs)]
        op = CreateOperator(op_type, inputs, outputs, **kwargs)
        for blob in inputs:
            if not self.BlobIsDefined(blob):
                self.AddExternalInput(blob)
        self.extend_ops([op])
        results = tuple(BlobReference(name, self) for name in op.output)
        return results[0] if len(results) == 1 else results or None

    def extend_ops(self, new_ops: Iterable[OperatorDef]) -> None:
        """Append finished operators."""
        for op in new_ops:
            self._net.op.append(op)
            self._known().update(op.output)

    _ExtendOps = extend_ops

    def insert_op_at_idx(self, op: OperatorDef, op_idx: int) -> None:
        """Insert a finished operator."""
        self.Proto().op.insert(op_idx, op)

    def reroute_tensor(
        self, tensor: BlobName, new_producer: OperatorDef, can_modify: Sequence[OperatorDef] | None = None
    ) -> None:
        """Insert an operator as soon as its inputs exist, and let those in ``can_modify`` read it instead of a blob."""
        ops, old = self.Proto().op, text(tensor)
        for op in (op for op in ops if op in (can_modify or ())):
            op.input[:] = [new_producer.output[0] if name == old else name for name in op.input]
        ops.insert(
            max((at + 1 for at, op in enumerate(ops) if set(op.output) & set(new_producer.input)), default=0),
            new_producer,
        )
        self._net.external_output[:] = [new_producer.output[0] if x == old else x for x in self._net.external_output]

    def Python(
        self,
        f: python.Function,
        grad_f: python.Function | None = None,
        python_func_type: Callable[..., object] | None = None,
        pass_workspace: bool = False,
        grad_output_indices: Sequence[int] | None = None,
        grad_input_indices: Sequence[int] | None = None,
    ) -> Callable[..., Any]:
        """Return a method that adds ``f(inputs, outputs)`` as an operator.

        ``grad_f`` gets the inputs, the outputs and the gradients of the outputs at ``grad_output_indices``, and
        writes those of the inputs at ``grad_input_indices``; by default, all. With ``pass_workspace``, both get the
        workspace too. Either may be ``(builder, args, kwargs)``, which makes the function when the net is created
        and, unlike a plain function, is saved with the net.

        Args:
            f: A function of two lists of tensors. It reads an input's NumPy ``data``, and gives an output its values by
                ``feed``, or by ``reshape`` and a write to ``data``.
            grad_f: A function of the same form, for the gradient; without one the operator has none.
            python_func_type: A class that is made from ``f``, and whose ``forward`` and ``backward`` take the place of
                the two.
            pass_workspace: Whether the workspace is a third argument.
            grad_output_indices, grad_input_indices: The outputs whose gradients ``grad_f`` reads, and the inputs whose
                it writes.

        Example:
            >>> import numpy
            >>> from caffe2.python import core, workspace
            >>> def double(inputs, outputs):
            ...     outputs[0].feed(2 * inputs[0].data)
            >>> net = core.Net("doubling")
            >>> y = net.Python(double)(["x"], ["y"])
            >>> _ = workspace.FeedBlob("x", numpy.float32([1, 2]))
            >>> _ = workspace.RunNetOnce(net)
            >>> workspace.FetchBlob(y).tolist()
            [2.0, 4.0]
        """
        indices = {"grad_output_indices": grad_output_indices or [], "grad_input_indices": grad_input_indices or []}
        args: dict[str, Any] = indices | python.arguments_for(f, grad_f, python_func_type, pass_workspace, self._net.op)
        return lambda *blobs, **kwargs: self._CreateAndAddToSelf("Python", *blobs, **(args | kwargs))

    def Const(
        self, array: ArrayLike, blob_out: BlobName | None = None, dtype: DTypeLike | None = None
    ) -> BlobReference:
        """Add an operator that gives these values. Floats become float32."""
        if isinstance(array, bool):
            return self.ConstantFill([], blob_out or 1, dtype=caffe2_pb2.TensorProto.BOOL, value=array)
        values = np.array(array, dtype)
        if values.dtype.kind in "OSU":
            strings = [raw(item) for item in values.ravel().tolist()]
            return self.GivenTensorStringFill([], blob_out or 1, shape=values.shape, values=strings)
        fill = getattr(self, f"GivenTensor{_FILLS.get(values.dtype.name, '')}Fill")
        return fill([], blob_out or 1, shape=values.shape, values=values)

    def LogInfo(self, *msg_or_blobs: object) -> None:
        """Add operators that print messages and blobs."""
        for item in msg_or_blobs:
            self.Print(item if isinstance(item, BlobReference) else self.Const(str(item), self.NextName("log")), [])

    def AddGradientOperators(self, ys: Heads, skip: int = 0) -> dict[BlobName, Gradient]:
        """Append the backward pass of the operators from ``skip`` on, and map each blob to its gradient."""
        ops, gradients = GradientRegistry.GetBackwardPass(self._net.op[skip:], ys)
        self.extend_ops(ops)
        return gradients

    def DeduplicateGradientSlices(
        self, g: GradientSlice[BlobName], aggregator: str = "sum"
    ) -> GradientSlice[BlobReference]:
        """Join a sparse gradient's repeated rows, by their ``sum`` or their ``mean``."""
        if aggregator.lower() not in ("sum", "mean"):
            raise ValueError(f"aggregator must be 'sum' or 'mean', not {aggregator!r}")
        indices, segments = self.Unique([g.indices], 2)
        return GradientSlice(indices, getattr(self, f"UnsortedSegment{aggregator.title()}")([g.values, segments], 1))

    # Whole nets.

    def set_rand_seed(self, seed: int = 100, sequence_seed: bool = True, seed_on_op_def: bool = False) -> None:
        """Seed the operators that are there: by their positions, by their definitions, or else all alike."""
        for position, op in enumerate(self._net.op):
            own = seed + position * sequence_seed
            if seed_on_op_def:
                own = zlib.crc32(repr((op.type, op.input, op.output, op.arg)).encode(), seed)
            op.device_option.random_seed = own % 2**32

    def RunAllOnGPU(self, gpu_id: int = 0, use_cudnn: bool = False) -> None:
        """Make a GPU the net's default device."""
        self._net.device_option.CopyFrom(DeviceOption(device_type=caffe2_pb2.CUDA, device_id=gpu_id))
        for op in self._net.op if use_cudnn else ():
            op.engine = "CUDNN"

    def RunAllOnMKL(self) -> None:
        """Make MKLDNN, which is the CPU here, the net's default device."""
        self._net.device_option.CopyFrom(DeviceOption(device_type=caffe2_pb2.MKLDNN))

    def RunAllOnIDEEP(self) -> None:
        """Make IDEEP, which is the CPU here, the net's default device."""
        self._net.device_option.CopyFrom(DeviceOption(device_type=caffe2_pb2.IDEEP))

    def AppendNet(self, net: Net, device_option: DeviceOption | None = None) -> Net:
        """Append another net's operators, external inputs and external outputs."""
        other = copy.deepcopy(net.Proto())
        self.AddExternalInput(*dict.fromkeys(name for name in other.external_input if not self.BlobIsDefined(name)))
        self._net.external_output.extend([x for x in other.external_output if x not in self._net.external_output])
        for op in other.op if device_option is not None else ():
            op.device_option.CopyFrom(device_option)
        self.extend_ops(other.op)
        return self

    def Clone(
        self,
        name: str,
        blob_remap: Mapping[BlobKey, BlobName] | None = None,
        op_id_mask: Iterable[int] | None = None,
        remap_funcs: Remaps | None = None,
        keep_schema: bool = True,
        update_external_list: bool = False,
    ) -> Net:
        """Copy the net, or its operators at ``op_id_mask``, renaming blobs by ``blob_remap``.

        ``remap_funcs[type](op, prefix, blob_remap)`` may adjust each new operator of that type. With
        ``keep_schema``, the copy has the records too.
        """
        renames = {text(old): text(new) for old, new in (blob_remap or {}).items()}
        proto = cloning.renamed(self._net, name, renames, op_id_mask, remap_funcs or {})
        if update_external_list:
            cloning.declare_loose_ends(proto)
        clone = Net(proto)
        clone._attributes.update({key: list(items) for key, items in self._attributes.items()})
        for role in ("_input_record", "_output_record") if keep_schema else ():
            if (record := getattr(self, role)) is not None:
                blobs = [BlobReference(renames.get(text(blob), blob), clone) for blob in record.field_blobs()]
                setattr(clone, role, fields.from_blob_list(record, blobs))
        return clone

    def ClonePartial(
        self,
        name: str,
        inputs: Mapping[BlobKey, BlobName] | Iterable[BlobName | tuple[BlobName, BlobName]],
        outputs: Sequence[BlobName],
        remap_funcs: Remaps | None = None,
    ) -> tuple[Net, list[BlobReference]]:
        """Copy the operators between ``inputs`` and ``outputs``; return the net and its outputs.

        ``inputs`` is a list, or maps blobs to their replacements. Blobs that the copy writes go under ``name/``.
        """
        items = inputs.items() if isinstance(inputs, Mapping) else inputs
        renames = {text(old): text(new) for old, new in (x if isinstance(x, tuple) else (x, x) for x in items)}
        path, renames, external = cloning.part_between(self._net, name, renames, self._output_names(outputs))
        clone = self.Clone(name, renames, path, remap_funcs)
        clone.Proto().external_input[:] = external
        clone.Proto().external_output[:] = [renames[text(blob)] for blob in outputs]
        return clone, clone.external_outputs
