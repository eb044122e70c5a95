"""Records and their columns, against the original's."""

import pickle

import numpy as np
import pytest

from caffe2.python import core, schema, workspace
from caffe2.python.schema import List, Map, Scalar, Struct


def sample():
    return Struct(
        ("dense", Scalar((np.float32, (2,)))),
        ("nested:id", Scalar(np.int64, metadata=schema.Metadata(categorical_limit=9))),
        ("nested:words", List(np.int32)),
        ("scores", Map(np.int32, List(np.float32))),
        ("evicted", schema.ListWithEvicted(np.int32)),
    )


def described(field):
    return [type(field).__name__, field.field_names(), [[x.base.kind, list(x.shape)] for x in field.field_types()]]


DERIVED = {
    "whole": lambda x: x,
    "path": lambda x: x["nested:words:values"],
    "several": lambda x: x["scores", "nested:id"],
    "attributes": lambda x: x.scores.values,
    "position": lambda x: x[1],
    "sum": lambda x: x + Struct(("nested:more", np.bool_), ("new", schema.RawTuple(2))),
    "difference": lambda x: x - Struct(("nested:id", np.int64), ("dense", np.float32)),
    "rebuilt": lambda x: schema.from_column_list(x.field_names()[:-3], x.field_types()[:-3]),
    "values": lambda x: schema.as_record({"a": [np.int32([1]), np.float32], "b": {"c": np.int8}}),
}


@pytest.mark.parametrize("name", DERIVED)
def test_fields(name, original):
    original(described(DERIVED[name](sample())))


def test_a_structured_type():
    found = schema.from_dtype([("a", "i4", (3,)), ("b", [("c", "f4")], (2,))])
    assert described(found) == ["Struct", ["a", "b:c"], [["i", [3]], ["f", [2]]]]


def test_copies_are_equal_and_know_their_places():
    record = sample()
    assert record == record.clone() == pickle.loads(pickle.dumps(record)) != record.nested
    assert (record.scores.slice(), record.nested.id.id(), "nested:id" in record, "id" in record) == (
        slice(4, 8),
        1,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (lambda: Struct(("a", np.int32), ("a", np.int32)), ValueError),
        (lambda: Struct(("lengths", np.int32)), AssertionError),
        (lambda: sample() + Struct(("dense", np.int32)), TypeError),
        (lambda: sample()["nested:absent"], KeyError),
        (lambda: setattr(sample(), "dense", None), TypeError),
        (lambda: Scalar(np.float32, metadata=schema.Metadata(categorical_limit=2)), AssertionError),
        (lambda: Scalar(blob="name"), ValueError),
    ],
)
def test_refusals(action, error):
    with pytest.raises(error):
        action()


def test_records_pass_through_a_workspace(original):
    net, arrays = (
        core.Net("records"),
        schema.from_blob_list(Struct(("x", np.float32), ("y", List(np.int64))), [[[1, 2]], 2, [3, 4]]),
    )
    constants, empty = schema.ConstRecord(net, arrays), schema.InitEmptyRecord(net, sample())
    workspace.RunNetOnce(net)
    original([schema.FetchRecord(record).field_blobs() for record in (constants, empty)])
    original(described(arrays))


def test_a_net_is_bound_to_another_record():
    net = core.Net("double")
    given = net.set_input_record(Struct(("x", np.float32)))
    net.set_output_record(Struct(("y", net.Add([given.x(), given.x()], "y"))))
    schema.FeedRecord(other := Struct(("x", core.BlobReference("mine"))), [np.float32([2])])
    bound, _ = core.clone_and_bind_net(net, "bound", "copy/", inputs=other)
    workspace.RunNetOnce(bound)
    assert (bound.output_record().y(), schema.FetchRecord(bound.output_record()).y()) == ("copy/y", 4)
