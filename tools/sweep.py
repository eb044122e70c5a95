"""What the ``check_*.py`` scripts share. They run under mixtape and under MXNet 1.9.1 alike.

A case is a generator of ``(name, value)`` pairs. It fails if it raises, if a value is not finite, or if a value differs
from the one that ``--record`` stored in another interpreter.
"""

import argparse
import faulthandler
import json
import random
import socket
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from scipy import stats

import mxnet as mx

Results = Iterator[tuple[str, Any]]
Case = Callable[[], Results]

# A value whose name starts with this holds random samples along its first axis, and is compared in distribution.
SAMPLES = "samples"


class Seeded(mx.init.Initializer):
    """Weights that depend on their shape alone, and so are the same in every implementation."""

    def _init_weight(self, name: str, array: Any) -> None:
        fan_in = array.size // array.shape[0]
        values = np.random.default_rng(array.shape).standard_normal(array.shape, "float32") * fan_in**-0.5
        array[:] = 1 if name.endswith("_var") else values  # in a SymbolBlock, even variances come here


def initialize(net: Any) -> None:
    """Give every weight its ``Seeded`` value."""
    net.initialize(Seeded(), force_reinit=True)


def normal(*shape: int) -> Any:
    """Draw an NDArray with NumPy's generator."""
    return mx.nd.array(np.random.randn(*shape))


def integers(high: int, *shape: int) -> Any:
    """Draw a float32 NDArray of whole numbers below ``high`` with NumPy's generator."""
    return mx.nd.array(np.random.randint(0, high, shape))


