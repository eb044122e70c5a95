"""Comparing with values recorded from the originals.

A test passes what it computed to its ``original`` fixture. Under ``pytest --record``, in an interpreter that holds
an original, that stores the value; otherwise it compares with what was stored. See CONTRIBUTING.md.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

RECORDED = Path(__file__).parents[1] / "recorded"
# A larger array is compared by its shape and by this many evenly spread elements, to keep the files small.
MAX_ELEMENTS = 256


def encode(value):
    """Turn nested arrays, containers and scalars into JSON's types."""
    if hasattr(value, "asnumpy"):
        stype = getattr(value, "stype", "default")
        return {**encode(value.asnumpy()), **({} if stype == "default" else {"stype": stype})}
    if isinstance(value, np.ndarray):
        flat = value.ravel()
        if flat.size > MAX_ELEMENTS:
            flat = flat[np.linspace(0, flat.size - 1, MAX_ELEMENTS).astype(int)]
        values = [float(f"{x:.7g}") for x in flat] if value.dtype.kind == "f" else encode(flat.tolist())
        return {"dtype": value.dtype.name, "shape": list(value.shape), "values": values}
    if isinstance(value, Mapping):
        return {"dict": {str(key): encode(item) for key, item in value.items()}}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, bytes):
        return value.hex()
    return value.item() if isinstance(value, np.generic) else value


def compare(ours, theirs, rtol, atol, where="value"):
    if isinstance(theirs, dict):
        assert isinstance(ours, dict) and ours.keys() == theirs.keys(), f"{where}: {ours!r:.300} != {theirs!r:.300}"
        for key in theirs:
            if key == "values" and "dtype" in theirs and np.dtype(theirs["dtype"]).kind == "f":
                np.testing.assert_allclose(ours[key], theirs[key], rtol=rtol, atol=atol, err_msg=where)
            else:
                compare(ours[key], theirs[key], rtol, atol, f"{where}.{key}")
    elif isinstance(theirs, list):
        assert isinstance(ours, list) and len(ours) == len(theirs), f"{where}: {ours!r:.300} != {theirs!r:.300}"
        for position, pair in enumerate(zip(ours, theirs)):
            compare(*pair, rtol, atol, f"{where}[{position}]")
    elif isinstance(theirs, float):
        np.testing.assert_allclose(ours, theirs, rtol=rtol, atol=atol, err_msg=where)
    else:
        assert ours == theirs, f"{where}: {ours!r} != {theirs!r}"


def recorded_name(test):
    """Each device is compared with the one recording, which is named for MXNet's ``cpu``, and without Caffe2's."""
    test = re.sub(r"(?<=[\[-])gpu(?=[\]-])", "cpu", test)
    return re.sub(r"\[(CPU|CUDA)\]|\b(CPU|CUDA)-|-(CPU|CUDA)\b", "", test)


class Recordings:
    """The files of recorded values: one for each test module, with a line for each test."""

    def __init__(self, recording):
        self.recording = recording
        self._files = {}

    def file(self, name):
        if name not in self._files:
            path = RECORDED / f"{name}.json"
            self._files[name] = json.loads(path.read_text()) if path.exists() else {}
        return self._files[name]

    def save(self):
        for name, tests in self._files.items():
            path = RECORDED / f"{name}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            lines = [f"{json.dumps(key)}:{json.dumps(tests[key], separators=(',', ':'))}" for key in sorted(tests)]
            path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


class Original:
    """One test's recorded values, in the order of its calls."""

    def __init__(self, recordings, file, test):
        self._recordings, self._test, self._calls = recordings, recorded_name(test), 0
        self.file = file
        self.recording = recordings.recording

    def __call__(self, value, rtol=1e-4, atol=1e-5):
        tests = self._recordings.file(self.file)
        if self.recording:
            tests[self._test] = [*tests.get(self._test, [])[: self._calls], encode(value)]
        else:
            stored = tests.get(self._test, [])
            assert self._calls < len(stored), f"nothing is recorded for {self._test}; see CONTRIBUTING.md"
            compare(encode(value), stored[self._calls], rtol, atol)
        self._calls += 1

    def check_consumed(self):
        """Fail if the test, which has ended, compared fewer values than were recorded."""
        stored = len(self._recordings.file(self.file).get(self._test, []))
        assert self.recording or self._calls == stored, f"{self._test} used {self._calls} of {stored} recorded values"

    def keep(self, make):
        """Return text that ``make()`` gave on the original, such as a file that it wrote."""
        if self.recording:
            self(make())
        else:
            self._calls += 1
        return self._recordings.file(self.file)[self._test][self._calls - 1]
