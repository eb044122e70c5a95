"""Reading records from a text file, a line each, whose fields are separated by tabs."""

from caffe2.python import core, dataio
from caffe2.python.schema import Field, data_type_for_dtype
from mixtape.formats.files import PathLike


class TextFileReader(dataio.Reader):
    """Reads a file ``num_passes`` times. Its ``schema`` is a struct of strings and float32."""

    def __init__(
        self, init_net: core.Net, filename: PathLike, schema: Field, num_passes: int = 1, batch_size: int = 1
    ) -> None:
        super().__init__(schema)
        types, self._batch_size = list(map(data_type_for_dtype, schema.field_types())), batch_size
        self._reader = init_net.CreateTextFileReader([], filename=filename, num_passes=num_passes, field_types=types)

    def read(self, read_net: core.Net) -> tuple[core.BlobReference, dataio.Columns]:
        count = len(self.schema().field_names())
        fields = core.output_to_list(read_net.TextFileReaderRead([self._reader], count, batch_size=self._batch_size))
        return read_net.IsEmpty([fields[0]]), fields
