"""A dataset in the workspace: a blob for each column of a schema, with readers and a writer."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe2._compose.steps import StepLike
from caffe2.python import core, dataio, schema, workspace
from caffe2.python.core import BlobReference, Net


class _DatasetReader(dataio.Reader):
    def __init__(self, dataset: "Dataset", name: str | None, **settings: object) -> None:
        super().__init__(dataset.content())
        self.dataset, self.name, self._settings = dataset, name or f"{dataset.name}_cursor", settings
        self.cursor: BlobReference | None = None

    def setup_ex(self, init_net: Net, exit_net: Net | None) -> None:
        if self.cursor is None:
            self.cursor = init_net.CreateTreeCursor([], init_net.NextScopedBlob(self.name), fields=self.dataset.fields)

    def _inputs(self, *order: BlobReference) -> list[BlobReference]:
        if self.cursor is None:
            raise AssertionError("the reader needs an init_net, or else a call of setup_ex")
        return [self.cursor, *order, *self.dataset.get_blobs()]

    def _read(self, net: Net, kind: str, *order: BlobReference) -> tuple[BlobReference, dataio.Columns]:
        with core.NameScope(net.NextName(self.name)):
            names = [name or "scalar" for name in self.dataset.fields]
            fields = core.output_to_list(getattr(net, kind)(self._inputs(*order), names, **self._settings))
            return net.IsEmpty([fields[0]]), fields

    def read(self, read_net: Net) -> tuple[BlobReference, dataio.Columns]:
        return self._read(read_net, "ReadNextBatch")

    def reset(self, net: Net) -> None:
        net.ResetCursor([self.cursor], [])


class _DatasetRandomReader(_DatasetReader):
    """Reads a dataset's rows in a given or drawn order."""

    indices: BlobReference | None = None
    offsets: BlobReference | None = None

    def computeoffset(self, net: Net) -> None:
        """Add what finds where each row starts, which must run before any read."""
        self.reset(net)
        self.offsets = net.ComputeOffset(self._inputs(), net.NextScopedBlob(f"{self.name}_offsets"))

    def sort_and_shuffle(
        self, net: Net, sort_by_field: str | None = None, shuffle_size: int = 1, batch_size: int = 1
    ) -> None:
        """Add what draws the order of reading, as the operator SortAndShuffle does."""
        if sort_by_field and sort_by_field not in self.dataset.fields:
            raise AssertionError(f"the dataset has no field {sort_by_field!r}")
        self.reset(net)
        sizes = {"shuffle_size": shuffle_size, "batch_size": batch_size}
        at = self.dataset.fields.index(sort_by_field) if sort_by_field else -1
        self.indices = net.SortAndShuffle(
            self._inputs(), net.NextScopedBlob(f"{self.name}_indices"), sort_by_field_idx=at, **sizes
        )

    def read(self, read_net: Net) -> tuple[BlobReference, dataio.Columns]:
        if self.indices is None or self.offsets is None:
            raise AssertionError("a random reader needs computeoffset, and indices or sort_and_shuffle")
        return self._read(read_net, "ReadRandomBatch", self.indices, self.offsets)


class _DatasetWriter(dataio.Writer):
    def __init__(self, content: schema.Field) -> None:
        self._content, self.mutex = content, None

    def setup_ex(self, init_net: Net, exit_net: Net | None) -> None:
        self.mutex = self.mutex or init_net.CreateMutex([])

    def write(self, writer_net: Net, fields: Sequence[BlobReference]) -> None:
        if self.mutex is None or len(fields) != len(columns := self._content.field_blobs()):
            raise AssertionError("the writer must be set up, and needs a blob for each of the dataset's columns")
        writer_net.CheckDatasetConsistency(fields, [], fields=self._content.field_names())
        writer_net.AtomicAppend([self.mutex, *columns, *fields], columns)


End = TypeVar("End", bound=_DatasetReader | _DatasetWriter)


