"""What Windows, and a PyTorch without oneDNN, lack."""

from scripts import run_script

PROGRAM = """
import os, signal, socket, sys
import numpy as np, scipy.sparse, torch

for module, names in {
    os: "fork register_at_fork pread pwrite memfd_create sched_getaffinity getuid fchmod",
    signal: "SIGKILL SIGALRM SIGCHLD",
    socket: "send_fds recv_fds AF_UNIX",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(fcntl=None, resource=None)
torch.backends.mkldnn.is_available = lambda: False
torch.ops.mkldnn = None

import caffe2.python.workspace
import mxnet as mx

with mx.recordio.MXIndexedRecordIO("a.idx", "a.rec", "w") as writer:
    for key in range(8):
        writer.write_idx(key, mx.recordio.pack_img((0, key, key, 0), np.full((8, 8, 3), key, "uint8"), img_fmt=".png"))
batch = mx.io.ImageRecordIter(path_imgrec="a.rec", data_shape=(3, 8, 8), batch_size=8).next()
assert batch.data[0][:, 0, 0, 0].asnumpy().tolist() == list(range(8))
loader = mx.gluon.data.DataLoader(mx.gluon.data.vision.ImageRecordDataset("a.rec"), 2, num_workers=2)
assert [value for images, _ in loader for value in images.asnumpy()[:, 0, 0, 0]] == list(range(8))

net = mx.gluon.nn.HybridSequential()
net.add(mx.gluon.nn.Conv2D(16, 3), mx.gluon.nn.BatchNorm(), mx.gluon.nn.Activation("relu"))
net.initialize()
eager = net(batch.data[0]).asnumpy()
net.hybridize()
for _ in range(3):
    np.testing.assert_allclose(net(batch.data[0]).asnumpy(), eager, atol=1e-5)
print("done")
"""


def test_records_workers_and_inference_need_neither_unix_nor_onednn(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    assert run_script("program.py", folder=tmp_path) == "done\n"
