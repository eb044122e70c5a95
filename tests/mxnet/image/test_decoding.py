"""Orientation, optional chunks and depth, through every function that decodes."""

import struct
import zlib

import numpy as np
import pytest
from pictures import encoded, noise
from PIL import Image

import mxnet as mx
from mxnet import image, recordio

HEADER = (0, 0, 0, 0)


def segment(marker, body):
    return bytes([255, marker]) + struct.pack(">H", len(body) + 2) + body


def exif(orientation, order="<"):
    tags = struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
    return segment(0xE1, b"Exif\0\0" + (b"II" if order == "<" else b"MM") + tags)


JFIF = segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0")
XMP = segment(0xE1, b'http://ns.adobe.com/xap/1.0/\0<x tiff:Orientation="6"/>')
STARTS = {
    **{f"camera {n}": exif(n) for n in range(10)},
    "big-endian": exif(6, ">"),
    "JFIF first": JFIF + exif(6),
    "JFIF second": exif(6) + JFIF,
    "comment first": segment(0xFE, b"hello") + exif(8),
    "XMP first": XMP + exif(6),
    "XMP alone": XMP,
}


def jpeg(start, **options):
    plain = encoded(noise(2, 3), "JPEG", subsampling=0, **options)
    return plain[:2] + start + plain[2 + len(JFIF) :]


@pytest.mark.parametrize("start", STARTS)
def test_each_reader_turns_the_jpegs_that_the_original_turns(original, tmp_path, start):
    content = jpeg(STARTS[start], progressive=start.startswith("JFIF"))
    record, rec = recordio.pack(HEADER, content), str(tmp_path / "a.rec")
    writer = recordio.MXIndexedRecordIO(str(tmp_path / "a.idx"), rec, "w")
    writer.write_idx(0, record)
    writer.close()
    (tmp_path / "a.jpg").write_bytes(content)
    original([image.imdecode(content, flag=0), *[recordio.unpack_img(record, flag)[1] for flag in (-1, 0, 128)]])
    original(mx.io.ImageRecordUInt8Iter(path_imgrec=rec, data_shape=(1, 2, 2), batch_size=1).next().data)
    original(colors := image.imdecode(content))
    others = [image.imread(str(tmp_path / "a.jpg")), mx.gluon.data.vision.ImageRecordDataset(rec)[0][0]]
    batches = image.ImageIter(1, (3, *colors.shape[:2]), path_imgrec=rec, aug_list=[])
    for other in [*others, batches.next().data[0][0].transpose((1, 2, 0))]:
        np.testing.assert_array_equal(other.asnumpy(), colors.asnumpy())


def chunk(kind, body, checksum=None):
    checksum = zlib.crc32(kind + body) if checksum is None else checksum
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)


def png(pixels, before=b"", after=b"", checksum=None):
    height, width, channels = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, [0, 4, 2, 6][channels - 1], 0, 0, 0)
    data = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels)), checksum)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + before + data + after + chunk(b"IEND", b"")


ODD_CHUNKS = {
    "long text": chunk(b"zTXt", b"history\0\0" + zlib.compress(b"edit " * 400000)),
    "long international text": chunk(b"iTXt", b"xmp\0\1\0\0\0" + zlib.compress(bytes(2000000))),
    "large profile": chunk(b"iCCP", b"screen\0\0" + zlib.compress(bytes(1500000))),
    "bad checksum": chunk(b"tEXt", b"author\0nobody", 0),
    **{f"short {kind}": chunk(kind.encode(), b"x") for kind in ("pHYs", "gAMA", "tRNS", "acTL", "eXIf", "PLTE")},
}


@pytest.mark.parametrize("odd", ODD_CHUNKS)
def test_optional_chunks_do_not_stop_a_png(odd):
    for content in (png(noise(4, 5), before=ODD_CHUNKS[odd]), png(noise(4, 5), after=ODD_CHUNKS[odd])):
        np.testing.assert_array_equal(image.imdecode(content).asnumpy(), noise(4, 5))
        for flag in (-1, 1):
            _, pixels = recordio.unpack_img(recordio.pack(HEADER, content), flag)
            np.testing.assert_array_equal(pixels, noise(4, 5)[..., ::-1])


