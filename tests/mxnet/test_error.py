import pytest

import mxnet as mx


def test_register_error(monkeypatch):
    monkeypatch.setattr(mx.base, "error_types", dict(mx.base.error_types))

    @mx.error.register
    class Mine(mx.MXNetError):
        pass

    assert mx.error.register_error("Second")(Mine) is mx.base.register_error("Third", Mine) is Mine
    assert [mx.base.error_types[name] for name in ("Mine", "Second", "Third")] == [Mine] * 3
    assert mx.error.register("ValueError", ValueError) is ValueError
    with pytest.raises(NotImplementedError, match="operators raise ValueError"):
        mx.error.register("ValueError", Mine)
