"""Jobs that MXNet's launcher starts, by its ``DMLC_*`` variables.

Its scheduler numbers the workers, holds the store at which they meet, and ends when they have. It knows that by a
connection to each, which closes however a worker ends. Its servers have nothing to do.
"""

import os
import socket
import struct
import time
from contextlib import ExitStack, suppress
from datetime import timedelta

from torch import distributed as dist

from mixtape.core.errors import MXNetError

_ASK, _ANSWER = struct.Struct("!8si"), struct.Struct("!ii")  # a number that is wanted; the number and the store's port
_GREETING, _GREETING_SECONDS, _RETRY_SECONDS = b"mixtape1", 10, 0.1
_to_scheduler: list[socket.socket] = []  # open until this worker ends


def role() -> str | None:
    """Return "worker", "server" or "scheduler", if the launcher started this process."""
    return os.environ.get("DMLC_ROLE") or None


def _number(name: str) -> int:
    text = os.environ.get(name, "")
    if not text.isdecimal():
        raise MXNetError(f"DMLC_ROLE is {role()!r}, so {name} must be a whole number, not {text!r}")
    return int(text)


def _address() -> tuple[str, int]:
    if not os.environ.get("DMLC_PS_ROOT_URI"):
        raise MXNetError(f"DMLC_ROLE is {role()!r}, so DMLC_PS_ROOT_URI must name the scheduler's host")
    return os.environ["DMLC_PS_ROOT_URI"], _number("DMLC_PS_ROOT_PORT")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError:  # the name may be that of a service, or of a router in front of this machine
        return socket.create_server(("", port))


def schedule(timeout: timedelta) -> None:
    """Be the scheduler, until all workers have come and gone."""
    workers, (host, port) = _number("DMLC_NUM_WORKER"), _address()
    with ExitStack() as stack:
        door = stack.enter_context(_listen(host, port))
        for_store = socket.create_server((door.getsockname()[0], 0))
        store_port = for_store.getsockname()[1]
        options = {"timeout": timeout, "wait_for_workers": False, "master_listen_fd": for_store.detach()}
        store = dist.TCPStore(door.getsockname()[0], store_port, is_master=True, **options)  # type: ignore[arg-type]
        door.settimeout(timeout.total_seconds())
        wishes: dict[socket.socket, int] = {}
        while len(wishes) < workers:
            try:
                line = stack.enter_context(door.accept()[0])
            except TimeoutError:
                raise MXNetError(
                    f"only {len(wishes)} of {workers} workers created a distributed kvstore within MIXTAPE_DIST_TIMEOUT"
                ) from None
            line.settimeout(_GREETING_SECONDS)
            with suppress(OSError, struct.error), line.makefile("rb") as file:  # a health check is no worker
                greeting, wish = _ASK.unpack(file.read(_ASK.size))
                wishes |= {line: wish} if greeting == _GREETING else {}
        for number, line in enumerate(sorted(wishes, key=wishes.__getitem__)):
            line.sendall(_ANSWER.pack(number, store_port))
        for line in wishes:
            line.settimeout(None)
            with suppress(OSError):
                line.recv(1)
        del store


def meet(timeout: timedelta) -> tuple[dist.Store, int, int]:
    """As a worker, wait for the others. Returns the store, this worker's number, and how many there are."""
    workers, (host, port), deadline = _number("DMLC_NUM_WORKER"), _address(), time.time() + timeout.total_seconds()
    wish = next((_number(name) for name in ("DMLC_WORKER_ID", "DMLC_TASK_ID") if os.environ.get(name)), 0)
    if interface := os.environ.get("DMLC_INTERFACE"):
        os.environ.setdefault("GLOO_SOCKET_IFNAME", interface)
        os.environ.setdefault("NCCL_SOCKET_IFNAME", interface)
    while True:
        try:
            line = socket.create_connection((host, port), timeout.total_seconds())
            break
        except OSError as error:
            if time.time() > deadline:
                raise MXNetError(
                    f"no scheduler answers at {host}:{port} within MIXTAPE_DIST_TIMEOUT: {error}"
                ) from None
            time.sleep(_RETRY_SECONDS)
    _to_scheduler.append(line)
    try:
        line.sendall(_ASK.pack(_GREETING, wish))
        with line.makefile("rb") as file:
            number, store_port = _ANSWER.unpack(file.read(_ANSWER.size))
    except (OSError, struct.error):
        raise MXNetError(f"the scheduler at {host}:{port} did not get all of {workers} workers together") from None
    return dist.TCPStore(host, store_port, is_master=False, timeout=timeout), number, workers