def test_damaged_pixels_do():
    with pytest.raises(mx.MXNetError, match="IDAT chunk is damaged"):
        image.imdecode(png(noise(4, 5), checksum=0))


def words(channels):
    return np.random.RandomState(0).randint(0, 65536, (2, 3, channels)).astype(">u2")


def stored_files():
    return {
        **{f"PNG of {channels}": png(words(channels)) for channels in (1, 2, 3, 4)},
        "PNG with a clear colour": png(words(3), chunk(b"tRNS", words(3)[0, 0].tobytes())),
        "PNG with a clear grey": png(noise(2, 3)[..., :1], chunk(b"tRNS", b"\0\5")),
        "PNG with gamma": png(noise(2, 3), chunk(b"gAMA", struct.pack(">I", 45455))),
        "PNG in sRGB": png(noise(2, 3), chunk(b"sRGB", b"\0")),
        "PNG with Exif": png(noise(2, 3), chunk(b"eXIf", exif(6)[10:])),
        "PGM of 10 bits": b"P5 3 2\n# a comment\n1023\n" + (words(1) % 1024).astype(">u2").tobytes(),
    }


@pytest.mark.parametrize("kind", stored_files())
def test_flags_of_unpack_img(original, kind):
    record = recordio.pack(HEADER, stored_files()[kind])
    decoded = [recordio.unpack_img(record, flag)[1] for flag in (-1, 0, 1, 2, 3)]
    original([[str(pixels.dtype), pixels.tolist()] for pixels in decoded])


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize(
    ("extension", "dtype"),
    [(".png", "uint16"), (".ppm", "uint16"), (".pfm", "float32")]
    + [(".tiff", dtype) for dtype in ("uint16", "int8", "int16", "int32", "float32", "float64")],
)
def test_pack_img_keeps_the_depth(extension, dtype, channels):
    channels = min(channels, 3) if extension in (".ppm", ".pfm") else channels
    pixels = (words(channels) * 1.37 - 999).astype("float64" if "float" in dtype else "int64").astype(dtype).squeeze()
    _, back = recordio.unpack_img(recordio.pack_img(HEADER, pixels, img_fmt=extension))
    np.testing.assert_array_equal(back, pixels, strict=True)


@pytest.mark.parametrize(("dtype", "predictor"), [("uint16", 2), ("int32", 2), ("float32", 1), ("float32", 3)])
def test_compressed_tiffs(dtype, predictor):
    pixels = (np.random.rand(40, 9) * 60000).astype(dtype)
    content = encoded(Image.fromarray(pixels), "TIFF", compression="tiff_lzw", tiffinfo={317: predictor, 278: 16})
    np.testing.assert_array_equal(recordio.unpack_img(recordio.pack(HEADER, content))[1], pixels, strict=True)


def test_what_would_lose_depth_is_refused():
    for pixels in (words(3), words(3).astype("float32"), np.random.rand(2, 3), np.full((2, 2), np.nan)):
        with pytest.raises(mx.MXNetError, match=r"'\.jpg' would lose .*'\.tiff'"):
            recordio.pack_img(HEADER, pixels)
    overshooting = recordio.pack_img(HEADER, np.array([[-3.2, 7.6, 260]]), img_fmt=".png")
    assert recordio.unpack_img(overshooting)[1].tolist() == [[0, 8, 255]]
    with pytest.raises(mx.MXNetError, match="float64 values have no 8-bit form"):
        recordio.unpack_img(recordio.pack_img(HEADER, np.ones((2, 2)), img_fmt=".tiff"), 1)
    with pytest.raises(mx.MXNetError, match="flag 17 is not supported"):
        recordio.unpack_img(overshooting, 17)
