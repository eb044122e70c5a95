"""Reading a dataset whose columns were saved to a database."""

import os
from collections.abc import Sequence

from caffe2._base import protos
from caffe2._base.databases import format_of
from caffe2.python import core, dataio, schema
from caffe2.python.dataset import Dataset


class DBFileReader(dataio.Reader):
    """Loads the blobs under ``name/``, whose ``field_names`` are by default all that the file has, and reads them.

    With ``loop_over``, it never ends.
    """

    default_name_suffix = "db_file_reader"

    def __init__(
        self,
        db_path: str,
        db_type: str,
        name: str | None = None,
        batch_size: int = 100,
        loop_over: bool = False,
        field_names: Sequence[str] | None = None,
    ) -> None:
        self.db_path, self.db_type, self._format = os.path.expanduser(db_path), db_type, format_of(db_type)
        self.name, self.batch_size, self.loop_over = name or self.default_name_suffix, batch_size, loop_over
        super().__init__(self._init_reader_schema(field_names))
        self.ds = Dataset(self.schema(), f"{self.name}_dataset")

    def _init_reader_schema(self, field_names: Sequence[str] | None) -> schema.Field:
        if not field_names:
            keys = [protos.text(key).partition("#%")[0] for key, _ in self._format.read(self.db_path)]
            field_names = [key.partition(f"{self.name}/")[2] for key in dict.fromkeys(keys) if f"{self.name}/" in key]
            field_names.sort(
                key=lambda name: (not name.endswith("lengths"), name.count(":") * name.endswith("lengths"))
            )
        return schema.from_column_list(field_names)

    def _stored_names(self) -> list[str]:
        return [f"{self.name}/{name}" for name in self.ds.fields]

    def setup_ex(self, init_net: core.Net, finish_net: core.Net) -> None:
        with core.NameScope(init_net.NextName(self.name)):
            self.ds.init_empty(init_net)
        place = {"db": self.db_path, "db_type": self.db_type, "absolute_path": True}
        init_net.Load([], self.ds.get_blobs(), source_blob_names=self._stored_names(), **place)
        self.ds_reader = self.ds.random_reader(init_net, batch_size=self.batch_size, loop_over=self.loop_over)
        self.ds_reader.computeoffset(init_net)
        starts = init_net.Slice(self.ds_reader.offsets, starts=[0, 0], ends=[-2, 1])
        self.ds_reader.indices = init_net.FlattenToVec(starts)

    def read(self, read_net: core.Net) -> tuple[core.BlobReference, dataio.Columns]:
        return self.ds_reader.read(read_net)
