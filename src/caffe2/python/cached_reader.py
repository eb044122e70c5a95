"""Reading from a file that another reader fills once."""

from collections.abc import Sequence

from caffe2.python import core, dataio, pipeline
from caffe2.python.dataset import Dataset
from caffe2.python.db_file_reader import DBFileReader
from caffe2.python.schema import Field
from caffe2.python.task import TaskGroup, WorkspaceType


class CachedReader(DBFileReader):
    """A DBFileReader of what ``original_reader`` gives. Run ``build_cache_step()`` first."""

    default_name_suffix = "cached_reader"

    def __init__(
        self,
        original_reader: dataio.Reader,
        db_path: str,
        db_type: str = "minidb",
        name: str | None = None,
        batch_size: int = 100,
        loop_over: bool = False,
    ) -> None:
        self.original_reader = original_reader
        super().__init__(db_path, db_type, name, batch_size, loop_over)

    def _init_reader_schema(self, field_names: Sequence[str] | None) -> Field:
        return self.original_reader.schema().clone_schema()

    def build_cache_step(self, overwrite: bool = False) -> core.ExecutionStep:
        """Make the step that writes the file. It does nothing if the file exists, unless asked to ``overwrite``."""
        if self._format.exists(self.db_path) and not overwrite:
            return core.execution_step("build_cache", [])
        dataset, init, save = Dataset(self.schema()), core.Net("init"), core.Net("save")
        with core.NameScope(init.NextName(self.name)):
            dataset.init_empty(init)
        with TaskGroup(WorkspaceType.GLOBAL) as copying:
            pipeline.pipe(self.original_reader, dataset.writer())
        place = {"db": self.db_path, "db_type": self.db_type, "absolute_path": True}
        save.Save(dataset.get_blobs(), [], blob_name_overrides=self._stored_names(), **place)
        return core.execution_step("build_cache", [init, copying, save])
