"""LMDB databases, and images from records."""

import io

import lmdb
import numpy as np
import pytest
from PIL import Image

from caffe2.proto import caffe2_pb2, caffe_pb2
from caffe2.python import brew, core, model_helper, utils, workspace


def tensors(*arrays):
    return caffe2_pb2.TensorProtos(protos=map(utils.NumpyArrayToCaffe2Tensor, arrays)).SerializeToString()


def write(path, records):
    environment = lmdb.open(str(path))
    with environment.begin(write=True) as transaction:
        for number, record in enumerate(records):
            transaction.put(b"%03d" % number, record)
    return environment


def do(kind, inputs, outputs, **args):
    workspace.RunOperatorOnce(core.CreateOperator(kind, inputs, outputs, **args))


def take(reader, count):
    do("TensorProtosDBInput", reader, "batch", batch_size=count)
    return workspace.FetchBlob("batch").tolist()


@pytest.mark.parametrize("still_open", [False, True])
def test_shards_go_round_and_a_saved_reader_resumes(tmp_path, still_open):
    environment = write(tmp_path / "db", [tensors(np.int32(number)) for number in range(5)])
    if not still_open:
        environment.close()
    do("CreateDB", [], "odd", db=tmp_path / "db", db_type="lmdb", num_shards=2, shard_id=1)
    do("CreateDB", [], "all", db=tmp_path / "db", db_type="LMDB")
    assert (take("odd", 3), take("all", 3)) == ([1, 3, 1], [0, 1, 2])
    workspace.DeserializeBlob("resumed", workspace.SerializeBlob("all"))
    assert take("resumed", 3) == [3, 4, 0]
    by_key_alone = caffe2_pb2.BlobProto.FromString(workspace.SerializeBlob("all"))
    by_key_alone.ClearField("tensor")
    workspace.DeserializeBlob("resumed", by_key_alone.SerializeToString())
    assert take("resumed", 3) == [3, 4, 0]


def test_a_saved_reader_of_a_minidb_keeps_its_shard_and_its_place(tmp_path):
    transaction = core.C.create_db("minidb", tmp_path / "db", core.C.Mode.new).new_transaction()
    for number in range(6):
        transaction.put("key", tensors(np.int32(number)))
    transaction.commit()
    do("CreateDB", [], "odd", db=tmp_path / "db", db_type="minidb", num_shards=2, shard_id=1)
    assert take("odd", 1) == [1]
    workspace.DeserializeBlob("resumed", workspace.SerializeBlob("odd"))
    assert take("resumed", 3) == [3, 5, 1]


def test_a_save_replaces_a_database_that_is_being_read(tmp_path):
    place = {"db": "saved", "db_type": "lmdb"}
    for name in ("old", "new"):
        workspace.FeedBlob(name, np.float32([len(name)]))
        do("Save", name, [], **place)
        do("CreateDB", [], f"{name}_reader", db=tmp_path / "saved", db_type="lmdb")
    workspace.ResetWorkspace()
    do("Load", [], [], load_all=True, **place)
    do("DBExists", [], "exists", db_name="saved", db_type="lmdb")
    assert workspace.Blobs() == ["exists", "new"] and workspace.FetchBlob("exists")
    assert [path.name for path in (tmp_path / "saved").iterdir()] == ["data.mdb"]


def test_transactions_and_cursors(tmp_path):
    for mode, keys in ((core.C.Mode.new, "db"), (core.C.Mode.write, "a")):
        transaction = core.C.create_db("lmdb", tmp_path / "db", mode).new_transaction()
        for key in keys:
            transaction.put(key, key * 2)
        del transaction
    cursor = core.C.create_db("lmdb", tmp_path / "db", core.C.Mode.read).new_cursor()
    assert cursor.value() == b"aa"
    cursor.seek("c")
    assert cursor.key() == b"d"


