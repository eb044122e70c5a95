"""Measure what is not a ratio of step times: starting up, peak memory, and growth with the size of the work.

    python benchmarks/costs.py

Each figure comes from processes of its own, and is the best of a few. Peak memory needs a Unix.
"""

import compileall
import importlib
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "workloads"))


def seconds(work, repeats=1):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def import_after_torch():
    importlib.import_module("torch")
    return seconds(lambda: importlib.import_module("mxnet"))


def first_call():
    return seconds(importlib.import_module("resnet50_inference").prepare())


def peak_megabytes(function):
    import resource

    step = getattr(importlib.import_module("resnet18_step"), function)()
    seconds(step, 6)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def chain(nodes):
    import mxnet as mx

    def layers(F, x):
        for _ in range(nodes // 2):
            x = F.sin(x) + x
        return x

    net, x = mx.gluon.nn.HybridLambda(layers), mx.nd.ones(4)
    net.hybridize()
    x.attach_grad()

    def step():
        with mx.autograd.record():
            y = net(x)
        y.backward()

    return step


def first_call_of_chain(nodes):
    chain(10)()
    return seconds(chain(int(nodes)))


def later_call_of_chain(nodes):
    return seconds(chain(int(nodes)), 20)


def sequence(steps):
    return seconds(importlib.import_module("gru_foreach_step").prepare(int(steps)), 20)


def sparse(values_in_a_row):
    return seconds(importlib.import_module("sparse_step").prepare(per_row=int(values_in_a_row)), 20)


def best(function, *arguments):
    command = [sys.executable, "-W", "ignore", __file__, function.__name__, *map(str, arguments)]
    return min(float(subprocess.check_output(command)) for _ in range(3))


def main():
    compileall.compile_dir(Path(__file__).resolve().parents[1] / "src", quiet=1)  # as pip does when it installs
    print("| Cost | Measured |\n| --- | --- |")
    print(f"| `import mxnet`, after `import torch` | {best(import_after_torch):.2f} s |")
    print(f"| First call of a hybridized ResNet-50 | {best(first_call):.2f} s |")
    ours, theirs = best(peak_megabytes, "prepare"), best(peak_megabytes, "prepare_pytorch")
    print(f"| Peak memory of the ResNet-18 step | {ours:.0f} MB, {ours / theirs:.2f} times PyTorch's |")
    for title, function, size in [
        ("First step of a graph of 20,000 nodes, over 2,000", first_call_of_chain, 2000),
        ("Later steps of that graph", later_call_of_chain, 2000),
        ("GRUCell in `foreach`, 1,000 steps over 100", sequence, 100),
        ("Sparse step, 400 values a row over 40", sparse, 40),
    ]:
        print(f"| {title} | {best(function, 10 * size) / best(function, size):.1f} times |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(globals()[sys.argv[1]](*sys.argv[2:]))
    else:
        main()
