"""Train a small Caffe2 CNN, with an activation written in Python, on handwritten digits; then serve it from bytes.

The data is scikit-learn's copy of the UCI "Optical Recognition of Handwritten Digits" set (Alpaydin and Kaynak).
"""

import numpy as np
from sklearn.datasets import load_digits

from caffe2.python import brew, model_helper, optimizer, workspace
from caffe2.python.predictor import mobile_exporter

STEPS, BATCH, TRAINING = 300, 32, 1400


def leaky(slope):
    def forward(inputs, outputs):
        x = inputs[0].data
        outputs[0].feed(np.maximum(x, slope * x))

    return forward


def leaky_gradient(slope):
    def backward(inputs, outputs):
        x, _, dy = (tensor.data for tensor in inputs)
        outputs[0].feed(np.where(x > 0, dy, slope * dy))

    return backward


def add_layers(model):
    x = brew.conv(model, "images", "conv", dim_in=1, dim_out=16, kernel=3, pad=1)
    # As (builder, args, kwargs), the functions are saved with the net.
    x = model.net.Python((leaky, [0.1], {}), (leaky_gradient, [0.1], {}))(x, "active")
    x = brew.max_pool(model, x, "pooled", kernel=2, stride=2)
    return brew.fc(model, x, "scores", dim_in=16 * 4 * 4, dim_out=10)


digits, rng = load_digits(), np.random.RandomState(0)
order = rng.permutation(len(digits.target))
images, labels = digits.images[order, None].astype("float32") / 16, digits.target[order].astype("int32")

train = model_helper.ModelHelper("train")
_, loss = train.SoftmaxWithLoss([add_layers(train), "labels"], ["probabilities", "loss"])
train.AddGradientOperators([loss])
optimizer.build_adam(train, base_learning_rate=0.01)
train.param_init_net.set_rand_seed(0)

workspace.RunNetOnce(train.param_init_net)
workspace.CreateNet(train.net, input_blobs=["images", "labels"])
for step in range(STEPS):
    batch = rng.randint(TRAINING, size=BATCH)
    workspace.FeedBlob("images", images[batch])
    workspace.FeedBlob("labels", labels[batch])
    workspace.RunNet(train.net)
    if step % 100 == 0:
        print(f"step {step}: loss {workspace.FetchBlob(loss):.3f}")

deploy = model_helper.ModelHelper("deploy", init_params=False)
add_layers(deploy)
init_net, predict_net = mobile_exporter.Export(workspace, deploy.net, deploy.params)
predictor = workspace.Predictor(init_net.SerializeToString(), predict_net.SerializeToString())
(scores,) = predictor.run([images[TRAINING:]])
accuracy = (scores.argmax(1) == labels[TRAINING:]).mean()
print(f"accuracy on unseen digits: {accuracy:.3f}")