def Const(net: Net, value: ArrayLike, dtype: DTypeLike | None = None, name: str | None = None) -> BlobReference:
    """Feed a value at once, as an input of a net."""
    workspace.FeedBlob(blob := net.AddExternalInput(net.NextName(name)), np.array(value, dtype))
    return blob


def execution_step_with_progress(
    name: str, init_net: Net, substeps: StepLike, rows_read: BlobReference
) -> core.ExecutionStep:
    """Make a step that runs ``substeps`` at once, and prints the blob ``rows_read`` every five seconds."""
    (report := Net("report_net")).Print([rows_read], [])
    return core.execution_step(name, substeps, report_net=report, concurrent_substeps=True, report_interval=5)


class Dataset:
    """``fields`` is a record of blobs, or a schema or the columns' names, whose blobs an ``init_`` method makes."""

    def __init__(self, fields: schema.Field | Sequence[str], name: str | None = None) -> None:
        self.schema = fields if isinstance(fields, schema.Field) else schema.from_column_list(fields)
        self.fields = self.schema.field_names()
        self.field_types = self.schema.field_types()
        self.name = name or "dataset"
        self.field_blobs = self.schema.field_blobs() if self.schema.has_blobs() else None

    def init_empty(self, init_net: Net) -> None:
        """Add operators that make empty columns."""
        self.field_blobs = schema.InitEmptyRecord(init_net, self.schema.clone_schema()).field_blobs()

    def init_from_dataframe(self, net: Net, dataframe: Mapping[str, ArrayLike]) -> None:
        """Feed the columns from those of a data frame, in their order."""
        self.field_blobs = [Const(net, dataframe[x], name=name) for x, name in zip(dataframe, self.fields, strict=True)]

    def get_blobs(self) -> list[BlobReference]:
        """List the columns' blobs."""
        if self.field_blobs is None:
            raise AssertionError("the dataset has no blobs yet; call init_empty")
        return self.field_blobs

    def content(self) -> schema.Field:
        """Give the record of the columns' blobs."""
        return schema.from_blob_list(self.schema, self.get_blobs())

    def field_names(self) -> list[str]:
        """Name the columns."""
        return self.fields

    def trim(self, net: Net, multiple_of: int) -> None:
        """Add what drops the last rows, so that their number is a multiple of this."""
        net.TrimDataset(self.get_blobs(), self.get_blobs(), fields=self.fields, multiple_of=multiple_of)

    def reader(
        self,
        init_net: Net | None = None,
        cursor_name: str | None = None,
        batch_size: int = 1,
        enforce_batch_size: bool = False,
    ) -> dataio.Reader:
        """Make a reader in order, whose cursor ``init_net`` makes.

        With ``enforce_batch_size``, it skips a short batch.
        """
        return _set_up(
            _DatasetReader(self, cursor_name, batch_size=batch_size, enforce_batch_size=enforce_batch_size), init_net
        )

    def random_reader(
        self,
        init_net: Net | None = None,
        indices: BlobReference | None = None,
        cursor_name: str | None = None,
        batch_size: int = 1,
        loop_over: bool = False,
        enforce_batch_size: bool = False,
    ) -> _DatasetRandomReader:
        """Make a reader in the order of ``indices``, which with ``loop_over`` never ends."""
        settings = {"batch_size": batch_size, "loop_over": loop_over, "enforce_batch_size": enforce_batch_size}
        reader = _DatasetRandomReader(self, cursor_name, **settings)
        reader.indices = indices
        return _set_up(reader, init_net)

    def writer(self, init_net: Net | None = None) -> dataio.Writer:
        """Make a writer that appends, from any thread."""
        return _set_up(_DatasetWriter(self.content()), init_net)


def _set_up(end: End, init_net: Net | None) -> End:
    if init_net is not None:
        end.setup_ex(init_net, None)
    return end
