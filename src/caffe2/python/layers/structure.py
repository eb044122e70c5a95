"""Layers that join, cut and choose records, and the one that wraps any operators."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import DTypeLike

from caffe2.python import core, schema, workspace
from caffe2.python.core import BlobReference, Net
from caffe2.python.layers.layers import (
    LayerOptions,
    ModelLayer,
    registered,
    require,
    shape_of,
)

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper

_ROWS = 7919  # a batch size that no other axis is likely to have


@registered
class Functional(ModelLayer[schema.Field]):
    """Calls ``function(net, input, output, **kwargs)``, with so many outputs or with those of these names.

    Their types are ``output_dtypes``, or else inferred where that is possible.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Field,
        output_names_or_num: int | str | Sequence[str],
        function: Callable[..., object],
        name: str = "functional",
        output_dtypes: DTypeLike | list[DTypeLike] | None = None,
        tags: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(model, name, schema.as_record(input_record), tags=tags, **kwargs)
        names = [output_names_or_num] if isinstance(output_names_or_num, str) else output_names_or_num
        self._function = function
        fields = schema.RawTuple(names) if isinstance(names, int) else schema.Struct(*[(x, np.void) for x in names])
        with core.NameScope(self.name, reset=True):
            record = schema.NewRecord(model.net, fields)
        self.output_schema = record[0] if names == 1 else record
        scalars = self.output_schema.all_scalars()
        types = output_dtypes if isinstance(output_dtypes, list) else [output_dtypes] * len(scalars)
        for scalar, dtype in zip(scalars, self._inferred() if output_dtypes is None else types, strict=True):
            scalar.set_type(dtype)

    def _inferred(self) -> list[DTypeLike | None]:
        self.add_ops(net := Net("inference"))
        given = [x for x in self.input_record.all_scalars() if x.dtype.base.kind in "fiub"]
        with warnings.catch_warnings(action="ignore"):  # what cannot be inferred is left without a type
            sizes = {str(x()): [_ROWS, *x.dtype.shape] for x in given}
            shapes, types = workspace.InferShapesAndTypes(
                [net], sizes, blob_types={str(x()): schema.data_type_for_dtype(x.dtype) for x in given}
            )
        return [
            (schema.dtype_for_core_type(types[x]), tuple(shapes[x][1:]))
            if x in shapes and shapes[x][:1] in ([], [_ROWS])
            else None
            for x in map(str, self.output_schema.field_blobs())
        ]

    def add_ops(self, net: Net) -> None:
        self._function(net, self.input_record, self.output_schema, **self.kwargs)


@registered
class Concat(ModelLayer[schema.Struct]):
    """Joins a struct's scalars along ``axis``, which with ``add_axis`` is a new one."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        axis: int = 1,
        add_axis: int = 0,
        name: str = "concat",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self._settings = {"axis": axis, "add_axis": add_axis}
        shapes = [list(shape_of(x)) for x in input_record.fields.values()]
        for shape in shapes if add_axis else ():
            shape.insert(axis - 1, 1)
        width = sum(shape.pop(axis - 1) for shape in shapes) if axis else None
        require(all(shape == shapes[0] for shape in shapes), f"the inputs differ beside axis {axis}: {shapes}")
        shape = [*shapes[0][: axis - 1], width, *shapes[0][axis - 1 :]] if axis else shapes[0]  # type: ignore[list-item]
        self.output_schema, offset, indices = self._scalar((np.float32, tuple(shape))), 0, dict[str, list[int]]()
        for scalar in input_record.all_scalars():
            known = getattr(getattr(scalar.metadata, "feature_specs", None), "feature_to_index", None) or {}
            for feature, positions in known.items():
                indices.setdefault(feature, []).extend(offset + at for at in positions)
            offset += next(iter(scalar.dtype.shape), 0)
        if indices:
            self.output_schema.set_metadata(schema.Metadata(feature_specs=schema.FeatureSpec(feature_to_index=indices)))

    def add_ops(self, net: Net) -> None:
        net.Concat(
            self.input_record.field_blobs(),
            [self.output_schema(), self.output_schema() + "_concat_dims"],
            **self._settings,
        )


@registered
class Split(ModelLayer[schema.Scalar]):
    """Cuts a scalar along ``axis``, into ``num_splits`` equal parts or into those of the sizes ``split``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        num_splits: int = 1,
        axis: int = 1,
        name: str = "split",
        split: Sequence[int] | None = None,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        shape, self._settings = shape_of(input_record), {"axis": axis, "split": split}
        sizes = split or [shape[axis - 1] // num_splits] * num_splits
        require(
            axis >= 1 and sum(sizes) == shape[axis - 1], f"rows of {shape} cannot be cut into {sizes} along axis {axis}"
        )
        types = [(input_record.dtype.base, (*shape[: axis - 1], size, *shape[axis:])) for size in sizes]
        self.output_schema = schema.Tuple(*[self._scalar(dtype, f"output_{at}") for at, dtype in enumerate(types)])

    def add_ops(self, net: Net) -> None:
        net.Split(self.input_record(), self.output_schema.field_blobs(), **self._settings)


@registered
class GatherRecord(ModelLayer[schema.Struct]):
    """Takes the rows ``indices`` of the field ``record``, with all that belongs to them."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "gather_record",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self.output_schema = schema.NewRecord(model.net, input_record.record.clone_schema())

    def _gather(self, net: Net, field: schema.Field, output: Any, lengths: BlobReference | None) -> None:
        indices = self.input_record.indices()
        if isinstance(field, schema.Struct):
            for name, part in field.get_children():
                self._gather(net, part, output[name], lengths)
        elif isinstance(field, schema.List):
            self._gather(net, field.lengths, output.lengths, lengths)
            sums = lengths and net.Cast(net.LengthsSum([net.Cast(field.lengths(), to="double"), lengths]), to="int32")
            self._gather(net, field._items, output._items, sums or field.lengths())
        elif lengths:
            net.LengthsGather([*field.field_blobs(), lengths, indices], output())
        else:
            net.Gather([*field.field_blobs(), indices], output())

    def add_ops(self, net: Net) -> None:
        self._gather(net, self.input_record.record, self.output_schema, None)


@registered
class SelectRecordByContext(ModelLayer[schema.Struct]):
    """Gives the field named after the kind of net, or else ``default_output_record_field``; ``use_copy`` copies."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "select_record_by_context",
        check_field_metas: bool = True,
        use_copy: bool = False,
        default_output_record_field: str | None = None,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        first, self.use_copy = input_record[0], use_copy
        alike = [
            schema.equal_schemas(x, first, check_field_metas=check_field_metas) for x in input_record.fields.values()
        ]
        require(all(alike), "the fields must all have one schema")
        self._default = None if default_output_record_field is None else input_record[default_output_record_field]
        self.output_schema = schema.NewRecord(model.net, first)

    def _select(self, net: Net, context: str) -> None:
        require((record := self.input_record.get(context, self._default)) is not None, f"there is no field {context!r}")
        for pair in zip(record.field_blobs(), self.output_schema.field_blobs()):
            (net.Copy if self.use_copy else net.Alias)(*pair)

    def add_ops(self, net: Net) -> None:
        self._select(net, "prediction")

    def add_eval_ops(self, net: Net) -> None:
        self._select(net, "eval")

    def add_train_ops(self, net: Net) -> None:
        self._select(net, "training")

    def add_ops_to_accumulate_pred(self, net: Net) -> None:
        self._select(net, "accumulate_pred")
