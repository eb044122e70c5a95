"""The program's files against those of MXNet's own, by their digests."""

import gc
import hashlib
import runpy
import sys

import numpy as np
import pytest
from PIL import Image

import mxnet as mx

SIZES = {"a/0.png": (40, 61), "a/1.JPG": (48, 32), "a/deep/2.png": (33, 33), "b/3.jpeg": (90, 17), "4.png": (1, 9)}
SIZES |= {"b/5.png": (130, 100), "b/6.bmp": (8, 8)}


@pytest.fixture
def im2rec(tmp_path, monkeypatch):
    rng = np.random.RandomState(0)
    for number, (name, shape) in enumerate(SIZES.items()):
        pixels = (rng.randint(0, 20, (*shape, 4)).cumsum(number % 2) % 256).astype("uint8")
        (path := tmp_path / "images" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels[..., [slice(4), slice(3), 0][0 if number == 0 else 2 if number == 2 else 1]]).save(path)

    def run(flags, prefix="set"):
        script = mx.test_utils.get_im2rec_path()
        monkeypatch.setattr(sys, "argv", [script, str(tmp_path / prefix), str(tmp_path / "images"), *flags.split()])
        runpy.run_path(script, run_name="__main__")
        gc.collect()  # which closes the files of MXNet's
        return {path.name: hashlib.sha1(path.read_bytes()).hexdigest()[:12] for path in sorted(tmp_path.glob("set*"))}

    return run


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--recursive --no-shuffle --exts .bmp .png",
        "--recursive --train-ratio 0.5 --test-ratio 0.25 --chunks 2",
        "--recursive --train-ratio 0.75 --test-ratio 0.25",
        "--recursive --test-ratio 0.25 --chunks 3",
    ],
)
def test_lists(im2rec, original, flags):
    original(im2rec(f"--list {flags}"))


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--resize 16 --quality 70",
        "--resize 50 --center-crop --color 0",
        "--resize 21 --color -1",
        "--encoding .png --color -1",
        "--encoding .png --quality 3 --resize 7 --color 0",
    ],
)
def test_records(im2rec, original, flags):
    im2rec("--list --recursive")
    original(im2rec(flags))


@pytest.mark.parametrize("flags", ["--pass-through", "--pass-through --pack-label"])
def test_labels_and_bad_lines(im2rec, original, tmp_path, flags):
    (tmp_path / "set.lst").write_bytes(b"7\t1\t2.5\tb/6.bmp\r\n\nno tabs\nx\t1\t4.png\n2\t3\tb/6.bmp\n")
    original(im2rec(flags))


def test_threads_change_nothing_and_progress_is_shown(im2rec, capsys, tmp_path):
    (tmp_path / "images" / "b" / "broken.jpg").write_bytes(b"no image")
    im2rec("--list --recursive")
    assert im2rec("--num-thread 3") == im2rec("")
    shown = capsys.readouterr()
    assert "6 of 7 images" in shown.out and "skipped b/broken.jpg" in shown.err and "100%" in shown.err


def test_a_prefix_without_a_list_is_an_error(im2rec, capsys):
    with pytest.raises(SystemExit, match="2"):
        im2rec("")
    assert "write one with --list" in capsys.readouterr().err
