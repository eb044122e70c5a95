"""Fetching files, whole or not at all."""

import hashlib
import os
import re
import time
from collections.abc import Iterable, Iterator

from mixtape.core.errors import ArgumentError, warn
from mixtape.formats import files
from mixtape.formats.files import FileError, PathLike

_REPOSITORY = "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/"
_SILENCE_SECONDS, _MAX_WAIT_SECONDS = 60, 5
_COMPRESSIONS = {"br", "zstd", "compress", "x-compress", "bzip2", "xz"}  # other words there, like "utf-8", are slips
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)\b", re.IGNORECASE)
_NEVER_PAGES = (
    ".params", ".nd", ".states", ".json", ".npy", ".npz", ".onnx", ".pb", ".pkl", ".pt", ".pth", ".bin", ".h5", ".mat",
    ".rec", ".idx", ".lst", ".csv", ".tsv", ".vec", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z",
    ".jpg", ".jpeg", ".png", ".gif", ".bmp", ".wav", ".mp3", ".mp4", ".avi",
)  # fmt: skip


def _get_repo_url() -> str:
    """Return the address of Gluon's models and datasets, which ``$MXNET_GLUON_REPO`` overrides."""
    return (os.environ.get("MXNET_GLUON_REPO") or _REPOSITORY).rstrip("/") + "/"


def _get_repo_file_url(namespace: str, filename: str) -> str:
    """Return the address of a file in Gluon's repository, or in the mirror that ``$MXNET_GLUON_REPO`` names.

    Args:
        namespace, filename: The folder there, and the file's name.

    Example:
        >>> mx.gluon.utils._get_repo_file_url("gluon/dataset", "words.zip").split("/")[-3:]
        ['gluon', 'dataset', 'words.zip']
    """
    return f"{_get_repo_url()}{namespace}/{filename}"


def check_sha1(filename: PathLike, sha1_hash: str) -> bool:
    """Tell whether a file has this SHA-1, given in hexadecimal.

    Example:
        >>> import hashlib, pathlib
        >>> _ = pathlib.Path("note").write_bytes(b"tape")
        >>> mx.gluon.utils.check_sha1("note", hashlib.sha1(b"tape").hexdigest())
        True
    """
    with open(filename, "rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest() == sha1_hash.lower()


def replace_file(src: PathLike, dst: PathLike) -> None:
    """Rename a file over another, atomically."""
    os.replace(src, dst)


class _Failed(Exception):
    """One attempt failed; it is not an OSError, which the writer would take for its own."""

    def __init__(self, cause: object, lasting: bool = False, wait: float = 0) -> None:
        super().__init__(cause)
        self.lasting, self.wait = lasting, wait


def _chunks(url: str, label: str, verify_ssl: bool, attempt: int) -> Iterator[bytes]:
    import requests
    from tqdm import tqdm

    if url.startswith("file://"):  # a mirror on a disk
        yield files.read(requests.utils.unquote(url))
        return
    size = None
    try:
        with requests.get(url, stream=True, timeout=_SILENCE_SECONDS, verify=verify_ssl) as response:
            status, headers = response.status_code, response.headers
            if status != 200:
                asked = headers.get("Retry-After", "")
                wait = min(int(asked) if asked.isdecimal() else 0.1 * 2 ** min(attempt, 6), _MAX_WAIT_SECONDS)
                lasting = 400 <= status < 500 and status not in (408, 425, 429)
                raise _Failed(f"the server answered {status} {response.reason}", lasting, wait)
            encodings = set(headers.get("Content-Encoding", "").lower().replace(",", " ").split())
            if unread := (encodings & _COMPRESSIONS) - set(response.raw.CONTENT_DECODERS):
                raise _Failed(f"the server sent it in the encoding {min(unread)!r}, which cannot be undone here", True)
            size = response.raw.length_remaining
            with tqdm(desc=label, total=size, unit="B", unit_scale=True, delay=0.5) as bar:
                for chunk in response.iter_content(1 << 16):
                    bar.update(response.raw.tell() - bar.n if size else len(chunk))
                    yield chunk
    except requests.RequestException as error:
        if size and isinstance(error, requests.exceptions.ChunkedEncodingError):
            raise _Failed(f"the connection closed after {response.raw.tell()} of {size} bytes") from None
        raise _Failed(error, lasting=isinstance(error, ValueError)) from None


def _fetch(chunks: Iterable[bytes], target: str, sha1_hash: str | None) -> None:
    digest, start = hashlib.sha1(), b""
    with files.replacing(target) as file:
        for chunk in chunks:
            file.write(chunk)
            digest.update(chunk)
            start += chunk[: 256 - len(start)]
        if sha1_hash and digest.hexdigest() != sha1_hash.lower():
            raise _Failed(f"what came has SHA-1 {digest.hexdigest()}, not {sha1_hash}")
        if not sha1_hash and _PAGE.match(start) and target.lower().endswith(_NEVER_PAGES):
            raise _Failed("the server sent an HTML page in its place")


def _without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def download(
    url: str,
    path: PathLike | None = None,
    overwrite: bool = False,
    sha1_hash: str | None = None,
    retries: int = 5,
    verify_ssl: bool = True,
) -> str:
    """Fetch ``url`` to a file or into a folder, unless a good copy is there, and return the file's path.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("words.txt").write_text("here already, so nothing is fetched")
        >>> mx.gluon.utils.download("http://localhost/data/words.txt")
        'words.txt'
    """
    name = url.rsplit("/", 1)[-1]
    target = name if path is None else os.path.expanduser(path)
    if path is not None and os.path.isdir(target):
        target = os.path.join(target, name)
    if not os.path.basename(target) or retries < 0:
        raise ArgumentError(f"download needs a file name, in the URL or in path, and retries >= 0: {url}, {retries}")
    if not overwrite and os.path.exists(target) and (not sha1_hash or check_sha1(target, sha1_hash)):
        return target
    if not verify_ssl:
        warn(f"the certificate of {_without_password(url)} is not verified, since verify_ssl is false")
    os.makedirs(os.path.dirname(os.path.abspath(target)), exist_ok=True)
    for attempt in range(retries + 1):
        try:
            _fetch(_chunks(url, os.path.basename(target), verify_ssl, attempt), target, sha1_hash)
            return target
        except _Failed as failure:
            cause = str(failure)
            if failure.lasting or attempt == retries:
                break
            time.sleep(failure.wait or min(0.05 * (attempt + 1), 1))
    wanted = f"{name} (SHA-1 {sha1_hash})" if sha1_hash else name
    advice = f"Get {wanted} some other way, and put it at {os.path.abspath(target)}"
    raise FileError(_without_password(f"cannot download {url}: {cause}. {advice}"))
