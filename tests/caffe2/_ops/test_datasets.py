"""Datasets, indexes, maps, samplers, queues of rows and statistics."""

import numpy as np
import pytest
from caffe2_cases import f32, i32, i64

from caffe2.proto import caffe2_pb2
from caffe2.python import core, workspace

FIELDS = ["id", "words:lengths", "words:values:lengths", "words:values:values"]
COLUMNS = [i32(5, 3, 4), i32(2, 0, 1), i32(1, 2, 1), np.array([b"a", b"b", b"c", b"d"], object)]
OUT = ["o0", "o1", "o2", "o3"]


def do(kind, inputs, outputs=(), **args):
    workspace.RunOperatorOnce(core.CreateOperator(kind, inputs, list(outputs), **args))
    return workspace.FetchBlobs(outputs)


def feed(**blobs):
    for pair in blobs.items():
        workspace.FeedBlob(*pair)


def copy_of(name):
    workspace.DeserializeBlob("copy", workspace.SerializeBlob(name))
    return "copy"


@pytest.fixture
def dataset():
    feed(**dict(zip(FIELDS, COLUMNS)))
    do("CreateTreeCursor", [], ["cursor"], fields=FIELDS)


def test_reading_in_order_and_resuming(dataset, original):
    do("CheckDatasetConsistency", FIELDS, fields=FIELDS)
    original(do("ReadNextBatch", ["cursor", *FIELDS], OUT, batch_size=2))
    original(do("GetCursorOffset", ["cursor"], ["offsets"]))
    original(do("ReadNextBatch", [copy_of("cursor"), *FIELDS], OUT, batch_size=2))
    original(do("ReadNextBatch", ["cursor", *FIELDS], OUT, batch_size=2, enforce_batch_size=True))
    do("ResetCursor", ["cursor"])
    original(do("ReadNextBatch", ["cursor", *FIELDS], OUT))
    original(do("TrimDataset", FIELDS, FIELDS, fields=FIELDS, multiple_of=2))


def test_reading_in_another_order(dataset, original):
    original(do("ComputeOffset", ["cursor", *FIELDS], ["offsets"]))
    feed(order=i64(2, 0, 1))
    for _ in range(3):
        original(do("ReadRandomBatch", ["cursor", "order", "offsets", *FIELDS], OUT, batch_size=2, loop_over=True))
    original(do("SortAndShuffle", ["cursor", *FIELDS], ["order"], sort_by_field_idx=0, batch_size=2)[0][2:])


def test_records_can_be_collected(dataset, original):
    workspace.RunOperatorOnce(core.CreateOperator("PackRecords", FIELDS, "records", fields=FIELDS))
    feed(ring=f32(), next=np.array(0, "i"))
    collect = core.CreateOperator(
        "LastNWindowCollector", ["ring", "next", "records"], ["ring", "next"], num_to_collect=2
    )
    workspace.RunOperatorOnce(collect)
    original(do("UnPackRecords", ["records"], OUT, fields=FIELDS))
    assert sorted(do("UnPackRecords", ["ring"], OUT, fields=FIELDS)[0]) == [3, 4]


def test_records_are_saved_with_their_content(dataset):
    do("PackRecords", FIELDS, ["records"], fields=FIELDS)
    restored = do("UnPackRecords", [copy_of("records")], OUT, fields=FIELDS)
    assert [x.tolist() for x in restored] == [x.tolist() for x in COLUMNS]


def test_a_collector_starts_anew_from_records_that_caffe2_saved_without_content():
    hollow = caffe2_pb2.BlobProto(type="std::shared_ptr<std::vector<TensorCPU>>", content=b"").SerializeToString()
    saved = caffe2_pb2.BlobProto(type="Tensor", tensor={"dims": [1], "data_type": 0, "string_data": [hollow]})
    workspace.DeserializeBlob("ring", saved.SerializeToString())
    feed(next=np.array(1, "i"), seen=np.array(7), rows=f32(1, 2))
    do("CreateMutex", [], ["mutex"])
    inputs = ["ring", "next", "rows", "mutex", "seen"]
    ring, _, seen = do("LastNWindowCollector", inputs, ["ring", "next", "seen"], num_to_collect=3)
    assert (ring.tolist(), seen) == ([1, 2], 2)


