import sys
from types import SimpleNamespace

from modules import batches, classifier

import mxnet as mx


def test_the_notebooks_logger_keeps_rows(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", SimpleNamespace(DataFrame=list))
    logger = mx.notebook.callback.PandasLogger(8, frequent=2)
    mx.mod.Module(classifier()).fit(batches(), batches(), num_epoch=2, **mx.notebook.callback.args_wrapper(logger))
    assert [(row["epoch"], row["minibatch_count"]) for row in logger.train_df] == [(0, 0), (0, 2), (1, 0), (1, 2)]
    assert len(logger.epoch_df) == 2 and 0 <= logger.eval_df[1]["accuracy"] <= 1
