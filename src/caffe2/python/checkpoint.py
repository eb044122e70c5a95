"""Jobs of epochs, whose workspace is saved after each, and from which a job can resume."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Protocol, Self

from caffe2._base.protos import text
from caffe2.python import context, core
from caffe2.python.net_builder import ops
from caffe2.python.session import Session
from caffe2.python.task import Node, Task, TaskGroup, TaskOutput, WorkspaceType, final_output

logger = logging.getLogger(__name__)


class Job(context.Managed):
    """Four groups of tasks: one to start, one for each epoch until a stop condition holds, and two to end.

    Tasks within its block join the epoch's. A checkpoint holds the blobs that the first group leaves, on its nodes or
    on ``nodes_to_checkpoint``.
    """

    def __init__(
        self,
        init_group: TaskGroup | None = None,
        epoch_group: TaskGroup | None = None,
        download_group: TaskGroup | None = None,
        exit_group: TaskGroup | None = None,
        stop_conditions: list[TaskOutput] | None = None,
        nodes_to_checkpoint: Sequence[str] | None = None,
    ) -> None:
        self.init_group, self.epoch_group = init_group or TaskGroup(WorkspaceType.GLOBAL), epoch_group or TaskGroup()
        self.download_group, self.exit_group = download_group or TaskGroup(), exit_group or TaskGroup()
        self.stop_conditions, self._nodes = stop_conditions or [], nodes_to_checkpoint

    def nodes_to_checkpoint(self) -> Sequence[str]:
        """Name the nodes whose blobs are saved."""
        return self._nodes or self.init_group.used_nodes()

    def compile(self, session_class: type[Session]) -> None:
        """Prepare the groups for a class of sessions."""
        self._nodes = self.nodes_to_checkpoint()
        for name in ("init_group", "epoch_group", "download_group", "exit_group"):
            setattr(self, name, session_class.compile(getattr(self, name)))

    def add_stop_condition(self, output: TaskOutput | core.BlobReference) -> None:
        """End the job after the epoch in which this is true."""
        if isinstance(output, core.BlobReference):
            output = Task(outputs=[output], group=self.epoch_group).outputs()[0]
        self.stop_conditions.append(output)

    def __enter__(self) -> Self:
        self.epoch_group.__enter__()
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self.epoch_group.__exit__(*exception)


def get_ckpt_filename(node_name: str, epoch: int) -> str:
    """Name a node's file for an epoch."""
    return f"{node_name}.{epoch}"


def db_name(epoch: int, node_name: str, db_prefix: str, path_prefix: str | None = None) -> str:
    """Give the path of a node's file: after the text ``path_prefix``, or else in the folder ``db_prefix``."""
    name = get_ckpt_filename(node_name, epoch)
    return path_prefix + name if path_prefix else os.path.join(db_prefix, name)


class _Handler(Protocol):
    """Keeps track of checkpoints."""

    def set_params(self, **settings: object) -> object: ...

    def write(self, epoch: int) -> object: ...

    def last_epoch(self, user_epoch: int | None) -> int | None: ...

    def cp_accessible(self, epoch: int | None) -> bool: ...


class _Manager:
    """Where checkpoints go. A ``metadata_handler`` may keep track of them."""

    def __init__(self, db_prefix: str, db_type: str, metadata_handler: _Handler | None) -> None:
        self._db_prefix, self._db_type, self._handler = db_prefix, db_type, metadata_handler
        self._path_prefix: str | None = None
        self._path_type: str | None = None

    def set_params(self, nodes: Sequence[object], path_prefix: str | None = None, path_type: str | None = None) -> None:
        """Choose another start for the files' paths, or another kind of database."""
        self._path_prefix, self._path_type = path_prefix or self._path_prefix, path_type or self._path_type
        if self._handler:
            own = {"db_prefix": self._db_prefix, "db_type": self._db_type, "node_names": list(map(str, nodes))}
            self._handler.set_params(**own, path_prefix=self._path_prefix, path_type=self._path_type)

    def write_checkpoint_metadata(self, epoch: int) -> None:
        """Tell the handler that an epoch is saved."""
        if self._handler:
            self._handler.write(epoch=epoch)

    def get_resume_from_epoch_id(self, user_epoch: int | None = None) -> int | None:
        """Give the epoch to resume from: the handler's choice, or else the user's."""
        return self._handler.last_epoch(user_epoch=user_epoch) if self._handler else user_epoch

    def cp_accessible(self, epoch: int | None = None) -> bool:
        """Ask the handler whether an epoch's files can be reached."""
        return self._handler.cp_accessible(epoch) if self._handler else True


