"""Time each workload on mixtape, on the original and on PyTorch, in alternating rounds, and print the ratios.

    python benchmarks/run.py --mxnet PYTHON --caffe2 PYTHON --jax PYTHON [WORKLOAD ...]

A workload is a file in workloads/. ``ORIGINAL`` names its framework, ``prepare()`` returns the function to time, and
``prepare_pytorch()``, ``prepare_jax()`` and ``prepare_onnxruntime()``, if it has them, the same work there. A ratio is
the peer's median time over mixtape's. A workload whose ``NEEDS`` is not installed is left out.
"""

import argparse
import ast
import importlib.util
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

HERE = Path(__file__).resolve().parent
WARM_UP_SECONDS = 1
PEERS = {"original": "the original", "pytorch": "PyTorch", "jax": "JAX", "onnxruntime": "ONNX Runtime"}


def describe(path):
    """Read a workload's title, constants and functions without importing it."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    assigned = [node for node in tree.body if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)]
    constants = {node.targets[0].id: node.value.value for node in assigned}
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return ast.get_docstring(tree).splitlines()[0].rstrip("."), constants, functions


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
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            workers[side] = stack.enter_context(process)
            ask(process, WARM_UP_SECONDS)
        times = [{side: ask(worker, seconds) for side, worker in workers.items()} for _ in range(rounds)]
    return {side: 1000 * statistics.median(turn[side] for turn in times) for side in sides}


def row(title, times):
    ratios = [f"{times[side] / times['mixtape']:.2f}" if side in times else "" for side in PEERS]
    return f"| {title} | {times['mixtape']:.3g} | {' | '.join(ratios)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", help="names of files in workloads/; all by default")
    parser.add_argument("--mxnet", help="an interpreter that holds MXNet 1.9.1")
    parser.add_argument("--caffe2", help="an interpreter that holds Caffe2")
    parser.add_argument("--jax", help="an interpreter that holds JAX")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="the least time for one side's turn in a round")
    args = parser.parse_args()

    known = {path.stem: path for path in sorted((HERE / "workloads").glob("[!_]*.py"))}
    if unknown := set(args.workloads) - set(known):
        parser.error(f"there is no workload {min(unknown)}; there are {', '.join(known)}")
    print(f"| Workload | mixtape, ms | {' | '.join(f'Against {peer}' for peer in PEERS.values())} |")
    print("| --- " * (2 + len(PEERS)) + "|")
    for name in args.workloads or known:
        title, constants, functions = describe(known[name])
        if not importlib.util.find_spec(constants.get("NEEDS", "mxnet")):
            continue
        sides = {"mixtape": (sys.executable, "prepare")}
        if python := constants["ORIGINAL"] and getattr(args, constants["ORIGINAL"]):
            sides["original"] = python, "prepare_original" if "prepare_original" in functions else "prepare"
        for peer, python in [("pytorch", sys.executable), ("jax", args.jax), ("onnxruntime", sys.executable)]:
            if python and f"prepare_{peer}" in functions:
                sides[peer] = python, f"prepare_{peer}"
        print(row(title, measure(known[name], sides, args.rounds, args.seconds)), flush=True)


if __name__ == "__main__":
    main()