@pytest.mark.parametrize(("kept", "cause"), [(0, "empty"), (9000, "truncated"), (None, "No such file|not exist")])
def test_a_damaged_database_is_refused(tmp_path, kept, cause):
    write(tmp_path / "db", [bytes(9000)] * 3).close()
    file = tmp_path / "db" / "data.mdb"
    file.unlink() if kept is None else file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises((RuntimeError, OSError), match=cause):
        do("CreateDB", [], "reader", db=tmp_path / "db", db_type="lmdb")


PICTURE = np.random.RandomState(0).randint(256, size=(4, 6, 3)).astype(np.uint8)  # red, green and blue


def png(picture):
    Image.fromarray(picture).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def batch(tmp_path, record, outputs=("images", "labels"), **args):
    write(tmp_path / "db", [record]).close()
    model = model_helper.ModelHelper("images", arg_scope={"order": args.pop("order", "NHWC")})
    reader = model.CreateDB("reader", db=tmp_path / "db", db_type="lmdb")
    brew.image_input(model, reader, outputs, **{"batch_size": 2, "is_test": True, "scale": 4, "crop": 4, **args})
    workspace.RunNetOnce(model.param_init_net)
    workspace.RunNetOnce(model.net)
    return workspace.FetchBlobs(outputs)


RAW = caffe_pb2.Datum(channels=3, height=4, width=6, data=PICTURE[..., ::-1].transpose(2, 0, 1).tobytes(), label=7)
ENCODED = caffe_pb2.Datum(data=png(PICTURE), encoded=True, label=7)
PROTOS = tensors(np.array([png(PICTURE)], object), np.int32([7]))


@pytest.mark.parametrize("record", [RAW, ENCODED, PROTOS], ids=["raw", "encoded", "protos"])
def test_the_centre_is_normalized_in_blue_green_red(tmp_path, record):
    is_datum, moments = record is not PROTOS, {"mean_per_channel": [1.0, 2.0, 3.0], "std": 2.0}
    content = record.SerializeToString() if is_datum else record
    images, labels = batch(tmp_path, content, use_caffe_datum=is_datum, order="NCHW", **moments)
    np.testing.assert_allclose(images[1], ((PICTURE[:, 1:5, ::-1] - [1, 2, 3]) / 2).transpose(2, 0, 1))
    assert (labels.tolist(), labels.dtype) == ([7, 7], np.int32)


def test_scaling_averages_areas_within_the_box(tmp_path):
    images, _ = batch(
        tmp_path, PROTOS, scale=2, crop=2, bounding_ymin=0, bounding_xmin=2, bounding_height=4, bounding_width=4
    )
    np.testing.assert_allclose(images[0], PICTURE[:, 2:, ::-1].reshape(2, 2, 2, 2, 3).mean((1, 3)), atol=0.51)


def test_training_draws_every_crop_and_its_mirror(tmp_path):
    images, _ = batch(tmp_path, PROTOS, is_test=False, mirror=True, batch_size=64, random_seed=1)
    crops = [PICTURE[:, left : left + 4, ::-1][:, ::step] for left in range(3) for step in (1, -1)]
    assert {image.astype(np.uint8).tobytes() for image in images} == {crop.tobytes() for crop in crops}


def test_jitter_changes_each_image_a_little(tmp_path):
    jitter = {"color_jitter": True, "color_lighting": True, "scale_jitter_type": 1}
    images, _ = batch(tmp_path, PROTOS, is_test=False, batch_size=32, random_seed=1, **jitter)
    assert len(np.unique(images.mean((1, 2, 3)))) == 32 and abs(images.mean() - PICTURE.mean()) < 20


def test_several_labels_with_weights_and_further_outputs(tmp_path):
    record = tensors(np.array([png(PICTURE)], object), np.float32([0, 2]), np.float32([0.5, 2]), np.int64([8, 9]))
    outputs = "images", "labels", "more"
    images, labels, more = batch(tmp_path, record, outputs, color=0, label_type=3, num_labels=3, output_sizes=[2])
    assert (images.shape, labels[0].tolist(), more[0].tolist()) == ((2, 4, 4, 1), [0.5, 0, 2], [8, 9])
