"""Train a character-level LSTM on Python's own docstrings, and sample from it with a hybridized while_loop."""

import argparse
import importlib
import inspect

import numpy as np
from tqdm import trange

import mxnet as mx
from mxnet import autograd, gluon, nd

MODULES = "argparse builtins collections datetime decimal difflib functools heapq inspect itertools logging math os re"
LETTERS = [chr(code) for code in range(32, 127)]
WIDTH, BATCH, STEPS, LONGEST = 192, 32, 48, 200


def docstrings():
    modules = [importlib.import_module(name) for name in MODULES.split()]
    members = [member for module in modules for _, member in inspect.getmembers(module, callable)]
    members += [method for member in members if inspect.isclass(member) for method in vars(member).values()]
    texts = sorted({member.__doc__ for member in members if isinstance(member.__doc__, str)})
    return " ".join(" ".join(texts).split())


def encode(text):
    return np.array([LETTERS.index(letter) for letter in text if " " <= letter <= "~"], dtype="float32")


class CharModel(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        with self.name_scope():
            self.embed = gluon.nn.Embedding(len(LETTERS), 32)
            self.lstm = gluon.rnn.LSTM(WIDTH)
            self.decode = gluon.nn.Dense(len(LETTERS), flatten=False)

    def hybrid_forward(self, F, letters, states):
        hidden, states = self.lstm(self.embed(letters), states)
        return self.decode(hidden), states


class Sampler(gluon.HybridBlock):
    """Continues a prompt up to a full stop. How long that takes is decided inside the graph."""

    def __init__(self, model, temperature=0.5):
        super().__init__()
        self.model, self.temperature = model, temperature

    def hybrid_forward(self, F, letter, states):
        def unfinished(letter, hidden, memory, count):
            return letter != LETTERS.index(".")

        def draw(letter, hidden, memory, count):
            scores, (hidden, memory) = self.model(letter, [hidden, memory])
            chosen = F.random.multinomial(F.softmax(scores, temperature=self.temperature)).astype("float32")
            return chosen, [chosen, hidden, memory, count + 1]

        start = [letter, *states, F.zeros((1,))]
        letters, (_, _, _, count) = F.contrib.while_loop(unfinished, draw, start, max_iterations=LONGEST)
        return letters, count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=1500)
    updates = parser.parse_args().updates
    mx.random.seed(0)
    rng, text = np.random.RandomState(0), encode(docstrings())

    model = CharModel()
    model.initialize(mx.init.Xavier())
    model.hybridize()
    trainer = gluon.Trainer(model.collect_params(), "adam", {"learning_rate": 0.01})
    cross_entropy, losses = gluon.loss.SoftmaxCrossEntropyLoss(), []
    for update in trange(updates, desc="training"):
        trainer.set_learning_rate(0.01 * (1 - update / updates))
        window = nd.array(text[np.arange(STEPS + 1)[:, None] + rng.randint(0, len(text) - STEPS - 1, BATCH)])
        with autograd.record():
            loss = cross_entropy(model(window[:-1], model.lstm.begin_state(BATCH))[0], window[1:]).mean()
        loss.backward()
        trainer.step(1)
        losses.append(loss.asscalar())
    print(f"{len(text)} characters; loss {losses[0]:.2f} at first, {np.mean(losses[-10:]):.2f} at last")

    sampler = Sampler(model)
    sampler.hybridize()
    for prompt in ("Return the ", "If the ", "This function "):
        letters = nd.array(encode(prompt)[:, None])
        drawn, count = sampler(letters[-1:], model(letters[:-1], model.lstm.begin_state(1))[1])
        print(prompt + "".join(LETTERS[int(code)] for code in drawn.asnumpy().ravel()[: int(count.asscalar())]))


if __name__ == "__main__":
    main()
