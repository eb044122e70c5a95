"""What gpu.py times: training steps on mixtape, each with the same model written in PyTorch."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from _common import cross_entropy, torch_resnet, torch_step


class Workload(NamedTuple):
    title: str
    on_mixtape: Callable  # (tiny) -> a step, in the default context
    on_pytorch: Callable  # (tiny, device, compile) -> a step
    goal: float | None = None  # how many times as fast as PyTorch eager mixtape should be
    is_mixed: bool = False


def _images(tiny):
    return (2, 3, 32, 32) if tiny else (32, 3, 224, 224)


def resnet(tiny, mixed):
    import mxnet as mx

    if mixed:
        mx.amp.init("float16")
    net, images = mx.gluon.model_zoo.vision.resnet50_v1(), mx.nd.random.uniform(shape=_images(tiny))
    net.initialize(mx.init.Xavier())
    net.hybridize()
    loss_of = cross_entropy(len(images), 1000, {})
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.001, "momentum": 0.9})
    if mixed:
        mx.amp.init_trainer(trainer)
        trainer._amp_loss_scaler._loss_scale = 1.0  # as for PyTorch: a step that overflowed would skip its update

    def step():
        with mx.autograd.record():
            loss = loss_of(net(images))
            if mixed:
                with mx.amp.scale_loss(loss, trainer) as scaled:
                    loss = scaled
        loss.backward()
        trainer.step(len(images))
        mx.nd.waitall()

    return step


def pytorch_resnet(tiny, device, compile, mixed):
    import torch

    net, images = torch_resnet([3, 4, 6, 3], bottleneck=True).to(device), torch.rand(_images(tiny), device=device)
    labels, forward = torch.arange(len(images), device=device), compile(net)
    optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.9)
    scaler = torch.amp.GradScaler(device.type, init_scale=len(images), enabled=mixed)

    def step():
        optimizer.zero_grad()
        with torch.autocast(device.type, torch.float16, enabled=mixed):
            loss = torch.nn.functional.cross_entropy(forward(images), labels)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()

    return step


def _sized(name, tiny):
    """Import a workload of the CPU's benchmarks, whose model and sizes serve here too."""
    module = importlib.import_module(name)
    if tiny:
        module.STEPS, module.BATCH = 3, 2
    return module


def _sequence_model(name, title, goal, pytorch_model):
    """``pytorch_model(sizes, normal)`` returns the layers, and a function that computes the loss with them."""

    def on_mixtape(tiny):
        module = _sized(name, tiny)
        return module.prepare(module.STEPS) if name == "gru_foreach_step" else module.prepare()

    def on_pytorch(tiny, device, compile):
        import torch

        layers, loss = pytorch_model(_sized(name, tiny), partial(torch.randn, device=device))
        return torch_step(compile(loss), torch.optim.SGD(torch.nn.ModuleList(layers).to(device).parameters(), lr=0.001))

    return Workload(title, on_mixtape, on_pytorch, goal)


def pytorch_lstm(sizes, normal):
    from torch import nn

    embed, lstm = nn.Embedding(sizes.WORDS, sizes.WIDTH), nn.LSTM(sizes.WIDTH, sizes.WIDTH, 2)
    decode, tokens = nn.Linear(sizes.WIDTH, sizes.WORDS), (normal(sizes.STEPS, sizes.BATCH) * 1e4).long() % sizes.WORDS

    def loss():
        return nn.functional.cross_entropy(decode(lstm(embed(tokens))[0].flatten(0, 1)), tokens.flatten())

    return [embed, lstm, decode], loss


def pytorch_gru(sizes, normal):
    import torch

    cell, sequence = torch.nn.GRUCell(sizes.INPUT, sizes.HIDDEN), normal(sizes.STEPS, sizes.BATCH, sizes.INPUT)

    def loss():
        states = [sequence.new_zeros(sizes.BATCH, sizes.HIDDEN)]
        for row in sequence:
            states.append(cell(row, states[-1]))
        return torch.stack(states[1:]).square().mean()

    return [cell], loss


def pytorch_attention(sizes, normal):
    import torch
    from torch import nn

    width, batch = sizes.WIDTH, sizes.BATCH
    cell, keys, decode = layers = nn.GRUCell(2 * width, width), nn.Linear(width, width), nn.Linear(width, 200)
    sequence, memory, first = normal(sizes.STEPS, batch, width), normal(batch, 20, width), normal(batch, width)

    def loss():
        states, table = [first], keys(memory).mT
        for row in sequence:
            read = (states[-1][:, None] @ table).softmax(-1) @ memory
            states.append(cell(torch.cat((row, read[:, 0]), 1), states[-1]))
        return decode(torch.stack(states[1:])).square().mean()

    return layers, loss


def pytorch_zoneout(sizes, normal):
    import torch

    cells = [torch.nn.LSTMCell(sizes.WIDTH, sizes.WIDTH) for _ in range(2)]
    sequence = normal(sizes.STEPS, sizes.BATCH, sizes.WIDTH)

    def loss():
        rows = list(sequence)
        for cell in cells:
            states = [torch.zeros_like(rows[0])] * 2
            for step, row in enumerate(rows):
                moved = cell(row, states)
                rows[step] = moved[0]
                states = [torch.where(torch.rand_like(new) > 0.1, new, old) for new, old in zip(moved, states)]
        return torch.stack(rows).square().mean()

    return cells, loss


def _resnet_model(title, mixed):
    return Workload(title, partial(resnet, mixed=mixed), partial(pytorch_resnet, mixed=mixed), 1.0, mixed)


WORKLOADS = {
    "resnet50": _resnet_model("ResNet-50, batch 32", False),
    "resnet50_mixed": _resnet_model("ResNet-50, batch 32, float16", True),
    "lstm": _sequence_model("lstm_step", "LSTM language model", None, pytorch_lstm),
    "gru_loop": _sequence_model("gru_foreach_step", "GRUCell in foreach", 3.0, pytorch_gru),
    "attention_loop": _sequence_model("attention_foreach_step", "Attention in foreach", 3.0, pytorch_attention),
    "zoneout_loop": _sequence_model("zoneout_unroll_step", "LSTMCells with zoneout, unrolled", 3.0, pytorch_zoneout),
}
