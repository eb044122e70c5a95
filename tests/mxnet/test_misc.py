import mxnet as mx


def test_the_old_scheduler():
    assert [mx.misc.FactorScheduler(3, 0.5)(n) for n in (0, 2, 3, 7)] == [0.01, 0.01, 0.005, 0.0025]
