"""Export a recurrent model to ONNX once, and run the file at other batch sizes and lengths. Needs the extra `onnx`."""

import numpy as np
import onnxruntime

import mxnet as mx
from mxnet.gluon import nn, rnn

WORDS = 50

net = nn.HybridSequential()
net.add(nn.Embedding(WORDS, 16), rnn.LSTM(32, layout="NTC", bidirectional=True), nn.Dense(WORDS, flatten=False))
net.initialize(mx.init.Normal(0.3))
net.hybridize()
net(mx.nd.zeros((2, 5), dtype="int32"))

graph, weights = net.export("tagger")
session = onnxruntime.InferenceSession(mx.onnx.export_model(graph, weights, [(2, 5)], np.int32, "tagger.onnx"))

for batch, steps in ((1, 3), (4, 20)):
    tokens = np.random.randint(WORDS, size=(batch, steps), dtype=np.int32)
    (theirs,) = session.run(None, {"data": tokens})
    ours = net(mx.nd.array(tokens, dtype="int32")).asnumpy()
    print(f"batch {batch}, {steps} steps: largest difference {abs(theirs - ours).max():.1e}")
