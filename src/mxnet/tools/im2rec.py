"""List a folder of images, or pack the images of such lists into RecordIO files.

With --list it writes PREFIX.lst. Without, it packs each PREFIX*.lst into a .rec and an .idx beside it. The flags are
those of MXNet's program of this name, and the files are the same, byte for byte.
"""

import argparse
import os
import random
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from mixtape.core.errors import MXNetError
from mixtape.formats import files, images
from mixtape.formats.images.resizing import resize_exactly
from mxnet import recordio

_SHUFFLE_SEED, _AHEAD_FOR_EACH_THREAD = 100, 8


class Item(NamedTuple):
    """A line of a list."""

    key: int
    labels: Sequence[float]
    path: str


def find_images(root: str, recursive: bool, extensions: Sequence[str]) -> list[Item]:
    """Number the images in the order of their names. With ``recursive``, each folder that has any is a class."""
    found: list[Item] = []
    label = 0
    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = sorted(subfolders) if recursive else []
        paths = [
            os.path.join(folder, name) for name in sorted(names) if os.path.splitext(name)[1].lower() in extensions
        ]
        paths = [os.path.relpath(path, root) for path in paths if os.path.isfile(path)]
        found += [Item(key, [label], path) for key, path in enumerate(paths, len(found))]
        if paths and recursive:
            print(os.path.relpath(folder, root), label)
            label += 1
    return found


def write_lists(options: argparse.Namespace) -> None:
    """Write the lists: for each chunk one, or one each for testing, training and validation."""
    items = find_images(options.root, options.recursive, options.exts)
    if options.shuffle:
        random.Random(_SHUFFLE_SEED).shuffle(items)
    size = -(-len(items) // options.chunks)
    tests, trained = int(size * options.test_ratio), int(size * options.train_ratio)
    parts = {"": slice(None)} if options.train_ratio == 1 else {"_train": slice(tests, tests + trained)}
    if options.train_ratio != 1 and options.test_ratio:
        parts["_test"] = slice(tests)
    if options.train_ratio + options.test_ratio < 1:
        parts["_val"] = slice(tests + trained, None)
    for number in range(options.chunks):
        chunk, prefix = items[number * size :][:size], options.prefix + f"_{number}" * (options.chunks > 1)
        for suffix, part in parts.items():
            text = "".join(f"{key}\t{label:f}\t{path}\n" for key, (label,), path in chunk[part])
            files.write(f"{prefix}{suffix}.lst", text.encode(errors="surrogateescape"))


def _skip(what: str, cause: object) -> None:
    tqdm.write(f"skipped {what}: {cause}", sys.stderr)


def read_list(path: Path) -> list[Item]:
    """Read the lines that have a number, labels and a path between tabs. Any other is reported and left out."""
    items = []
    for number, line in enumerate(path.read_text("utf-8-sig", "surrogateescape").split("\n"), 1):
        cells = [cell.strip() for cell in line.strip().split("\t")]
        try:
            if len(cells) >= 3:
                items.append(Item(int(cells[0]), [float(cell) for cell in cells[1:-1]], cells[-1]))
            elif line.strip():
                raise ValueError("it needs a number, a label and a path, with tabs between them")
        except ValueError as error:
            _skip(f"line {number} of {path}", error)
    return items


def encoded(path: str, options: argparse.Namespace) -> bytes:
    """Read an image file, and give what its record is to hold."""
    content = Path(path).read_bytes()
    if options.pass_through:
        return content
    pixels = images.decode(content, options.color, path, images.Upright.PNG)
    (height, width), side = pixels.shape[:2], min(pixels.shape[:2])
    if options.center_crop:
        pixels, height, width = pixels[(height - side) // 2 :, (width - side) // 2 :][:side, :side], side, side
    if options.resize:
        pixels = resize_exactly(pixels, height * options.resize // side, width * options.resize // side)
    return images.encode(pixels, options.encoding, options.quality)


def _in_order(items: Sequence[Item], options: argparse.Namespace) -> Iterator[tuple[Item, Future[bytes]]]:
    with ThreadPoolExecutor(options.num_thread) as pool:
        waiting: deque[tuple[Item, Future[bytes]]] = deque()
        for item in items:
            waiting.append((item, pool.submit(encoded, os.path.join(options.root, item.path), options)))
            if len(waiting) > _AHEAD_FOR_EACH_THREAD * options.num_thread:
                yield waiting.popleft()
        yield from waiting


def pack_list(path: Path, options: argparse.Namespace) -> None:
    """Write the records of one list. An image that cannot be read is reported and left out."""
    items, target, count = read_list(path), path.with_suffix(".rec"), 0
    with recordio.MXIndexedRecordIO(path.with_suffix(".idx"), target, "w") as records:
        for item, future in tqdm(_in_order(items, options), target.name, len(items), unit="image"):
            try:
                content = future.result()
            except (OSError, MXNetError) as error:
                _skip(item.path, error)
                continue
            label = item.labels if options.pack_label and len(item.labels) > 1 else item.labels[0]
            records.write_idx(item.key, recordio.pack((0, label, item.key, 0), content))
            count += 1
    print(f"{target}: {count} of {len(items)} images")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("prefix", type=os.path.abspath, help="how the paths of the lists and the records start")
    parser.add_argument("root", type=os.path.abspath, help="the folder that the images' paths start from")
    add = parser.add_argument_group("listing").add_argument
    add("--list", action="store_true", help="write lists, and pack nothing")
    add("--exts", nargs="+", default=[".jpeg", ".jpg", ".png"], help="the images' extensions, in lower case")
    add("--chunks", type=int, default=1, help="how many lists share the images")
    add("--train-ratio", type=float, default=1.0, help="the share for training; what is left over is for validation")
    add("--test-ratio", type=float, default=0, help="the share for testing")
    add("--recursive", action="store_true", help="look in subfolders too, and give each a label of its own")
    add("--no-shuffle", dest="shuffle", action="store_false", help="keep the order of the names")
    add = parser.add_argument_group("packing").add_argument
    add("--pass-through", action="store_true", help="store each file's bytes as they are")
    add("--resize", type=int, default=0, help="the length to give the shorter side; 0 keeps it")
    add("--center-crop", action="store_true", help="keep only the square in the middle")
    add("--quality", type=int, default=95, help="of a JPEG, up to 100; for PNG the compression, up to 9")
    add("--num-thread", type=int, default=1, help="how many images to work on at once; the order stays the list's")
    add("--color", type=int, default=1, choices=[-1, 0, 1], help="1 for colour, 0 for grey, -1 for what is stored")
    add("--encoding", default=".jpg", choices=[".jpg", ".png"], help="the format of the stored images")
    add("--pack-label", action="store_true", help="store all of a line's labels, and not only the first")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the program on these command-line arguments, or on the process's own."""
    parser = _parser()
    options = parser.parse_args(arguments)
    options.num_thread, prefix = max(options.num_thread, 1), Path(options.prefix)
    if options.chunks < 1 or min(options.resize, options.train_ratio, options.test_ratio) < 0:
        parser.error("--chunks must be positive, and neither --resize nor a ratio can be negative")
    try:
        if options.list:
            if not os.path.isdir(options.root):
                parser.error(f"there is no folder {options.root}")
            return write_lists(options)
        lists = sorted((prefix if prefix.is_dir() else prefix.parent).glob("*.lst"))
        if not (lists := [path for path in lists if str(path).startswith(str(prefix)) and path.is_file()]):
            parser.error(f"no list's path starts with {prefix}; write one with --list")
        for path in lists:
            pack_list(path, options)
    except (OSError, MXNetError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
