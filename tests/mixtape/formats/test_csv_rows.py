"""Tables of numbers as people save them."""

import gzip
import random
import struct

import numpy as np
import pytest

import mxnet as mx


def read(tmp_path, text, width, encoding="utf-8"):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    batches = mx.io.CSVIter(data_csv=f"file://{tmp_path}/t.csv", data_shape=(width,), batch_size=1)
    return [batch.data[0].asnumpy()[0].tolist() for batch in batches]


@pytest.mark.parametrize(
    "text",
    [
        "width,2nd\n1.5,2\n4,5.25\n",
        '"size; in m","b"\n1.5,2\n4,5.25\n',
        "# x,y\n1.5f,2\n4,\t5.25\n",
        "Sizes of 2020,\n,\n,b\n1.5,2\n4,5.25\n,\n,\n",
        "1.5;2\n4;5.25\n",
        "sep=;\nGröße, netto;b\n1,5;2;\n4;5,25;\n",
        "1,500;2\n4;5,250\n",
        "1,5\t2\n4\t5,25\n",
        '"1,5",2\n4,"5,25"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_forms_of_one_table(tmp_path, text, encoding):
    assert read(tmp_path, text, 2, encoding) == [[1.5, 2], [4, 5.25]]


@pytest.mark.parametrize("row", ["1.234,5;-2", '"1,234.5",\u22122', "sep=;\n# a note\n1\xa0234,5;-2"])
def test_marks_that_can_mean_only_one_thing(tmp_path, row):
    assert read(tmp_path, row, 2) == [[1234.5, -2]]


def test_a_header_shows_that_one_column_has_decimal_commas(tmp_path):
    assert read(tmp_path, "label\n2\n1,5\n", 1) == [[2], [1.5]]


@pytest.mark.parametrize(
    ("text", "width", "cause"),
    [
        *[(f"1{d}2\n{empty}\n3{d}4\n", 2, "line 3.*would shift") for d in ",;\t" for empty in (d, f'""{d}""')],
        (",\n1,2\n", 2, "would shift"),
        ("a,b\n,\n1,2\n", 2, "would shift"),
        ('1\n""\n2\n', 1, "would shift"),
        *[(f"{row}\n1,2\n", 2, "line 1") for row in ("NA,NA", "?,", "#DIV/0!,null", "x,3", "TRUE,FALSE")],
        ("cat\ndog\n1\n", 1, "line 2"),
        ("1,5\n2,5\n", 1, "decimal comma: that is ambiguous"),
        ("1.234;2\n", 2, "'1.234' is ambiguous"),
        ('"1,234",2\n', 2, "'1,234' is ambiguous"),
        ("1,5;2\n1.234;2\n", 2, "line 2.*ambiguous"),
        ("1.234,5;2.000\n", 2, "ambiguous"),
        ("a,b\n1,2\n", 3, "it has 2 cell"),
    ],
)
def test_no_row_is_dropped_or_guessed(tmp_path, text, width, cause):
    with pytest.raises(mx.MXNetError, match=rf"t\.csv.*{cause}"):
        read(tmp_path, text, width)


def test_random_tables_in_random_forms(tmp_path):
    rng = random.Random(0)
    for _ in range(60):
        width, (delimiter, mark) = rng.randint(2, 4), rng.choice([",.", ";.", ";,", "\t.", "\t,"])
        table = [[rng.randint(-9999, 9999) / 4 for _ in range(width)] for _ in range(3)]
        rows = [list("abcd"[:width])] * rng.randint(0, 1) + [[f"{x:g}".replace(".", mark) for x in r] for r in table]
        assert read(tmp_path, "\n".join(map(delimiter.join, rows)), width) == table


def test_each_file_of_a_folder_has_its_own_form_and_loses_no_row(tmp_path):
    (tmp_path / "a").write_text("x,y\n1,2\n")
    (tmp_path / "b").write_text("x;y\n3,5;4\n")
    assert mx.io.CSVIter(data_csv=tmp_path, data_shape=2, batch_size=2).next().data[0].asnumpy().sum() == 10.5
    (tmp_path / "a").write_text("1,2\n,\n")
    with pytest.raises(mx.MXNetError, match=r"a, line 2.*would shift"):
        mx.io.CSVIter(data_csv=tmp_path, data_shape=2, batch_size=2)


def test_libsvm_as_mxnet_reads_it(tmp_path, original):
    (tmp_path / "t").write_text("# c\n1:0.5 qid:3 0:2 # c\n+2:1 qid:3 0: 1.5f 2 :3\n-1:2 qid:4 0:2,1:3\n")
    batch = mx.io.LibSVMIter(data_libsvm=f"file://{tmp_path}/t", data_shape=(3,), batch_size=3).next()
    original([batch.data[0].asnumpy(), batch.label[0].asnumpy()])


def test_gzipped_idx_is_unpacked_no_further_than_its_header_says(tmp_path):
    from mixtape.formats import tables

    content = struct.pack(">II", 0x801, 3) + bytes([1, 2, 3])
    (tmp_path / "x").write_bytes(gzip.compress(content))
    np.testing.assert_array_equal(tables.read_idx(tmp_path / "x", 1), [1, 2, 3])
    (tmp_path / "x").write_bytes(gzip.compress(content + bytes(4 << 20)) + b"never reached")
    with pytest.raises(mx.MXNetError, match="not a whole IDX file"):
        tables.read_idx(tmp_path / "x", 1)
