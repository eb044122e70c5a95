import gc

import numpy as np
import pytest
import torch
from pictures import noise, write_records

import mxnet as mx
from mxnet import gluon, nd


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "uint8", "int32", "int64", "bool"])
@pytest.mark.parametrize("library", [np, torch], ids=["numpy", "torch"])
@pytest.mark.parametrize("ours", [nd, mx.np, mx.npx], ids=["nd", "np", "npx"])
def test_dlpack_shares_memory_both_ways(ours, library, dtype):
    outside = library.asarray(np.zeros((2, 3), dtype))
    array = ours.from_dlpack(outside)
    again = library.from_dlpack(array)
    outside[0, 0], array[0, 1], again[0, 2] = 1, 1, 1
    assert array.dtype == np.dtype(dtype) and isinstance(array, mx.np.ndarray) == (ours is not nd)
    assert array.asnumpy().tolist() == outside.tolist() == again.tolist() == [[1, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("export", [nd.to_dlpack_for_read, nd.to_dlpack_for_write, mx.npx.to_dlpack_for_read])
def test_a_capsule_outlives_its_array(export):
    capsule = export(nd.arange(6).reshape((3, 2))[1:])
    gc.collect()
    assert nd.from_dlpack(capsule).asnumpy().tolist() == [[2, 3], [4, 5]]


def test_a_recorded_array_is_shared_without_its_history():
    x = nd.ones(2)
    x.attach_grad()
    with mx.autograd.record():
        tensor = torch.from_dlpack(x * 2)
    assert tensor.tolist() == [2, 2] and not tensor.requires_grad


def test_what_cannot_be_shared_says_why():
    frozen = np.ones(2)
    frozen.flags.writeable = False
    for action, message in [
        (lambda: nd.from_dlpack(torch.ones(2, 3).T), "only contiguous"),
        (lambda: nd.from_dlpack(np.ones(3)[::-1]), "only contiguous"),
        (lambda: nd.from_dlpack(frozen), "read-only"),
        (lambda: nd.from_dlpack(torch.ones(2, requires_grad=True)), "detach"),
        (lambda: torch.from_dlpack(nd.ones((2, 2)).tostype("csr")), "csr"),
        (lambda: nd.ones((2, 2)).tostype("row_sparse").to_dlpack_for_read(), "row_sparse"),
    ]:
        with pytest.raises((ValueError, BufferError, NotImplementedError), match=message):
            action()


@pytest.mark.parametrize("workers", [0, 2])
def test_record_datasets_in_pytorchs_dataloader(tmp_path, workers):
    images = [noise(4, 5, seed) for seed in range(6)]
    path = write_records(tmp_path, images, range(6))
    dataset = gluon.data.vision.ImageRecordDataset(path)
    dataset[0]  # so that the workers inherit an open file
    dataset = dataset.transform_first(gluon.data.vision.transforms.ToTensor())
    pixels, labels = map(torch.cat, zip(*torch.utils.data.DataLoader(dataset, 2, True, num_workers=workers)))
    assert sorted(labels.tolist()) == list(range(6)) and pixels.dtype is torch.float32
    np.testing.assert_allclose(pixels.permute(0, 2, 3, 1) * 255, np.array(images)[labels.long()], atol=1e-4)

    raw = gluon.data.RecordFileDataset(path)
    (records,) = torch.utils.data.DataLoader(raw, 6, num_workers=workers)
    assert [mx.recordio.unpack(record)[0].label for record in records] == list(range(6))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ours", [nd, mx.np], ids=["nd", "np"])
def test_array_copies_any_tensor(ours, ctx):
    tensor = torch.ones(2, 3, device=ctx.torch_device, requires_grad=True)
    array = ours.array(tensor.T)
    array += 1
    assert array.asnumpy().tolist() == [[2, 2]] * 3 and (tensor == 1).all()
