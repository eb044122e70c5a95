"""Saving blobs to databases, and loading them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch

from caffe2._base import protos, tensors
from caffe2._base.blob import Blob, value_from
from caffe2._base.databases import format_of
from caffe2._ops.registry import MANY, Given, Run, Site, define
from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError, MXValueError

_CHUNK_MARK = "#%"


def _path(site: Site, db: str, absolute_path: bool) -> str:
    return db if absolute_path else f"{site.workspace.root_folder}/{db}"


def _stripped(name: str, prefix: str) -> str:
    return name.partition(prefix)[2] if prefix and prefix in name else name


def _records(blobs: Sequence[Blob], names: Sequence[str], chunk_size: int) -> Iterator[tuple[bytes, bytes]]:
    for blob, name in zip(blobs, names):
        for index, chunk in enumerate(blob.to_protos(name, tensors.CHUNK_SIZE if chunk_size < 0 else chunk_size)):
            yield protos.raw(f"{name}{_CHUNK_MARK}{index}" if blob.is_tensor() else name), chunk.SerializeToString()


@dataclass(kw_only=True)
class _Saving:
    """The kind of file, and the names and chunks in which it holds the blobs."""

    db_type: str
    absolute_path: bool = False
    strip_prefix: str = ""
    blob_name_overrides: tuple[str, ...] = ()
    chunk_size: int = -1

    def writer(self, site: Site) -> Callable[[str], None]:
        """Return what saves an operator's inputs in the file of a name."""
        names = self.blob_name_overrides or [_stripped(blob.name, self.strip_prefix) for blob in site.inputs]
        if not len(site.inputs) == len(names) == len(set(names)):
            raise MXValueError(f"{site.label}: each input must be saved under a name of its own")
        return lambda db: format_of(self.db_type).write(
            _path(site, db, self.absolute_path), _records(site.inputs, names, self.chunk_size)
        )


@define("Save", binds=True, inputs=(1, MANY), outputs=(0, 0), shared=_Saving)
def _save(site: Site, *, db: str, saving: Given[_Saving]) -> Run:
    write = saving.writer(site)
    return lambda: write(db)


@define("Checkpoint", "Snapshot", binds=True, inputs=(1, MANY), outputs=(0, 0), shared=_Saving)
def _checkpoint(site: Site, *, db: str, every: int = 1, saving: Given[_Saving]) -> Run:
    if every < 1:
        raise MXValueError(f"{site.label}: every must be positive")
    write, pattern = saving.writer(site), re.sub(r"(%\d*)ll", r"\1", db)  # Python lacks C's %lld

    def run() -> None:
        iteration = int(site.inputs[0].numbers())
        if iteration % every == 0:
            write(pattern % iteration if "%" in db else db)

    return run


@define("Load", binds=True, inputs=(0, MANY), outputs=(0, MANY))
def _load(
    site: Site,
    *,
    db: str = "",
    dbs: tuple[str, ...] = (),
    db_type: str = "minidb",
    absolute_path: bool = False,
    add_prefix: str = "",
    strip_prefix: str = "",
    source_blob_names: tuple[str, ...] = (),
    load_all: bool = False,
    allow_incomplete: bool = False,
    keep_device: bool = False,
) -> Run:
    """The inputs, if any, are readers of the files. No blob changes unless all of them can be read."""
    if source_blob_names and not len(source_blob_names) == len(set(source_blob_names)) == len(site.outputs):
        raise MXValueError(f"{site.label}: source_blob_names must have a name of its own for each output")
    targets = dict(zip(source_blob_names or [blob.name for blob in site.outputs], site.outputs))
    if not (site.inputs or db or dbs):
        raise MXValueError(f"{site.label}: it needs db, dbs, or a reader as its input")

    def run() -> None:
        paths = [blob.value.path for blob in site.inputs] or [_path(site, name, absolute_path) for name in dbs or [db]]
        values: dict[str, object] = {}
        sources = [blob.value.records() for blob in site.inputs] or map(format_of(db_type).read, paths)
        for path, records in zip(paths, sources):
            chunks = defaultdict(list)
            for key, content in records:
                name = add_prefix + _stripped(protos.text(key).partition(_CHUNK_MARK)[0], strip_prefix)
                if load_all or name in targets:
                    chunks[name].append(protos.parse(caffe2_pb2.BlobProto, content, f"{name!r} in {path}"))
            for name, parts in chunks.items():
                try:
                    if name in values:
                        raise ValueError("an earlier file has it too")
                    values[name] = value_from(parts, None if keep_device else site.device)
                except (ValueError, TypeError) as error:
                    raise MXNetError(f"cannot read {name!r} in {path}: {error}") from error
        if (missing := [name for name in targets if name not in values]) and not allow_incomplete:
            cause = f"missing from {', '.join(paths)}, which may be incomplete"
            raise MXNetError(f"cannot load {', '.join(missing)}: {cause}")
        for name, value in values.items():
            (targets.get(name) or site.workspace.create_blob(name)).value = value

    return run


@define("DBExists", binds=True, inputs=(0, 0))
def _db_exists(site: Site, *, db_name: str, db_type: str, absolute_path: bool = False) -> Run:
    return lambda: setattr(
        site.outputs[0], "value", torch.tensor(format_of(db_type).exists(_path(site, db_name, absolute_path)))
    )
