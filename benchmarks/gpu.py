"""Time training on a GPU: mixtape, mixtape with CUDA graphs, PyTorch eager and torch.compile.

    python benchmarks/gpu.py [WORKLOAD ...]

The sides are made ready first, in processes of their own, and then timed in alternating rounds. Every step ends with a
wait for the GPU. All sides use TF32 and cuDNN's autotuning, as MXNet does. A ratio is the peer's median time over that
of mixtape's faster side. Nothing is downloaded.

Without a GPU, `--device cpu --tiny` and `--device simulated --tiny` show that this runs; their times mean nothing.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE / "workloads"), str(HERE.parent / "tests/support")]
from gpu_workloads import WORKLOADS  # noqa: E402

SIDES = {"mixtape": "mixtape", "graphs": "With CUDA graphs", "eager": "PyTorch eager", "compiled": "torch.compile"}
WITH_CUDA_GRAPHS = "+cuda_graphs"  # as MIXTAPE_PASSES
NO_GRAPH = "none replayed"
WARM_UP_STEPS = 8  # in which cuDNN chooses its algorithms, and a graph is captured


def serve(side, line, args):
    """Answer each (workload, seconds) with the milliseconds of a step, or with a word for what went wrong."""
    os.environ["MIXTAPE_PASSES"] = WITH_CUDA_GRAPHS if side == "graphs" else ""
    if args.device == "simulated":
        import simulated_gpu

        simulated_gpu.install()
    import torch

    import mxnet as mx

    ctx, steps = mx.cpu() if args.device == "cpu" else mx.gpu(), {}

    replay, replays = torch.cuda.CUDAGraph.replay, set()
    torch.cuda.CUDAGraph.replay = lambda graph: replays.add(True) or replay(graph)

    def prepare(workload):
        if side in ("mixtape", "graphs"):
            return workload.on_mixtape(args.tiny)
        torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
        step = workload.on_pytorch(args.tiny, ctx.torch_device, torch.compile if side == "compiled" else lambda f: f)
        return lambda: (step(), mx.nd.waitall())

    def measure(name, seconds):
        if name not in steps:
            steps[name] = prepare(WORKLOADS[name])
            for _ in range(WARM_UP_STEPS):
                steps[name]()
        replays.clear()
        steps[name]()
        if side == "graphs" and not replays:
            return NO_GRAPH
        start, calls = time.perf_counter(), 0
        while not calls or time.perf_counter() - start < seconds:
            steps[name]()
            calls += 1
        return 1000 * (time.perf_counter() - start) / calls

    with ctx, suppress(EOFError):
        while True:
            request = line.recv()
            try:
                answer = measure(*request)
                ctx.empty_cache()  # for the other sides
            except Exception:
                traceback.print_exc()
                answer = "failed"
            line.send(answer)


class Worker:
    """The process of one side."""

    def __init__(self, side, args):
        context = multiprocessing.get_context("spawn")
        self.line, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(side, theirs, args))  # no daemon: the compiler has children
        self.process.start()
        theirs.close()

    def ask(self, name, seconds):
        with suppress(ConnectionError):
            self.line.send((name, seconds))
        return self

    def answer(self, patience):
        try:
            if self.line.poll(max(patience, 0)):
                return self.line.recv()
        except (EOFError, ConnectionError):
            return "failed"
        self.process.kill()  # or it would disturb the others' times
        return "not ready"


def measure_all(names, args):
    """Return the median milliseconds of each (workload, side), or a word for why there are none."""
    deadline, workers, places = time.monotonic() + args.patience, {}, {}
    try:
        for name in names:
            for side in args.sides:
                # Compilers work side by side, and mixed precision holds for a whole process.
                key = side, name if side == "compiled" else side != "eager" and WORKLOADS[name].is_mixed
                places[name, side] = workers[key] = workers.get(key) or Worker(side, args)
        slow = {cell: worker.ask(cell[0], 0) for cell, worker in places.items() if cell[1] == "compiled"}
        found = {
            cell: worker.ask(cell[0], 0).answer(args.patience) for cell, worker in places.items() if cell not in slow
        }
        found |= {cell: worker.answer(deadline - time.monotonic()) for cell, worker in slow.items()}
        times = {cell: [] for cell, first in found.items() if not isinstance(first, str)}
        for _ in range(args.rounds):
            for cell, turns in times.items():
                turns.append(places[cell].ask(cell[0], args.seconds).answer(args.patience))
    finally:
        for worker in workers.values():
            worker.line.close()
        for worker in workers.values():
            worker.process.join(10)
            worker.process.kill()
    return found | {
        cell: next((x for x in turns if isinstance(x, str)), None) or statistics.median(turns)
        for cell, turns in times.items()
    }


def row(name, results):
    times = {side: results.get((name, side), "") for side in SIDES}
    known = {side: value for side, value in times.items() if not isinstance(value, str)}
    ours = min((known[side] for side in ("mixtape", "graphs") if side in known), default=None)
    cells = [f"{value:.3g}" if side in known else value for side, value in times.items()]
    cells += [f"{known[side] / ours:.2f}" if ours and side in known else "" for side in ("eager", "compiled")]
    return f"| {WORKLOADS[name].title} | {' | '.join(cells)} | {WORKLOADS[name].goal or ''} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", help=f"of {', '.join(WORKLOADS)}; all by default")
    parser.add_argument("--device", choices=["gpu", "cpu", "simulated"], default="gpu")
    parser.add_argument("--tiny", action="store_true", help="shrink the batches, images and sequences")
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=list(SIDES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.5, help="the least time for one side's turn in a round")
    parser.add_argument("--patience", type=float, default=210, help="the seconds that getting ready may take")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"there is no workload {min(unknown)}; there are {', '.join(WORKLOADS)}")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    device = args.device
    if device == "simulated" and "compiled" in args.sides:
        args.sides.remove("compiled")  # it would write kernels for a real one
    if device == "gpu":
        import torch

        if not (torch.cuda.device_count() or torch.backends.mps.is_available()):
            parser.error("PyTorch finds no GPU; to check this program without one, pass --device cpu --tiny")
        device = f"{torch.cuda.get_device_name() if torch.cuda.device_count() else 'MPS'}, PyTorch {torch.__version__}"

    names = args.workloads or list(WORKLOADS)
    results = measure_all(names, args)
    print(f"Milliseconds a step on: {device}{', at tiny sizes' * args.tiny}\n")
    print(f"| Workload | {' | '.join(SIDES.values())} | Against eager | Against torch.compile | Goal against eager |")
    print("| --- " * (4 + len(SIDES)) + "|")
    print(*[row(name, results) for name in names], sep="\n")
    return any(value in ("failed", "not ready") and side != "compiled" for (_, side), value in results.items())


if __name__ == "__main__":
    sys.exit(main())
