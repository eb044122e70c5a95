import mxnet as mx


def test_bulk_sizes_nest():
    with mx.engine.bulk(8):
        assert mx.engine.set_bulk_size(3) == 8
    assert mx.engine.set_bulk_size(0) == 0
