"""RecordIO and the text formats, as people save them and as they get damaged."""

import os
import random

import numpy as np
import pytest

from mixtape.core.errors import MXNetError
from mixtape.formats import labels, recordio, tables

READERS = {
    "csv": ("1.5,2\n-3,4e1\n", lambda path: tables.read_csv(path, 2, "float32").tolist()),
    "libsvm": ("1 0:0.5 2:1\n-1 1:2e1\n", lambda path: [x.to_dense().tolist() for x in tables.read_libsvm(path, 3)]),
    "lst": ("0\t1\tcafé noir.jpg\n7\t2\t3\tb.jpg\n", lambda path: str(labels.read_list(path))),
    "idx": ("0\t0\n7\t24\n", tables.read_record_index),
}


@pytest.mark.parametrize("kind", READERS)
def test_bom_crlf_and_blank_lines_change_nothing(tmp_path, kind):
    text, read = READERS[kind]
    (tmp_path / "plain").write_bytes(text.encode())
    (tmp_path / "größe").write_bytes(("\ufeff" + text.replace("\n", " \r\n\r\n")).encode())
    assert read(tmp_path / "größe") == read(tmp_path / "plain")


def test_values(tmp_path):
    (tmp_path / "x").write_text("# a comment\n1 qid:3 2:1 0:0.5 # another\n-1\n")
    assert READERS["libsvm"][1](tmp_path / "x") == [[[0.5, 0, 1], [0, 0, 0]], [1, -1]]
    (tmp_path / "x").write_text(f'"1", {2**60 + 1},\n,,\n')
    assert tables.read_csv(tmp_path, 2, "int64").tolist() == [[1, 2**60 + 1]]


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        *[("csv", line) for line in ("a,b", "1;2", "1,", ",2", "1,2,3", "#DIV/0!,2", '1,"2')],
        *[("libsvm", line) for line in ("1 3:1", "1 -1:1", "1 0:1 0:2", "0:x", "1,2 0:1", "1 0:1,5")],
        ("lst", "id\tlabel\tpath"),
        *[("idx", line) for line in ("9", "9\t-4", "x\t4")],
    ],
)
def test_a_bad_line_is_named(tmp_path, kind, line):
    text, read = READERS[kind]
    (tmp_path / "sizes").write_bytes(f"{text}\n{line}\n{text}".encode())
    with pytest.raises(MXNetError, match="sizes, line 4"):
        read(tmp_path / "sizes")


def read_records(path):
    reader = recordio.Reader(path)
    return [recordio.unpack(reader.record_at(offset)) for offset in reader.offsets()]


RECORDS = b"".join(
    recordio.encode(recordio.pack(label, 1, 2, bytes.fromhex("0a23d7ce") * 2 + b"end")) for label in (1, [2, 3])
)


def test_every_cut_is_reported(tmp_path):
    whole = len(recordio.encode(recordio.pack(1, 1, 2, bytes.fromhex("0a23d7ce") * 2 + b"end")))
    for length in set(range(1, len(RECORDS))) - {whole}:
        (tmp_path / "a.rec").write_bytes(RECORDS[:length])
        with pytest.raises(MXNetError, match=r"a\.rec.*truncated"):
            read_records(tmp_path / "a.rec")


def mutated(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at, source = rng.randrange(len(content) + 1), rng.randrange(len(content) + 1)
        word = rng.choice([b"\xff" * 4, bytes(4), b"9" * 30, b"1e999", b"nan", *[bytes([c]) for c in b'-:,"\t\n #']])
        piece = rng.choice([b"", rng.randbytes(1), content[source : source + 8], word])
        content[at : at + rng.choice([0, len(piece), 3])] = piece
    return content


@pytest.mark.parametrize("kind", ["records", *READERS])
def test_only_our_errors_come_out_of_mutated_files(tmp_path, kind):
    text, read = READERS.get(kind, ("", read_records))
    rng, count, refused = random.Random(0), int(os.environ.get("MUTATION_ROUNDS", 500)), 0
    for _ in range(count):
        (tmp_path / "x").write_bytes(mutated(text.encode() or RECORDS, rng))
        try:
            with np.errstate(all="ignore"):
                read(tmp_path / "x")
        except MXNetError:
            refused += 1
    print(f"{kind}: {refused} of {count} refused")
    assert 0 < refused < count
