"""The benchmarks of ``make gpu`` run to their end, on the simulated device."""

import importlib.util

from scripts import ROOT, run_script


def test_a_loop_is_timed_beside_pytorch(tmp_path):
    ours = "graphs" if importlib.util.find_spec("mixtape.compile.backends.cuda_graphs") else "mixtape"
    options = f"attention_loop --device simulated --tiny --rounds 1 --seconds 0 --sides {ours} eager"
    row = run_script(ROOT / "benchmarks/gpu.py", *options.split(), folder=tmp_path).splitlines()[-1]
    cells = dict(zip(["mixtape", "graphs", "eager", "compiled", "ratio"], row.split("|")[2:]))
    assert abs(float(cells["ratio"]) - float(cells["eager"]) / float(cells[ours])) < 0.02 * (1 + float(cells["ratio"]))