def test_inconsistent_columns_are_refused(dataset):
    feed(**{"words:lengths": i32(2, 0, 2)})
    with pytest.raises(RuntimeError, match="'words:values:lengths' has 3 rows, but should have 4"):
        do("CheckDatasetConsistency", FIELDS, fields=FIELDS)


def test_appending(original):
    feed(a=f32(), b=i32([1, 2]), c=COLUMNS[3], d=COLUMNS[3][:1])
    do("CreateMutex", [], ["mutex"])
    original(do("Append", ["a", "b"], ["a"]))
    original(do("AtomicAppend", ["mutex", "a", "c", "b", "d"], ["a", "c"]))


def test_the_last_rows(original):
    feed(ring=f32(), next=np.array(0, "i"), seen=np.array(0))
    do("CreateMutex", [], ["mutex"])
    for rows in (f32([1], [2]), f32([3], [4]), f32([5])):
        feed(rows=rows)
        inputs = ["ring", "next", "rows", "mutex", "seen"]
        original(do("LastNWindowCollector", inputs, ["ring", "next", "seen"], num_to_collect=3))


def test_a_reservoir_is_uniform_and_skips_known_ids():
    do("CreateMutex", [], ["mutex"])
    feed(kept=f32(), seen=np.array(0), rows=np.arange(2000.0)[:, None])
    kept, seen = do(
        "ReservoirSampling", ["kept", "seen", "rows", "mutex"], ["kept", "seen"], num_to_collect=200, random_seed=1
    )
    assert (seen, len(np.unique(kept))) == (2000, 200) and 850 < kept.mean() < 1150
    feed(kept=f32(), seen=np.array(0), rows=f32([1], [2], [3]), ids=i64(7, 7, 8), owners=i64())
    do("CreateMap", [], ["places"], key_dtype=core.DataType.INT64)
    for _ in range(2):
        inputs = ["kept", "seen", "rows", "mutex", "ids", "places", "owners"]
        kept, seen, _, owners = do("ReservoirSampling", inputs, ["kept", "seen", "places", "owners"], num_to_collect=5)
    assert (kept.tolist(), seen, owners.tolist()) == ([[1], [3]], 2, [7, 8])


def test_collecting_tensors():
    do("CreateTensorVector", [], ["list"])
    for rows in (f32(1, 2), f32(3)):
        feed(rows=rows)
        do("CollectTensor", ["list", "rows"], ["list"], num_to_collect=2)
    assert do("TensorVectorSize", ["list"], ["size"]) == [2]
    assert do("ConcatTensorVector", ["list"], ["all"])[0].tolist() == [1, 2, 3]


@pytest.mark.parametrize("kind", ["Int", "Long", "String"])
def test_index(kind, original):
    keys = {"Int": i32(7, 9, 7, 3), "Long": i64(7, 9, 7, 3), "String": COLUMNS[3][[0, 1, 0, 2]]}[kind]
    feed(some=keys[:3], all=keys)
    do(f"{kind}IndexCreate", [], ["index"], max_elements=3)
    original(do("IndexGet", ["index", "some"], ["ids"]))
    with pytest.raises(RuntimeError, match=r"full|max size"):
        do("IndexGet", ["index", "all"], ["ids"])
    do("IndexFreeze", ["index"], ["index"])
    workspace.DeserializeBlob("copy", bytes.fromhex(original.keep(lambda: workspace.SerializeBlob("index"))))
    for name in ("copy", "index"):
        original(
            [do("IndexGet", [name, "all"], ["ids"]), do("IndexStore", [name], ["keys"]), do("IndexSize", name, ["n"])]
        )
    assert do("IndexGet", [copy_of("index"), "all"], ["ids"])[0].tolist() == [1, 2, 1, 0]
    feed(some=keys[1:])
    do("IndexLoad", ["index", "some"], ["index"], skip_first_entry=1)
    original(do("IndexGet", ["index", "all"], ["ids"]))


def test_map(original):
    feed(keys=i64(7, 9, 7), values=i32(1, 2, 3))
    do("KeyValueToMap", ["keys", "values"], ["map"])
    workspace.DeserializeBlob("theirs", bytes.fromhex(original.keep(lambda: workspace.SerializeBlob("map"))))
    for name in ("theirs", copy_of("map")):
        assert dict(zip(*do("MapToKeyValue", name, ["k", "v"]))) == {7: 1, 9: 2}