class CheckpointManager(_Manager):
    """Makes the tasks that save and load one node's blobs.

    ``path_prefix`` and ``path_type`` name other files to load.
    """

    BLOB_NAMES = "blob_names"

    def __init__(self, db_prefix: str, node_name: str, db_type: str, metadata_handler: _Handler | None = None) -> None:
        super().__init__(db_prefix, db_type, metadata_handler)
        self._node_name, self._names = node_name, TaskOutput(core.BlobReference(self.BLOB_NAMES))

    def _place(self, epoch: int, path_prefix: str | None = None, path_type: str | None = None) -> dict[str, Any]:
        path = db_name(epoch, self._node_name, self._db_prefix, path_prefix or self._path_prefix)
        return {"db": path, "db_type": path_type or self._path_type or self._db_type, "absolute_path": True}

    def init(
        self,
        nodes: Sequence[object] | None = None,
        retrieve_from_epoch: int | None = None,
        path_prefix: str | None = None,
        path_type: str | None = None,
    ) -> Task:
        """Make the task that finds which blobs to save: all that there are, or those of an epoch's checkpoint."""
        if nodes is not None and len(nodes) != 1:
            raise AssertionError("a CheckpointManager serves one node; use a MultiNodeCheckpointManager")
        with Task(outputs=[self._names]) as task:
            if retrieve_from_epoch is None:
                ops.GetAllBlobNames([], self._names.names, include_shared=False)
            else:
                ops.Load([], self._names.names, **self._place(retrieve_from_epoch, path_prefix, path_type))
        return task

    def blob_list(self) -> list[str]:
        """Name the blobs to save, once the task from ``init`` has run."""
        return list(map(text, self._names.fetch()))

    def save(self, epoch: int) -> Task:
        """Make the task that saves an epoch."""
        with Task() as task:
            ops.Save(list(map(core.BlobReference, self.blob_list())), [], **self._place(epoch))
        return task

    def load(self, epoch: int, path_prefix: str | None = None, path_type: str | None = None) -> Task:
        """Make the task that loads an epoch."""
        with Task() as task:
            ops.Load([], list(map(core.BlobReference, self.blob_list())), **self._place(epoch, path_prefix, path_type))
        return task

    def load_blobs_from_checkpoint(self, blob_names: Sequence[str], epoch: int) -> Task:
        """Make the task that loads those of some blobs that an epoch has."""
        with Task() as task:
            ops.Load([], blob_names, allow_incomplete=True, **self._place(epoch))
        return task

    def check_db_exists(self, epoch: int) -> Task:
        """Make a task whose output tells whether an epoch's file exists."""
        place = self._place(epoch)
        with Task() as task:
            final_output(ops.DBExists([], 1, db_name=place.pop("db"), **place))
        return task


class MultiNodeCheckpointManager(_Manager):
    """Makes the groups of tasks that save and load the blobs of several nodes, with a file each."""

    def __init__(self, db_prefix: str, db_type: str, metadata_handler: _Handler | None = None) -> None:
        super().__init__(db_prefix, db_type, metadata_handler)
        self._node_managers: list[tuple[object, CheckpointManager]] = []

    def _serve(self, nodes: Sequence[object]) -> None:
        if not self._node_managers:
            self._node_managers = [
                (node, CheckpointManager(self._db_prefix, str(node), self._db_type)) for node in nodes
            ]
        if [str(node) for node, _ in self._node_managers] != list(map(str, nodes)):
            raise AssertionError("this manager already serves other nodes")
        for node, manager in self._node_managers:
            manager.set_params([node], self._path_prefix, self._path_type)

    def _on_each(self, make: Callable[[CheckpointManager], Task]) -> TaskGroup:
        with TaskGroup(WorkspaceType.GLOBAL) as group:
            for node, manager in self._node_managers:
                with Node(node):
                    make(manager)
        return group

    def init(
        self,
        nodes: Sequence[object],
        retrieve_from_epoch: int | None = None,
        path_prefix: str | None = None,
        path_type: str | None = None,
    ) -> TaskGroup:
        """Find each node's blobs."""
        self._serve(nodes)
        return self._on_each(lambda manager: manager.init(None, retrieve_from_epoch, path_prefix, path_type))

    def save(self, epoch: int) -> TaskGroup:
        """Save an epoch."""
        return self._on_each(lambda manager: manager.save(epoch))

    def load(self, epoch: int, path_prefix: str | None = None, path_type: str | None = None) -> TaskGroup:
        """Load an epoch."""
        return self._on_each(lambda manager: manager.load(epoch, path_prefix, path_type))

    def load_blobs_locally(
        self, nodes: Sequence[object], blob_names: Sequence[str], epoch: int, session: Session
    ) -> bool:
        """Load some blobs from all nodes' files into one session, and tell whether all files exist."""
        self._serve(nodes)
        for _, manager in self._node_managers:
            session.run(check := manager.check_db_exists(epoch))
            if not check.outputs()[0].fetch():
                return False
            session.run(manager.load_blobs_from_checkpoint(blob_names, epoch))
        return True

    def get_ckpt_db_name(self, node_name: str, epoch: int) -> str | None:
        """Give the path of a node's file."""
        return next(
            (manager._place(epoch)["db"] for node, manager in self._node_managers if str(node) == node_name), None
        )


