from types import SimpleNamespace

import pytest
import torch

import mxnet as mx


def test_nvtx_ranges_close_on_an_error(monkeypatch):
    calls = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "nvtx", SimpleNamespace(range_push=calls.append, range_pop=lambda: calls.append(0)))
    with pytest.raises(KeyError), mx.cuda.nvtx.range("step"):
        raise KeyError
    assert calls == ["step", 0]