def test_rows_are_batched_anew(original):
    do("CreateRebatchingQueue", [], ["queue"], capacity=9, num_blobs=2)
    feed(x=f32([1, 2], [3, 4]), y=COLUMNS[3][:2], row=f32(5, 6), word=np.array(b"z", object))
    do("EnqueueRebatchingQueue", ["queue", "x", "y"], enqueue_batch=True)
    do("EnqueueRebatchingQueue", ["queue", "row", "word"])
    do("CloseRebatchingQueue", ["queue"])
    original([do("DequeueRebatchingQueue", "queue", ["a", "b"], num_elements=count) for count in (1, 5)])
    with pytest.raises(RuntimeError):
        do("DequeueRebatchingQueue", "queue", ["a", "b"])


def test_a_queue_is_drawn_by_weight(original):
    for name in "pq":
        feed(x=f32(ord(name)))
        do("CreateBlobsQueue", [], [name], enforce_unique_name=True)
        do("EnqueueBlobs", [name, "x"], ["x"])
    original(do("WeightedSampleDequeueBlobs", ["p", "q"], ["y", "failed"], weights=[0.0, 1.0]))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_text_files(tmp_path, ending):
    (path := tmp_path / "rows.tsv").write_bytes(f"\ufeffa b\t1.5{ending}é\t-2{ending}{ending}c\tx".encode())
    do("CreateTextFileReader", [], ["reader"], filename=str(path), field_types=[4, 1])
    words, numbers = do("TextFileReaderRead", "reader", ["words", "numbers"], batch_size=2)
    assert (words.tolist(), numbers.tolist()) == ([b"a b", "é".encode()], [1.5, -2])
    with pytest.raises(RuntimeError, match=r"line 4 of .*rows\.tsv"):
        do("TextFileReaderRead", "reader", ["words", "numbers"])


@pytest.mark.parametrize(("kind", "wanted"), [(1, [1, 2]), (4, [b"1", b"", b"2"])])
def test_a_blank_line_is_a_row_only_of_strings(tmp_path, kind, wanted):
    (path := tmp_path / "rows.tsv").write_text("1\n\n2\n")
    do("CreateTextFileReader", [], ["reader"], filename=str(path), field_types=[kind])
    assert do("TextFileReaderRead", "reader", ["column"], batch_size=9)[0].tolist() == wanted


def test_a_text_file_in_utf_16_is_refused(tmp_path):
    (path := tmp_path / "rows.tsv").write_text("a\tb\n", "utf-16")
    with pytest.raises(RuntimeError, match="UTF-16"):
        do("CreateTextFileReader", [], ["reader"], filename=str(path), field_types=[4, 4])


def test_statistics(original):
    for value in (2.5, 4.0):
        feed(x=f32(value))
        for kind in ("Average", "Increment", "StdDev"):
            do(f"{kind}Put", "x", stat_name=f"test/{kind}", magnitude_expand=10)
    do("TimerBegin", [], ["timer"], counter_name="test/timer")
    assert 0 < do("TimerGet", "timer", ["early"])[0] <= do("TimerGetAndEnd", "timer", ["late"])[0]
    names, totals, _ = do("StatRegistryExport", [], ["names", "totals", "times"])
    found = {name.decode(): total for name, total in zip(names, totals) if name.startswith(b"test/")}
    assert found.pop("test/timer/time_ns/sum") > 0
    original(found)
    do("StatRegistryCreate", [], ["own"])
    do("StatRegistryUpdate", ["names", "totals", "own"])
    assert sorted(do("StatRegistryExport", "own", ["a", "b", "c"])[1]) == sorted(totals)


def test_flags_and_names(original):
    feed(no=np.array([False]), yes=np.array([True]))
    do("CreateAtomicBool", [], ["flag"])
    for condition in ("no", "yes", "no"):
        do("ConditionalSetAtomicBool", ["flag", condition])
        original(do("CheckAtomicBool", "flag", ["value"]))
    original(do("FeedBlob", [], ["text"], value="abc"))
    original(sorted(do("GetAllBlobNames", [], ["names"])[0]))
