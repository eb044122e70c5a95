"""Time each workload on mixtape, on the original and on PyTorch, in alternating rounds, and print the ratios.

    python benchmarks/run.py --mxnet PYTHON --caffe2 PYTHON [WORKLOAD ...]

A workload is a file in workloads/. ``ORIGINAL`` names its framework, ``prepare()`` returns the function to time, and
``prepare_pytorch()`` and ``prepare_onnxruntime()``, if it has them, the same work there. A ratio is the peer's median
time over mixtape's. A workload that ONNX Runtime can run gets a second row, with mixtape's own use of it turned off.
"""

import argparse
import ast
import os
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

HERE = Path(__file__).resolve().parent
WARM_UP_SECONDS = 2


def describe(path):
    """Read a workload's title, framework and functions without importing it."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    original = next(
        node.value.value for node in tree.body if isinstance(node, ast.Assign) and node.targets[0].id == "ORIGINAL"
    )
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return ast.get_docstring(tree).splitlines()[0].rstrip("."), original, functions


def ask(worker, seconds):
    worker.stdin.write(f"{seconds}\n")
    worker.stdin.flush()
    for line in worker.stdout:
        if line.startswith("seconds "):
            return float(line.split()[1])
    raise SystemExit(f"{' '.join(worker.args)} failed")


def measure(path, sides, rounds, seconds):
    """Return each side's median milliseconds. Each has a process of its own, and only one works at a time."""
    with ExitStack() as stack:
        workers = {}
        for side, (python, function) in sides.items():
            command = [python, "-W", "ignore", str(HERE / "worker.py"), path.stem, function]
            env = {**os.environ, "MIXTAPE_PASSES": "-onnxruntime"} if side == "native" else None
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)
            workers[side] = stack.enter_context(process)
            ask(process, WARM_UP_SECONDS)
        times = [{side: ask(worker, seconds) for side, worker in workers.items()} for _ in range(rounds)]
    return {side: 1000 * statistics.median(turn[side] for turn in times) for side in sides}


def row(title, times, ours):
    cells = [f"{times[side]:.3g}" if side in times else "" for side in (ours, "original", "pytorch", "onnxruntime")]
    cells += [f"{times[side] / times[ours]:.2f}" if side in times else "" for side in ("original", "pytorch")]
    return f"| {title} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", help="names of files in workloads/; all by default")
    parser.add_argument("--mxnet", help="an interpreter that holds MXNet 1.9.1")
    parser.add_argument("--caffe2", help="an interpreter that holds Caffe2")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="the least time for one side's turn in a round")
    args = parser.parse_args()

    known = {path.stem: path for path in sorted((HERE / "workloads").glob("[!_]*.py"))}
    if unknown := set(args.workloads) - set(known):
        parser.error(f"there is no workload {min(unknown)}; there are {', '.join(known)}")
    print(
        "| Workload | mixtape, ms | Original, ms | PyTorch, ms | ONNX Runtime, ms | Original / ours | PyTorch / ours |"
    )
    print("| --- " * 7 + "|")
    for name in args.workloads or known:
        title, original, functions = describe(known[name])
        sides = {"mixtape": (sys.executable, "prepare")}
        if python := original and getattr(args, original):
            sides["original"] = python, "prepare_original" if "prepare_original" in functions else "prepare"
        if "prepare_pytorch" in functions:
            sides["pytorch"] = sys.executable, "prepare_pytorch"
        if "prepare_onnxruntime" in functions:
            sides |= {"native": (sys.executable, "prepare"), "onnxruntime": (sys.executable, "prepare_onnxruntime")}
        times = measure(known[name], sides, args.rounds, args.seconds)
        print(row(title, times, "mixtape"), flush=True)
        if "native" in times:
            print(row("The same without the `onnx` extra", times, "native"), flush=True)


if __name__ == "__main__":
    main()