def _flatten(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [leaf for member in value for leaf in _flatten(member)]
    return [] if value is None else [value]


def _new_lists(value: Any) -> Any:
    """Copy the containers, to which some blocks write their new states."""
    return type(value)(map(_new_lists, value)) if isinstance(value, list | tuple) else value


def leaves(value: Any) -> list[np.ndarray]:
    """Flatten nested arrays and numbers to NumPy arrays."""
    return [x.asnumpy() if hasattr(x, "asnumpy") else np.asarray(x) for x in _flatten(value)]


def assert_close(name: str, actual: Any, expected: Any) -> None:
    """Compare nested arrays in shape, in type, and in value relative to each one's largest element."""
    tolerance = 5e-2 if name.endswith("roughly") else 2e-3
    for position, (ours, theirs) in enumerate(zip(leaves(actual), leaves(expected), strict=True)):
        where = f"{name}[{position}]"
        assert ours.shape == theirs.shape, f"{where} has shape {ours.shape}, not {theirs.shape}"
        assert ours.dtype == theirs.dtype or not ours.ndim, f"{where} is {ours.dtype}, not {theirs.dtype}"
        if name.startswith(SAMPLES):
            columns = zip(*[x.round(3).reshape(len(x), -1).T for x in (ours, theirs)])
            chance = min(stats.ks_2samp(*pair, method="asymp").pvalue for pair in columns)
            assert chance > 1e-7, f"{where} has another distribution (p = {chance:.1g})"
        elif ours.dtype.kind == "U":
            assert (ours == theirs).all(), f"{where} is {ours}, not {theirs}"
        elif ours.size:
            scale = abs(theirs.astype(float)).max() + 1e-2
            error = abs(ours.astype(float) - theirs).max() / scale
            assert error <= tolerance, f"{where} is off by {error:.2g} of its largest element, {scale:.3g}"


def check_block(make: Callable[[], tuple[Any, ...]]) -> Results:
    """Run the block that ``make`` returns on the inputs that follow it, and differentiate, eagerly and hybridized."""
    block, *inputs = make()
    initialize(block)
    sources = [] if (inputs[0].asnumpy() % 1 == 0).all() else inputs[:1]  # indices have no gradient
    for source in sources:
        source.attach_grad()
    learned = [p for p in block.collect_params().values() if p.grad_req != "null"]

    def run() -> tuple[Any, ...]:
        with mx.autograd.record(train_mode=False):
            outputs = block(*_new_lists(inputs))
            # The source's own term keeps backward legal for a block that has no gradient.
            total = sum((y * y).sum() for y in _flatten([sources, outputs]) if y.dtype == np.float32)
        if sources or learned:
            total.backward(train_mode=False)
        return (
            leaves(outputs),
            leaves([x.grad - 2 * x for x in sources]),
            leaves([p.grad() for p in learned if p._data]),
        )

    eager = run()
    yield from zip(("outputs", "input's gradient", "weights' gradients"), eager)
    block.hybridize()
    assert_close("hybridized", run(), eager)


def _refuse_network(host: str, *args: Any, **kwargs: Any) -> NoReturn:
    raise SystemExit(f"a case tried to download from {host}")  # which no retry loop catches


def _run(case: Case, values: dict[str, list[np.ndarray]]) -> None:
    for seed in (random.seed, np.random.seed, mx.random.seed):
        seed(0)
    for name, value in case():
        values[name] = leaves(value)
        assert all(x.dtype.kind != "f" or np.isfinite(x).all() for x in values[name]), f"{name} is not finite"


def _store(path: Path, values: dict[str, list[np.ndarray]], summary: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    arrays = {f"{name}/{i}": x for name, value in values.items() for i, x in enumerate(value)}
    np.savez(path, summary=json.dumps(summary), **arrays)


def _compare(path: Path, values: dict[str, list[np.ndarray]]) -> tuple[str, list[str]]:
    """Return how the recorded run went, and where ``values`` differ from it."""
    differences = []
    with np.load(path) as stored:
        summary = json.loads(str(stored["summary"]))
        for name, value in values.items():
            expected = [stored[key] for key in stored.files if key.rpartition("/")[0] == name]
            try:
                if expected and np.all([x.dtype.kind != "f" or np.isfinite(x).all() for x in expected]):
                    assert_close(name, value, expected)
            except (AssertionError, ValueError) as error:
                differences.append(str(error))
    return f"recorded: {summary['seconds']:.1f} s {summary['problem']}", differences


def main(cases: dict[str, Case], description: str | None) -> NoReturn:
    """Run the cases that the command line selects, print a line for each, and exit with 1 if any failed."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("words", nargs="*", help="run only the cases whose names contain one of these")
    parser.add_argument("--record", type=Path, metavar="FOLDER", help="store the values and times")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="compare with what --record stored")
    parser.add_argument("--traceback", action="store_true", help="show where a case failed")
    options = parser.parse_args()
    socket.getaddrinfo = _refuse_network
    for kind in (mx.init.Uniform, mx.init.Normal, mx.init.Xavier):  # which some layers choose for themselves
        kind._init_weight = Seeded._init_weight

    chosen = [name for name in cases if any(word in name for word in options.words or [""])]
    failed = 0
    for name in chosen:
        faulthandler.dump_traceback_later(120, exit=True)  # a deadlock must not stall the run
        values: dict[str, list[np.ndarray]] = {}
        problems, remark, start = [], "", time.process_time()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                _run(cases[name], values)
            except (Exception, SystemExit) as error:
                problems.append(f"{type(error).__name__}: {' '.join(str(error).split())[:250]}")
                if options.traceback:
                    traceback.print_exc()
        seconds = time.process_time() - start
        problems += {str(w.message) for w in caught if w.category.__name__ == "EagerFallbackWarning"}
        if options.record:
            _store(options.record / f"{name}.npz", values, {"seconds": seconds, "problem": "; ".join(problems)})
        if options.against:
            remark, differences = _compare(options.against / f"{name}.npz", values)
            problems += differences
        failed += bool(problems)
        print(f"{'FAIL' if problems else 'ok':4} {name:44} {seconds:5.1f} s  {remark}", *problems, sep="\n     ")
        print(end="", flush=True)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    raise SystemExit(bool(failed) or not chosen)
