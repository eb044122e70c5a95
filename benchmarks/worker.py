"""Runs one side of one workload for run.py. The originals' interpreters run this too, so it keeps to Python 3.8."""

import importlib
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "workloads"))
work = getattr(importlib.import_module(sys.argv[1]), sys.argv[2])()
for _ in range(4):  # in which a large graph is compiled
    work()

for line in sys.stdin:
    time.sleep(0.25)  # until the last side's threads have stopped spinning
    work()
    start, calls = time.perf_counter(), 0
    while not calls or time.perf_counter() - start < float(line):
        work()
        calls += 1
    print("seconds", (time.perf_counter() - start) / calls, flush=True)