Manager = CheckpointManager | MultiNodeCheckpointManager


class UploadTaskGroupBuilder:
    """Makes the tasks that copy the last checkpoint elsewhere."""

    def build(self, epoch: int, checkpoint_manager: Manager | None) -> TaskGroup:
        """Make the tasks for an epoch."""
        raise NotImplementedError


class JobRunner:
    """Runs a job, from its start or after ``resume_from_epoch``, and saves each epoch if there is a manager."""

    def __init__(
        self,
        job: Job,
        checkpoint_manager: Manager | None = None,
        resume_from_epoch: int | None = None,
        upload_task_group_builder: UploadTaskGroupBuilder | None = None,
    ) -> None:
        self.job, self.checkpoint_manager, self.resume_from_epoch = job, checkpoint_manager, resume_from_epoch
        self.upload_task_group_builder = upload_task_group_builder

    def train(self, session: Session) -> int:
        """Run the job to its end, and return the number of its last epoch."""
        job, manager, start = self.job, self.checkpoint_manager, self.resume_from_epoch
        if manager:
            manager.set_params(job.nodes_to_checkpoint())
            start = self.resume_from_epoch = manager.get_resume_from_epoch_id(start)
        if start is None:
            session.run(job.init_group)
        if manager:
            session.run(manager.init(job.nodes_to_checkpoint(), retrieve_from_epoch=start))
            self.save_checkpoints(0, session) if start is None else session.run(manager.load(start))
        for epoch in count((start or 0) + 1):
            session.run(job.epoch_group)
            is_done = any(output.fetch() for output in job.stop_conditions)
            if manager:
                self.save_checkpoints(epoch, session)
            if is_done:
                break
        if self.upload_task_group_builder:
            session.run(self.upload_task_group_builder.build(epoch, manager))
        session.run(job.download_group)
        session.run(job.exit_group)
        return epoch

    def _manager(self) -> Any:
        if not self.checkpoint_manager:
            raise ValueError("there is no checkpoint_manager")
        return self.checkpoint_manager

    def load_blobs_from_checkpoints(self, blob_names: Sequence[str], epoch: int, session: Session) -> bool:
        """Load some blobs of an epoch into a session, and tell whether its files exist."""
        return self._manager().load_blobs_locally(self.job.nodes_to_checkpoint(), blob_names, epoch, session)

    def save_checkpoints(self, epoch: int, session: Session) -> None:
        """Save an epoch. A failure is raised, since a job that goes on unsaved could lose all its work."""
        if not self._manager().cp_accessible(None):
            return logger.warning("epoch %s is not saved, as the checkpoints cannot be reached", epoch)
        start = time.monotonic()
        session.run(self._manager().save(epoch))
        self._manager().write_checkpoint_metadata(epoch)
        logger.info("saved epoch %s in %.1f seconds", epoch, time.monotonic() - start)


def epoch_limiter(job: Job, num_epochs: int) -> None:
    """End a job after this many epochs."""
    init, epoch = core.Net("epoch_counter_init"), core.Net("epoch_countdown")
    finished = epoch.CountDown(init.CreateCounter([], init_count=num_epochs - 1))
    Task(init, group=job.init_group)
    job.add_stop_condition(Task(epoch, finished, group=job.epoch_group).outputs()[0])
