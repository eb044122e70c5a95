"""Save a small checkpoint and a script, and show what each `mixtape` command says of them. Needs the extra `onnx`."""

from pathlib import Path

import mxnet as mx
from mixtape_cli import main  # what the command calls

x = mx.sym.Convolution(mx.sym.var("data"), kernel=(5, 5), num_filter=4, name="conv")
x = mx.sym.Pooling(x, kernel=(4, 4), stride=(4, 4), name="pool")
module = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.FullyConnected(x, num_hidden=10, name="fc"), name="softmax"))
module.bind([("data", (1, 1, 28, 28))], for_training=False)
module.init_params()
module.save_checkpoint("lenet", 0)
Path("old.py").write_text("import mxnet as mx\nprint(mx.nd.unheard_of(1))\n")

for line in ("inspect lenet", "convert lenet --to onnx", "check old.py", "doctor"):
    print(f"\n$ mixtape {line}")
    main(line.split())
