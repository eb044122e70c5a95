"""Fetching files, whole or not at all."""

import hashlib
import os
import time
from typing import BinaryIO

from mixtape.errors import warn
from mixtape.formats import files
from mixtape.formats.files import FileError, PathLike

_REPOSITORY = "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/"
_SILENCE_SECONDS = 60


def _get_repo_url() -> str:
    """Return the address of Gluon's models and datasets, which ``$MXNET_GLUON_REPO`` overrides."""
    return (os.environ.get("MXNET_GLUON_REPO") or _REPOSITORY).rstrip("/") + "/"


def _get_repo_file_url(namespace: str, filename: str) -> str:
    return f"{_get_repo_url()}{namespace}/{filename}"


def check_sha1(filename: PathLike, sha1_hash: str) -> bool:
    """Tell whether a file has this SHA-1, given in hexadecimal."""
    with open(filename, "rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest() == sha1_hash.lower()


def replace_file(src: PathLike, dst: PathLike) -> None:
    """Rename a file over another, atomically."""
    os.replace(src, dst)


class _Failed(Exception):
    """One attempt failed; it is not an OSError, which the writer would take for its own."""

    def __init__(self, cause: object, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting


def _fetch(url: str, file: BinaryIO, label: str, sha1_hash: str | None, verify_ssl: bool) -> None:
    import http.client
    import ssl
    import urllib.error
    import urllib.parse
    import urllib.request

    from tqdm import tqdm

    context = None if verify_ssl else ssl._create_unverified_context()
    address = urllib.parse.quote(url, safe="%/:=&?~#+!$,;'@()*[]")
    request = urllib.request.Request(address, headers={"User-Agent": "mixtape"})
    digest, received = hashlib.sha1(), 0
    try:
        with urllib.request.urlopen(request, timeout=_SILENCE_SECONDS, context=context) as response:
            size = int(response.headers.get("Content-Length", 0))
            with tqdm(desc=label, total=size or None, unit="B", unit_scale=True, delay=0.5) as bar:
                while chunk := response.read(1 << 16):
                    try:
                        received += file.write(chunk)
                    except OSError as error:
                        raise _Failed(error, lasting=True) from None
                    digest.update(chunk)
                    bar.update(len(chunk))
    except urllib.error.HTTPError as error:
        raise _Failed(error, lasting=error.code < 500 and error.code not in (408, 429)) from None
    except (OSError, http.client.HTTPException) as error:
        raise _Failed(getattr(error, "reason", error)) from None
    if received < size:
        raise _Failed(f"the connection closed after {received} of {size} bytes")
    if sha1_hash and digest.hexdigest() != sha1_hash.lower():
        raise _Failed(f"what came has SHA-1 {digest.hexdigest()}, not {sha1_hash}")


def download(
    url: str,
    path: PathLike | None = None,
    overwrite: bool = False,
    sha1_hash: str | None = None,
    retries: int = 5,
    verify_ssl: bool = True,
) -> str:
    """Fetch ``url`` to a file or into a folder, unless a good copy is there, and return the file's path."""
    name = url.rsplit("/", 1)[-1]
    target = name if path is None else os.path.expanduser(path)
    if path is not None and os.path.isdir(target):
        target = os.path.join(target, name)
    if not os.path.basename(target) or retries < 0:
        raise ValueError(f"download needs a file name, in the URL or in path, and retries >= 0: {url}, {retries}")
    if not overwrite and os.path.exists(target) and (not sha1_hash or check_sha1(target, sha1_hash)):
        return target
    if not verify_ssl:
        warn(f"the certificate of {url} is not verified, since verify_ssl is false")
    os.makedirs(os.path.dirname(os.path.abspath(target)), exist_ok=True)
    for attempt in range(retries + 1):
        time.sleep(min(0.05 * attempt, 1))
        try:
            with files.replacing(target) as file:
                _fetch(url, file, os.path.basename(target), sha1_hash, verify_ssl)
            return target
        except _Failed as failure:
            cause = str(failure)
            if failure.lasting:
                break
    wanted = f"{name} (SHA-1 {sha1_hash})" if sha1_hash else name
    raise FileError(
        f"cannot download {url}: {cause}. Get {wanted} some other way, and put it at {os.path.abspath(target)}"
    )
